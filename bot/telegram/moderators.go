package telegram

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

const (
	moderatorsLast = time.Minute
	cachedChats    = 1024
)

// moderators are a group's administrators, as they were a moment ago.
type moderators struct {
	users   []chat.UserID
	expires time.Time
}

// IsModerator reports whether a user administers a group. The answer may be a minute old.
func (a *Adapter) IsModerator(ctx context.Context, in chat.Place, user chat.UserID) (bool, error) {
	if in.Embedded {
		return false, nil
	}
	known, ok := a.moderators.Get(in.Chat)
	if !ok || !time.Now().Before(known.expires) {
		var err error
		if known, err = a.fetchModerators(ctx, in.Chat); err != nil {
			return false, fmt.Errorf("getChatAdministrators: %w", err)
		}
		a.moderators.Add(in.Chat, known)
	}
	return slices.Contains(known.users, user), nil
}

func (a *Adapter) fetchModerators(ctx context.Context, chatID string) (moderators, error) {
	id, err := strconv.ParseInt(chatID, 10, 64)
	if err != nil {
		return moderators{}, err
	}
	found := moderators{expires: time.Now().Add(moderatorsLast)}
	members, err := ask(ctx, a.client, func(api *tgbotapi.BotAPI) ([]tgbotapi.ChatMember, error) {
		return api.GetChatAdministrators(tgbotapi.ChatAdministratorsConfig{ChatConfig: tgbotapi.ChatConfig{ChatID: id}})
	})
	for _, m := range members {
		if m.User != nil {
			found.users = append(found.users, userID(m.User.ID))
		}
	}
	return found, err
}
