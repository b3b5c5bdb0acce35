package telegram

import (
	"context"
	"fmt"
	"slices"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

const adminsCacheTime = time.Minute

type groupMember struct {
	group string
	user  chat.UserID
}

// IsModerator reports whether a user administers a group. The answer may be a minute old.
func (a *Adapter) IsModerator(ctx context.Context, in chat.Place, user chat.UserID) (bool, error) {
	if in.Embedded {
		return false, nil
	}
	admins, err := a.admins.get(in.Chat, func() (admins []tgbotapi.ChatMember, err error) {
		err = a.client.call(ctx, "getChatAdministrators", tgbotapi.Params{"chat_id": in.Chat}, &admins)
		return admins, err
	})
	if err != nil {
		return false, fmt.Errorf("getChatAdministrators: %w", err)
	}
	if slices.ContainsFunc(admins, func(m tgbotapi.ChatMember) bool { return m.User != nil && userID(m.User.ID) == user }) {
		return true, nil
	}
	// The list may leave out an anonymous admin, whose presses carry their real id.
	member := groupMember{in.Chat, user}
	return a.unlistedAdmins.get(member, func() (bool, error) {
		found, err := a.getMember(ctx, member)
		return found.IsAdministrator() || found.IsCreator(), err
	})
}

// forgetRights drops the cached rights of a user who has left a group.
func (a *Adapter) forgetRights(m groupMember) {
	a.admins.entries.Remove(m.group)
	a.unlistedAdmins.entries.Remove(m)
}

// Membership asks Telegram whether a user is in a group.
func (a *Adapter) Membership(ctx context.Context, group chat.Chat, user chat.UserID) (chat.Membership, error) {
	if group.Private || group.Embedded {
		return chat.MembershipUnknown, nil
	}
	member := groupMember{group.ID, user}
	found, err := a.getMember(ctx, member)
	switch {
	case isOutside(found):
		a.forgetRights(member)
		return chat.MembershipOut, nil
	case slices.Contains([]string{"creator", "administrator", "member", "restricted"}, found.Status):
		return chat.MembershipIn, nil
	}
	return chat.MembershipUnknown, err
}

// getMember returns a user's status in a group. The status is empty if Telegram refuses to tell,
// which it may do unless the bot is an admin there.
func (a *Adapter) getMember(ctx context.Context, m groupMember) (found tgbotapi.ChatMember, err error) {
	err = a.client.call(ctx, "getChatMember", tgbotapi.Params{"chat_id": m.group, "user_id": string(m.user)}, &found)
	if err != nil && !isFinal(err) {
		return found, fmt.Errorf("getChatMember: %w", err)
	}
	return found, nil
}

// isOutside reports whether a status says that the user is not in the chat.
func isOutside(m tgbotapi.ChatMember) bool {
	return m.WasKicked() || m.HasLeft() || m.Status == "restricted" && !m.IsMember
}
