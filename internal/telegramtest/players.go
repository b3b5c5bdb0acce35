package telegramtest

import (
	"strconv"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// A Place is a chat, or a part of one. A private chat has its user's id, and a group a negative one.
type Place struct {
	Chat, Topic int64
	// Post is the forwarded post of a channel, for the comments under it.
	Post int64
	// Direct is a conversation among a channel's direct messages.
	Direct int64
}

// An Incoming is a message as the bot receives it.
type Incoming struct {
	tgbotapi.Message
	ThreadID int64 `json:"message_thread_id,omitempty"`
	InTopic  bool  `json:"is_topic_message,omitempty"`
	Direct   struct {
		ID int64 `json:"topic_id"`
	} `json:"direct_messages_topic,omitzero"`
}

func incoming(id int64, from *tgbotapi.User, in Place, text string) Incoming {
	chat := &tgbotapi.Chat{ID: in.Chat, Type: "supergroup"}
	if in.Chat > 0 {
		chat.Type = "private"
	}
	m := Incoming{
		Message:  tgbotapi.Message{MessageID: int(id), From: from, Date: int(time.Now().Unix()), Chat: chat, Text: text},
		ThreadID: in.Topic, InTopic: in.Topic != 0,
	}
	m.Direct.ID = in.Direct
	if in.Post != 0 {
		m.ThreadID, m.ReplyToMessage = in.Post, &tgbotapi.Message{
			MessageID: int(in.Post), From: &tgbotapi.User{ID: 777000, FirstName: "Telegram"}, Chat: chat,
			SenderChat: &tgbotapi.Chat{ID: channelID, Type: "channel"}, IsAutomaticForward: true,
		}
	}
	return m
}

func botUser() *tgbotapi.User {
	return &tgbotapi.User{ID: BotID, IsBot: true, FirstName: "2048", UserName: Username}
}

func (s *Server) newID() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.nextID++
	return s.nextID
}

// Say sends the bot a user's message, after applying the changes to it.
func (s *Server) Say(from tgbotapi.User, in Place, text string, changes ...func(*Incoming)) {
	s.notePlace(in)
	m := incoming(s.newID(), &from, in, text)
	if command, _, _ := strings.Cut(text, " "); strings.HasPrefix(command, "/") {
		m.Entities = []tgbotapi.MessageEntity{{Type: "bot_command", Length: length(command)}}
	}
	for _, change := range changes {
		change(&m)
	}
	s.Push("message", m)
}

// ReplyingTo makes a message the reply to one by this user.
func ReplyingTo(author tgbotapi.User) func(*Incoming) {
	return func(m *Incoming) { m.ReplyToMessage = &tgbotapi.Message{MessageID: 7, From: &author, Chat: m.Chat} }
}

// Press has a user press a button with this data, and returns the id to give to [Server.Toast].
func (s *Server) Press(from tgbotapi.User, on Message, data string) string {
	query := struct {
		tgbotapi.CallbackQuery
		Message *Incoming `json:"message,omitempty"`
	}{CallbackQuery: tgbotapi.CallbackQuery{ID: strconv.FormatInt(s.newID(), 10), From: &from, InlineMessageID: on.InlineID, Data: data}}
	if on.InlineID == "" {
		query.Message = new(incoming(on.ID, botUser(), on.Place, on.Text))
	}
	s.mu.Lock()
	s.toasts[query.ID] = nil
	s.mu.Unlock()
	s.Push("callback_query", query)
	return query.ID
}

// Toast returns the answer to a press, if there is one yet.
func (s *Server) Toast(press string) (text string, answered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if toast := s.toasts[press]; toast != nil {
		return *toast, true
	}
	return "", false
}

func (s *Server) answerPress(call Call) *Refusal {
	id, text := call.Params["callback_query_id"], call.Params["text"]
	if toast, ok := s.toasts[id]; !ok || toast != nil {
		return badRequest("query is too old and response timeout expired or query ID is invalid")
	}
	if length(text) > 200 {
		return badRequest("MESSAGE_TOO_LONG")
	}
	s.toasts[id] = &text
	return nil
}

// Query has a user type the bot's name in some chat, and returns the id to give to [Server.Choose].
func (s *Server) Query(from tgbotapi.User) string {
	id := strconv.FormatInt(s.newID(), 10)
	s.Push("inline_query", tgbotapi.InlineQuery{ID: id, From: &from})
	return id
}

// Choose posts the result of an inline query, if the bot has given one.
func (s *Server) Choose(query string) (Message, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m, ok := s.offers[query]
	if !ok {
		return Message{}, false
	}
	s.nextID++
	m.InlineID = "inline-" + strconv.FormatInt(s.nextID, 10)
	s.messages = append(s.messages, &m)
	return m, true
}

// Migrate turns a group into a supergroup. The bot is told only when it writes to the old group.
func (s *Server) Migrate(from, to int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.migrations[from] = to
}

// AnnounceMigration sends the updates of a migration. Telegram reports the bot as added to the supergroup,
// and posts a notice in each chat. The order is not documented, so the first report is repeated at the end.
func (s *Server) AnnounceMigration(by tgbotapi.User, from, to int64) {
	s.reportAdded(by, to)
	s.Say(by, Place{Chat: from}, "", func(m *Incoming) { m.MigrateToChatID = to })
	s.Say(by, Place{Chat: to}, "", func(m *Incoming) { m.MigrateFromChatID = from })
	s.reportAdded(by, to)
}
