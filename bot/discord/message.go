package discord

import (
	"cmp"
	"strings"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/plaintext"
)

// Discord's limits, in characters.
const (
	maxContent     = 2000
	maxEmbed       = 4096
	maxLabel       = 80
	maxDescription = 1024
)

// blankLabel is a zero-width space. Discord refuses a button that has neither a label nor an emoji.
const blankLabel = "\u200b"

// A message is the payload that posts or edits a whole message. Its lists must never be null or
// left out: an edit would then keep the old buttons, or add a file to the old ones.
//
// discordgo's types cannot be used: they have no alt text and no nonce, and send null for an empty list.
type message struct {
	Content      string                           `json:"content"`
	Embeds       []*discordgo.MessageEmbed        `json:"embeds"`
	Components   []row                            `json:"components"`
	Attachments  []attachment                     `json:"attachments"`
	Mentions     discordgo.MessageAllowedMentions `json:"allowed_mentions"`
	Flags        discordgo.MessageFlags           `json:"flags,omitempty"`
	Nonce        string                           `json:"nonce,omitempty"`
	EnforceNonce bool                             `json:"enforce_nonce,omitempty"`

	file *chat.File
}

type attachment struct {
	ID          string `json:"id"`
	Name        string `json:"filename"`
	Description string `json:"description,omitempty"`
}

type row struct {
	Type    discordgo.ComponentType `json:"type"`
	Buttons []button                `json:"components"`
}

// A button has the fields of discordgo's Button. That type's MarshalJSON encodes each button three times, which is slow.
type button struct {
	Type     discordgo.ComponentType  `json:"type"`
	Style    discordgo.ButtonStyle    `json:"style"`
	Label    string                   `json:"label,omitempty"`
	Emoji    discordgo.ComponentEmoji `json:"emoji,omitzero"`
	CustomID string                   `json:"custom_id,omitempty"`
	URL      string                   `json:"url,omitempty"`
	Disabled bool                     `json:"disabled,omitempty"`
}

// compose turns a view into a message. The message can ping only the user in v.Mention.
func (a *Adapter) compose(v chat.View) *message {
	m := &message{
		Content:     a.markdown(v),
		Embeds:      []*discordgo.MessageEmbed{},
		Components:  rows(v.Buttons),
		Attachments: []attachment{},
		Mentions:    noMentions(),
		file:        v.File,
	}
	if v.Mention != nil {
		m.Mentions.Users = []string{string(v.Mention.ID)}
	}
	if !fits(m.Content, maxContent) { // An embed holds more, but needs the Embed Links permission.
		m.Embeds = append(m.Embeds, &discordgo.MessageEmbed{Description: cut(m.Content, maxEmbed)})
		m.Content = ""
	}
	if v.File != nil {
		m.Attachments = append(m.Attachments, attachment{ID: "0", Name: v.File.Name, Description: cut(v.File.Description, maxDescription)})
	}
	return m
}

// notificationFlags returns the flags of a new public message, which is silent unless the view asks to notify.
func notificationFlags(v chat.View) discordgo.MessageFlags {
	if v.Notify {
		return 0
	}
	return discordgo.MessageFlagsSuppressNotifications
}

func noMentions() discordgo.MessageAllowedMentions {
	return discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}}
}

func (a *Adapter) markdown(v chat.View) string {
	var b strings.Builder
	b.Grow(len(v.Title) + len(v.Grid) + len(v.Text) + 32)
	newLine := func() {
		if b.Len() > 0 {
			b.WriteByte('\n')
		}
	}
	if title := strings.TrimSpace(strings.ReplaceAll(v.Title, "\n", " ")); title != "" {
		b.WriteString("**")
		writeEscaped(&b, title)
		b.WriteString("**")
	}
	if emoji := a.tiles.Load(); emoji.covers(v.Tiles) {
		newLine()
		emoji.write(&b, v.Tiles)
	} else if v.Grid != "" {
		newLine()
		writeBlock(&b, v.Grid)
	}
	if v.Text != "" {
		newLine()
		for v.Mention != nil {
			before, after, found := plaintext.CutMention(v.Text)
			if !found {
				break
			}
			writeEscaped(&b, before)
			b.WriteString("<@" + string(v.Mention.ID) + ">")
			v.Text = after
		}
		writeEscaped(&b, v.Text)
	}
	return b.String()
}

func rows(layout [][]chat.Button) []row {
	rows := make([]row, 0, len(layout))
	for _, line := range layout {
		if len(line) == 0 {
			continue
		}
		buttons := make([]button, len(line))
		for i, b := range line {
			buttons[i] = newButton(b)
		}
		rows = append(rows, row{Type: discordgo.ActionsRowComponent, Buttons: buttons})
	}
	return rows
}

func newButton(b chat.Button) button {
	out := button{Type: discordgo.ButtonComponent, Label: cut(strings.TrimSpace(b.Label), maxLabel), Disabled: b.Filler}
	if b.Emoji != "" {
		out.Emoji.Name = b.Emoji
	} else {
		out.Label = cmp.Or(out.Label, blankLabel)
	}
	if b.URL != "" {
		out.Style, out.URL = discordgo.LinkButton, b.URL
		return out
	}
	styles := [...]discordgo.ButtonStyle{
		chat.Plain: discordgo.SecondaryButton, chat.Primary: discordgo.PrimaryButton,
		chat.Success: discordgo.SuccessButton, chat.Danger: discordgo.DangerButton,
	}
	out.Style, out.CustomID = styles[b.Style], b.Data
	return out
}

// fileOf returns the file that goes with a payload, or nil.
func fileOf(payload any) *chat.File {
	if c, ok := payload.(callback); ok {
		payload = c.Data
	}
	if m, ok := payload.(*message); ok && m != nil {
		return m.file
	}
	return nil
}
