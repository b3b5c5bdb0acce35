package telegramtest

import (
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// SetStatus sets what getChatMember says of a user in every group, and tells the bot nothing.
// isMember matters only for the status "restricted".
func (s *Server) SetStatus(user int64, status string, isMember bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statuses[user] = tgbotapi.ChatMember{Status: status, IsMember: isMember}
}

// Enter has users join a group together, with one service message.
func (s *Server) Enter(group int64, users ...tgbotapi.User) {
	for _, u := range users {
		s.SetStatus(u.ID, "member", true)
	}
	s.Say(users[0], Place{Chat: group}, "", func(m *Incoming) { m.NewChatMembers = users })
}

// Leave has a user leave a group, with a service message.
func (s *Server) Leave(group int64, who tgbotapi.User) {
	s.SetStatus(who.ID, "left", false)
	s.Say(who, Place{Chat: group}, "", func(m *Incoming) { m.LeftChatMember = &who })
}

// Ban has an administrator ban a user from a group, with a service message.
func (s *Server) Ban(group int64, by, who tgbotapi.User) {
	s.SetStatus(who.ID, "kicked", false)
	s.Say(by, Place{Chat: group}, "", func(m *Incoming) { m.LeftChatMember = &who })
}

// AddBot has a user add the bot to a supergroup.
func (s *Server) AddBot(group int64, by tgbotapi.User) {
	s.reportAdded(by, group)
	s.Say(by, Place{Chat: group}, "", func(m *Incoming) { m.NewChatMembers = []tgbotapi.User{*botUser()} })
}

func (s *Server) reportAdded(by tgbotapi.User, group int64) {
	s.Push("my_chat_member", tgbotapi.ChatMemberUpdated{
		Chat: tgbotapi.Chat{ID: group, Type: "supergroup"}, From: by, Date: int(time.Now().Unix()),
		OldChatMember: tgbotapi.ChatMember{User: botUser(), Status: "left"},
		NewChatMember: tgbotapi.ChatMember{User: botUser(), Status: "member"},
	})
}
