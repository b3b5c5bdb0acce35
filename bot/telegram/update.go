package telegram

import (
	"strconv"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// allowedUpdates goes with every poll and with the webhook, since Telegram would keep an older setting.
const allowedUpdates = `["message","callback_query","inline_query","my_chat_member"]`

// An update has the fields that the bot reads, any of which may be missing.
//
// Trap: the library's Update and Message silently drop everything about topics.
type update struct {
	ID      int64                 `json:"update_id"`
	Message *message              `json:"message"`
	Press   *callbackQuery        `json:"callback_query"`
	Inline  *tgbotapi.InlineQuery `json:"inline_query"`
	Member  *memberChange         `json:"my_chat_member"`
}

// A location is the part of a message that says where it is.
type location struct {
	ID       int64   `json:"message_id"`
	Chat     chatRef `json:"chat"`
	ThreadID int64   `json:"message_thread_id"`
	InTopic  bool    `json:"is_topic_message"`
	// Direct is the conversation, in the chat that holds a channel's direct messages.
	Direct struct {
		ID int64 `json:"topic_id"`
	} `json:"direct_messages_topic"`
}

type chatRef struct {
	ID   int64  `json:"id"`
	Type string `json:"type"`
}

type message struct {
	location
	Date       int64                    `json:"date"`
	From       tgbotapi.User            `json:"from"`
	SenderChat chatRef                  `json:"sender_chat"`
	Text       string                   `json:"text"`
	Entities   []tgbotapi.MessageEntity `json:"entities"`
	ReplyTo    *message                 `json:"reply_to_message"`

	ForwardOrigin    *struct{} `json:"forward_origin"`
	ViaBot           *struct{} `json:"via_bot"`
	AutomaticForward bool      `json:"is_automatic_forward"`
	TopicCreated     *struct{} `json:"forum_topic_created"`
	MigrateTo        int64     `json:"migrate_to_chat_id"`
	MigrateFrom      int64     `json:"migrate_from_chat_id"`
}

type callbackQuery struct {
	ID              string         `json:"id"`
	From            tgbotapi.User  `json:"from"`
	Message         pressedMessage `json:"message"`
	InlineMessageID string         `json:"inline_message_id"`
	Data            string         `json:"data"`
}

type pressedMessage struct {
	location
	ReplyTo struct {
		ID               int64 `json:"message_id"`
		AutomaticForward bool  `json:"is_automatic_forward"`
	} `json:"reply_to_message"`
	Markup struct {
		Rows [][]struct {
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
}

// lacks reports whether the message came with a keyboard that has no such button.
// Telegram does not check a press against the keyboard.
func (m *pressedMessage) lacks(data string) bool {
	for _, row := range m.Markup.Rows {
		for _, button := range row {
			if button.Data == data {
				return false
			}
		}
	}
	return len(m.Markup.Rows) > 0
}

type memberChange struct {
	Chat chatRef    `json:"chat"`
	Date int64      `json:"date"`
	Was  membership `json:"old_chat_member"`
	Now  membership `json:"new_chat_member"`
}

type membership struct {
	Status string `json:"status"`
	// IsMember and MayPost come only with the status "restricted".
	IsMember bool `json:"is_member"`
	MayPost  bool `json:"can_send_messages"`
}

func (m membership) outside() bool {
	return m.Status == "kicked" || m.Status == "left" || m.Status == "restricted" && !m.IsMember
}

// key names an update for good. Its id alone does not: after a quiet week, ids start again anywhere.
// It holds no chat's id, which in private is the user's, since it outlives a player who is forgotten.
func (u *update) key() string {
	id := decimal(u.ID)
	switch {
	case u.Press != nil:
		return id + ":" + u.Press.ID
	case u.Message != nil:
		return id + ":" + decimal(u.Message.ID) + "@" + decimal(u.Message.Date)
	case u.Inline != nil:
		return id + ":" + u.Inline.ID
	case u.Member != nil:
		return id + ":" + decimal(u.Member.Date)
	}
	return id
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
