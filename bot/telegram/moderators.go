package telegram

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

const moderatorsLast = time.Minute

// IsModerator reports whether a user administers a group. The answer may be a minute old.
func (a *Adapter) IsModerator(ctx context.Context, in chat.Place, user chat.UserID) (bool, error) {
	if in.Embedded {
		return false, nil
	}
	member, err := memberOf(in, user)
	if err != nil {
		return false, err
	}
	listed, err := a.admins.get(member.ChatID, func() ([]int64, error) { return a.listAdmins(ctx, member.ChatID) })
	if err != nil {
		return false, fmt.Errorf("getChatAdministrators: %w", err)
	}
	if slices.Contains(listed, member.UserID) {
		return true, nil
	}
	// The list may leave out an anonymous admin, whose presses carry their own id.
	return a.unlistedAdmins.get(member, func() (bool, error) { return a.isAdmin(ctx, member) })
}

func memberOf(in chat.Place, user chat.UserID) (tgbotapi.ChatConfigWithUser, error) {
	group, badGroup := strconv.ParseInt(in.Chat, 10, 64)
	id, badUser := strconv.ParseInt(string(user), 10, 64)
	return tgbotapi.ChatConfigWithUser{ChatID: group, UserID: id}, errors.Join(badGroup, badUser)
}

func (a *Adapter) listAdmins(ctx context.Context, group int64) (users []int64, err error) {
	members, err := ask(ctx, a.client, func(api *tgbotapi.BotAPI) ([]tgbotapi.ChatMember, error) {
		return api.GetChatAdministrators(tgbotapi.ChatAdministratorsConfig{ChatConfig: tgbotapi.ChatConfig{ChatID: group}})
	})
	for _, m := range members {
		if m.User != nil {
			users = append(users, m.User.ID)
		}
	}
	return users, err
}

func (a *Adapter) isAdmin(ctx context.Context, member tgbotapi.ChatConfigWithUser) (bool, error) {
	found, err := a.member(ctx, member)
	return found.IsAdministrator() || found.IsCreator(), err
}

func (a *Adapter) member(ctx context.Context, member tgbotapi.ChatConfigWithUser) (tgbotapi.ChatMember, error) {
	found, err := ask(ctx, a.client, func(api *tgbotapi.BotAPI) (tgbotapi.ChatMember, error) {
		return api.GetChatMember(tgbotapi.GetChatMemberConfig{ChatConfigWithUser: member})
	})
	if err != nil && !isFinal(err) { // Telegram may refuse to tell a bot that is no admin itself.
		return found, fmt.Errorf("getChatMember: %w", err)
	}
	return found, nil
}
