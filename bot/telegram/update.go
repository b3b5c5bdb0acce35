package telegram

import (
	"strconv"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// allowedUpdates is sent with every poll and with the webhook. Without it, Telegram would keep whatever was set before.
const allowedUpdates = `["message","callback_query","inline_query","my_chat_member"]`

// An update has the fields that the bot reads, any of which may be missing.
//
// Trap: the library's Update and Message silently drop everything about topics.
type update struct {
	ID      int64                       `json:"update_id"`
	Message *message                    `json:"message"`
	Press   *callbackQuery              `json:"callback_query"`
	Inline  *tgbotapi.InlineQuery       `json:"inline_query"`
	Member  *tgbotapi.ChatMemberUpdated `json:"my_chat_member"`
}

type message struct {
	ID       int64   `json:"message_id"`
	Chat     chatRef `json:"chat"`
	ThreadID int64   `json:"message_thread_id"`
	InTopic  bool    `json:"is_topic_message"`
	// Direct is set in the chat that holds a channel's direct messages, and names one conversation there.
	Direct struct {
		ID int64 `json:"topic_id"`
	} `json:"direct_messages_topic"`

	Date       int64                    `json:"date"`
	From       tgbotapi.User            `json:"from"`
	SenderChat chatRef                  `json:"sender_chat"`
	Text       string                   `json:"text"`
	Entities   []tgbotapi.MessageEntity `json:"entities"`
	ReplyTo    *message                 `json:"reply_to_message"`

	ForwardOrigin    *struct{}       `json:"forward_origin"`
	ViaBot           *struct{}       `json:"via_bot"`
	AutomaticForward bool            `json:"is_automatic_forward"`
	TopicCreated     *struct{}       `json:"forum_topic_created"`
	MigrateTo        int64           `json:"migrate_to_chat_id"`
	MigrateFrom      int64           `json:"migrate_from_chat_id"`
	Entered          []tgbotapi.User `json:"new_chat_members"`
	Left             *tgbotapi.User  `json:"left_chat_member"`

	Markup struct {
		Rows [][]struct {
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
}

type chatRef struct {
	ID   int64  `json:"id"`
	Type string `json:"type"`
}

type callbackQuery struct {
	ID              string        `json:"id"`
	From            tgbotapi.User `json:"from"`
	Message         message       `json:"message"`
	InlineMessageID string        `json:"inline_message_id"`
	Data            string        `json:"data"`
}

// lacks reports whether the message came with a keyboard that has no such button.
// Telegram does not check a press against the keyboard.
func (m *message) lacks(data string) bool {
	for _, row := range m.Markup.Rows {
		for _, button := range row {
			if button.Data == data {
				return false
			}
		}
	}
	return len(m.Markup.Rows) > 0
}

// key returns a unique id for the update. Telegram's id is not enough: after a quiet week, ids restart at a random number.
// The key holds no chat id, because a private chat's id is its user's, and keys are kept after a player's data is deleted.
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
		return id + ":" + strconv.Itoa(u.Member.Date)
	}
	return id
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
