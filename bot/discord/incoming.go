package discord

import (
	"cmp"
	"encoding/json"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

// The places in which an interaction can happen.
const (
	inServer  = 0
	inBotDM   = 1
	inOtherDM = 2
)

// attachFiles is the name of the permission that pictures need.
const attachFiles = "Attach Files"

// incoming holds the fields of an interaction that the bot reads. discordgo's type lacks the context,
// the installs and the channel, and fails to decode a message with a component that it does not know.
type incoming struct {
	ID        string                    `json:"id"`
	Token     string                    `json:"token"`
	App       string                    `json:"application_id"`
	Type      discordgo.InteractionType `json:"type"`
	Context   *int                      `json:"context"`
	GuildID   string                    `json:"guild_id"`
	ChannelID string                    `json:"channel_id"`
	Channel   struct {
		ID   string                `json:"id"`
		Type discordgo.ChannelType `json:"type"`
	} `json:"channel"`
	Installs struct {
		Server string `json:"0"`
		User   string `json:"1"`
	} `json:"authorizing_integration_owners"`
	Permissions permissions   `json:"app_permissions"`
	Locale      string        `json:"locale"`
	GuildLocale string        `json:"guild_locale"`
	Member      member        `json:"member"` // in a server
	User        user          `json:"user"`   // elsewhere
	Message     postedMessage `json:"message"`
	Data        struct {
		CustomID string   `json:"custom_id"`
		Name     string   `json:"name"`
		Options  []option `json:"options"`
		Resolved struct {
			Users   map[string]user   `json:"users"`
			Members map[string]member `json:"members"`
		} `json:"resolved"`
	} `json:"data"`
}

type option struct {
	Name    string                                 `json:"name"`
	Type    discordgo.ApplicationCommandOptionType `json:"type"`
	Value   json.RawMessage                        `json:"value"`
	Options []option                               `json:"options"`
}

type user struct {
	ID         chat.UserID `json:"id"`
	Username   string      `json:"username"`
	GlobalName string      `json:"global_name"`
	Bot        bool        `json:"bot"`
}

type member struct {
	User        user        `json:"user"`
	Nick        string      `json:"nick"`
	Permissions permissions `json:"permissions"`
}

// postedMessage is the part of a message that the bot reads.
type postedMessage struct {
	ID     chat.MessageID `json:"id"`
	Author struct {
		ID chat.UserID `json:"id"`
	} `json:"author"`
	Reactions []struct {
		Emoji discordgo.ComponentEmoji `json:"emoji"`
	} `json:"reactions"`
	Rows []struct {
		Buttons []struct {
			CustomID string `json:"custom_id"`
		} `json:"components"`
	} `json:"components"`
}

// lacks reports whether the message is known to have no such button.
func (m *postedMessage) lacks(customID string) bool {
	for _, row := range m.Rows {
		for _, b := range row.Buttons {
			if b.CustomID == customID {
				return false
			}
		}
	}
	return m.Rows != nil
}

// permissions is a bit set written in decimal. It is empty if the event does not include it.
type permissions string

// allow reports whether the set has any of the bits, or Administrator.
func (p permissions) allow(bits uint64) bool {
	// Discord may one day use more than 64 bits. This loop drops the high ones by overflow, where strconv would fail.
	var set uint64
	for _, digit := range []byte(p) {
		if digit < '0' || digit > '9' {
			return false
		}
		set = set*10 + uint64(digit-'0')
	}
	return set&(bits|discordgo.PermissionAdministrator) != 0
}

// named returns the user as a [chat.User]. nick is their nickname in the event's server, if any.
func (u user) named(nick string) chat.User {
	named := chat.User{ID: u.ID, Name: cmp.Or(u.GlobalName, u.Username), Bot: u.Bot}
	if nick != named.Name {
		named.Nickname = nick
	}
	return named
}

func (in *incoming) channelID() string { return cmp.Or(in.ChannelID, in.Channel.ID) }

func (in *incoming) private() bool {
	if in.Context != nil {
		return *in.Context == inBotDM
	}
	return in.GuildID == "" && in.Channel.Type != discordgo.ChannelTypeGroupDM
}

// visiting reports whether the bot is not a member here, and gets the interaction only because a user installed it.
func (in *incoming) visiting() bool {
	return in.Installs.Server == "" && in.Installs.User != "" || in.GuildID == "" && !in.private()
}

func (in *incoming) rights() chat.Rights {
	if in.private() || in.Member.Permissions.allow(discordgo.PermissionManageServer|discordgo.PermissionManageMessages) {
		return chat.RightsModerator
	}
	return chat.RightsNone
}

// missing returns the permissions that the bot lacks, under the names that Discord's settings use. It returns nil if they are unknown.
func (in *incoming) missing() *chat.Missing {
	if in.private() {
		return &chat.Missing{} // The permissions sent from a direct message leave out much that works there.
	}
	if in.Permissions == "" {
		return nil
	}
	lacks := func(bit uint64, name string) string {
		if in.Permissions.allow(bit) {
			return ""
		}
		return name
	}
	missing := &chat.Missing{Pictures: lacks(discordgo.PermissionAttachFiles, attachFiles)}
	if in.visiting() {
		return missing // A bot that is not a member cannot react or post, whatever its permissions.
	}
	view := lacks(discordgo.PermissionViewChannel, "View Channel")
	missing.Reactions = cmp.Or(view,
		lacks(discordgo.PermissionReadMessageHistory, "Read Message History"),
		lacks(discordgo.PermissionAddReactions, "Add Reactions"))
	if channel := (discordgo.Channel{Type: in.Channel.Type}); channel.IsThread() {
		missing.Posting = cmp.Or(view, lacks(discordgo.PermissionSendMessagesInThreads, "Send Messages in Threads"))
	} else {
		missing.Posting = cmp.Or(view, lacks(discordgo.PermissionSendMessages, "Send Messages"))
	}
	return missing
}
