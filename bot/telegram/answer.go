package telegram

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

// A toast answers a button press. Telegram accepts only one answer to each press.
type toast struct {
	client  *client
	queryID string
	taken   atomic.Bool
}

// Acknowledge stops the button's spinner, and shows the notice if there is one.
func (t *toast) Acknowledge(ctx context.Context, notice string) error {
	if t.taken.Swap(true) {
		return nil
	}
	notice, _ = cut(notice, maxToast)
	params := tgbotapi.Params{"callback_query_id": t.queryID}
	params.AddNonEmpty("text", notice)
	err := t.client.call(ctx, "answerCallbackQuery", params, nil)
	if err == nil || isTooLate(err) {
		return nil
	}
	t.taken.Store(false)
	return fmt.Errorf("answerCallbackQuery: %w", writeError(err))
}

// isTooLate reports whether a query has expired, or was answered before a restart.
func isTooLate(err error) bool { return says(err, "query is too old") }

// offerBoard answers an inline query. The only result is a new board, whatever the user typed.
func (s *session) offerBoard(ctx context.Context, queryID string, from chat.User) {
	title, view := s.core.Offer(from)
	summary, _, _ := strings.Cut(view.Text, "\n")
	type article struct {
		tgbotapi.InlineQueryResultArticle
		ReplyMarkup *keyboard `json:"reply_markup,omitempty"`
	}
	result := article{tgbotapi.NewInlineQueryResultArticleHTML("board", title, formatHTML(view)), newKeyboard(view.Buttons)}
	result.Description = summary
	// Trap: the library leaves out a cache time of 0, and Telegram would show this board for five minutes.
	err := s.client.call(ctx, "answerInlineQuery", tgbotapi.Params{
		"inline_query_id": queryID,
		"results":         toJSON([]article{result}),
		"is_personal":     "true",
		"cache_time":      "0",
	}, nil)
	if err != nil && !isTooLate(err) && ctx.Err() == nil {
		s.log.Warn("cannot answer an inline query", "error", err)
	}
}
