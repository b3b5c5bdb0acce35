package chattest

import (
	"context"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/conversation"
)

// Membership gives the same answer for every group. Everyone is a member until a test says otherwise. Each call is
// recorded as a [Write] of the kind "membership".
func (s *Platform) Membership(ctx context.Context, group chat.Chat, user chat.UserID) (chat.Membership, error) {
	if _, err := s.write(ctx, Write{Kind: "membership", Place: chat.Place{Chat: group.ID}}, ""); err != nil {
		return chat.MembershipUnknown, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.membershipErr != nil {
		return chat.MembershipUnknown, s.membershipErr
	}
	if membership, ok := s.memberships[user]; ok {
		return membership, nil
	}
	return chat.MembershipIn, nil
}

// FailMembership makes every look-up of a member fail with err, until it is called with nil.
func (s *Platform) FailMembership(err error) { s.locked(func() { s.membershipErr = err }) }

// SetMembership sets what a look-up says about a person. The bot gets no event.
func (s *Platform) SetMembership(who conversation.Person, m chat.Membership) {
	s.locked(func() { s.memberships[User(who).ID] = m })
}

// Ban takes a person out of the group without an event, as Telegram may in a large group.
func (s *Platform) Ban(who conversation.Person) { s.SetMembership(who, chat.MembershipOut) }

// Leave takes a person out of the group. The bot gets a [chat.Left] event, unless the platform is interactive.
func (s *Platform) Leave(who conversation.Person) {
	s.announceMembership(who, chat.MembershipOut, chat.Left)
}

// ComeBack puts a person back into the group. The bot gets a [chat.Entered] event, unless the platform is interactive.
func (s *Platform) ComeBack(who conversation.Person) {
	s.announceMembership(who, chat.MembershipIn, chat.Entered)
}

func (s *Platform) announceMembership(who conversation.Person, m chat.Membership, kind chat.EventKind) {
	s.SetMembership(who, m)
	if !s.Interactive {
		s.Submit(s.Event(kind, who, conversation.Group))
	}
}
