package telegram

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

// A refusal is Telegram's error response to a call.
type refusal struct {
	code        int
	description string // in lower case
	tgbotapi.ResponseParameters
}

// refusalIn returns the refusal that an error holds, or the zero refusal.
func refusalIn(err error) refusal {
	if e, ok := errors.AsType[*tgbotapi.Error](err); ok {
		return refusal{e.Code, strings.ToLower(e.Message), e.ResponseParameters}
	}
	return refusal{}
}

func (r refusal) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(r.description, phrase) })
}

// retryAfter returns the pause that a 429 asks for, and 0 for any other error.
func retryAfter(err error) time.Duration {
	switch r := refusalIn(err); {
	case r.code != http.StatusTooManyRequests:
		return 0
	case r.RetryAfter <= 0:
		return 5 * time.Second
	default:
		return time.Duration(r.RetryAfter) * time.Second
	}
}

// isFinal reports whether Telegram would answer the same call the same way again.
func isFinal(err error) bool {
	r := refusalIn(err)
	if r.says("failed to resolve host") { // Telegram could not resolve the webhook's host, which may work in a moment.
		return false
	}
	return r.code/100 == 4 && r.code != http.StatusTooManyRequests && r.code != http.StatusConflict
}

func isTokenRefused(err error) bool { return refusalIn(err).code == http.StatusUnauthorized }

func isWebhookActive(err error) bool { return refusalIn(err).says("webhook is active") }

// explain tells the operator what to do about an error that stops the adapter.
func explain(err error) error {
	switch refusalIn(err).code {
	case http.StatusUnauthorized:
		return fmt.Errorf("the Telegram token was refused; get a new one from BotFather and set telegram.token (%w)", err)
	case http.StatusNotFound:
		return fmt.Errorf("the Telegram token is malformed, or telegram.api_url is not the Bot API (%w)", err)
	}
	return err
}

// writeError maps the error of a send, an edit or an answer to one of the chat package's errors.
func writeError(err error) error {
	if err == nil {
		return nil
	}
	r := refusalIn(err)
	kind := chat.ErrRejected
	switch {
	case !isFinal(err), r.code == http.StatusUnauthorized:
		return err // A refused token is not final for the write: Run ends, and the write is retried after the next start.
	case r.MigrateToChatID != 0:
		return &chat.MovedError{To: strconv.FormatInt(r.MigrateToChatID, 10)}
	case r.says("message is not modified"):
		return nil
	case r.says("canceled by new edit", "wrong file identifier", "wrong remote file identifier"):
		return err // This is temporary: the next attempt uploads the newest board.
	case r.says("rights to send photos", "chat_send_photos_forbidden", "chat_send_media_forbidden"):
		return &chat.NoPicturesError{Permission: "Send Photos"}
	case r.says("rights to send animations", "chat_send_gifs_forbidden"):
		return &chat.NoPicturesError{Permission: "Send Stickers & GIFs"}
	case r.says("rights to send documents", "chat_send_docs_forbidden"):
		return &chat.NoPicturesError{Permission: "Send Files"}
	case r.says("message to edit not found", "message to delete not found", "can't be edited", "invalid inline message identifier",
		"message_id_invalid", "in the message to edit"): // The last one means that a picture cannot be edited into text.
		kind = chat.ErrGone
	case r.says("message thread not found", "message to be replied not found", "topic_closed", "topic_deleted"):
		kind = chat.ErrClosed
	case r.code == http.StatusForbidden, r.says("not enough rights", "have no write access", "chat not found",
		"chat_write_forbidden", "chat_send_plain_forbidden", "chat_restricted", "channel_private", "user_is_blocked"):
		kind = chat.ErrRefused
	}
	return fmt.Errorf("%w: %w", kind, err)
}
