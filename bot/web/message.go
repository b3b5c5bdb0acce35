package web

import (
	"slices"
	"strings"
	"unicode"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
)

// A message is one entry of a chat, in the form in which the page receives it.
// The data behind its slices and pointers never changes, so a copy can be read without a lock.
type message struct {
	ID chat.MessageID `json:"id"`
	// From is who typed it. It is empty for the bot.
	From player `json:"from,omitempty"`
	// Answers is the player whose command or press this message answers, if any.
	Answers player `json:"answers,omitempty"`
	// Private makes the message visible only to the player in Answers.
	Private bool `json:"private,omitempty"`
	// Board is true if the message has, or once had, arrows to press.
	Board bool `json:"board,omitempty"`
	// Welcome is true for the message that the page itself shows to a player who has no board.
	Welcome bool `json:"-"`
	content

	// revision is the room's revision when the message last changed.
	revision uint64
}

// content is the part of a message that an edit replaces.
type content struct {
	Title   string     `json:"title,omitempty"`
	Grid    string     `json:"grid,omitempty"`
	Text    string     `json:"text,omitempty"`
	File    *file      `json:"file,omitempty"`
	Buttons [][]button `json:"buttons,omitempty"`
	// Mentions is the player whom the message mentions. The page highlights it for them.
	Mentions player `json:"mentions,omitempty"`
	// Language is the tag of the language that the bot wrote in.
	Language string `json:"language,omitempty"`
}

// A file is sent inside its message. That keeps a picture in step with its caption,
// and a private document has no URL at which another player could fetch it.
type file struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	Data        []byte `json:"data"`
}

type button struct {
	Emoji string `json:"emoji,omitempty"`
	Label string `json:"label,omitempty"`
	Data  string `json:"data,omitempty"`
	URL   string `json:"url,omitempty"`
	Style string `json:"style,omitempty"`
	// Arrow is the key or swipe that presses the button: left, right, up or down.
	Arrow  string `json:"arrow,omitempty"`
	Filler bool   `json:"filler,omitempty"`
	// Cancels says that Escape presses the button.
	Cancels bool `json:"cancels,omitempty"`
}

func (m message) visibleTo(p player) bool { return !m.Private || m.Answers == p }

// supersedes reports whether m makes a player's welcome unnecessary: m is a board that they can see, or the bot's hello.
func (m message) supersedes(welcome message) bool {
	return m.visibleTo(welcome.Answers) && (m.Board || m.Answers == "" && len(m.Buttons) > 0)
}

// playable says whether the content has arrows to press.
func (c content) playable() bool {
	return slices.ContainsFunc(slices.Concat(c.Buttons...), func(b button) bool { return b.Arrow != "" })
}

// size is roughly the memory that the content holds.
func (c content) size() int {
	n := len(c.Title) + len(c.Grid) + len(c.Text)
	if c.File != nil {
		n += len(c.File.Data)
	}
	return n
}

func contentOf(v chat.View) content {
	c := content{Title: v.Title, Grid: v.Grid, Text: v.Text, Language: v.Language}
	if v.Mention != nil {
		c.Text, c.Mentions = strings.Replace(c.Text, chat.MentionMark, v.Mention.Name, 1), player(v.Mention.ID)
	}
	if f := v.File; f != nil {
		c.File = &file{Name: f.Name, Type: f.Kind.MediaType(), Description: f.Description, Data: f.Data}
	}
	for _, row := range v.Buttons {
		buttons := make([]button, len(row))
		for i, b := range row {
			buttons[i] = buttonOf(b)
		}
		c.Buttons = append(c.Buttons, buttons)
	}
	return c
}

func buttonOf(b chat.Button) button {
	if b.Filler {
		if !strings.ContainsFunc(b.Label, unicode.IsLetter) {
			b.Label = "" // The label is only a placeholder, for platforms that cannot show an empty button.
		}
		return button{Filler: true, Label: b.Label}
	}
	out := button{Emoji: b.Emoji, Label: b.Label, Data: b.Data, Style: b.Style.Name(), Cancels: b.Cancels}
	for d := range engine.Directions {
		if b.Emoji == chat.Arrow(d) {
			out.Arrow = d.String()
		}
	}
	if strings.HasPrefix(b.URL, "https://") || strings.HasPrefix(b.URL, "http://") {
		out.URL = b.URL
	}
	return out
}
