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

// refusalIn returns the error response from Telegram that err holds, or the zero value.
func refusalIn(err error) tgbotapi.Error {
	if e, ok := errors.AsType[*tgbotapi.Error](err); ok {
		return *e
	}
	return tgbotapi.Error{}
}

// says reports whether Telegram's error message has any of the phrases, which are in lower case.
func says(err error, phrases ...string) bool {
	message := strings.ToLower(refusalIn(err).Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// retryAfter returns the pause that a 429 asks for, and 0 for any other error.
func retryAfter(err error) time.Duration {
	switch r := refusalIn(err); {
	case r.Code != http.StatusTooManyRequests:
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
	if says(err, "failed to resolve host") { // Telegram could not resolve the webhook's host, which may work in a moment.
		return false
	}
	return r.Code/100 == 4 && r.Code != http.StatusTooManyRequests && r.Code != http.StatusConflict
}

func isTokenRefused(err error) bool { return refusalIn(err).Code == http.StatusUnauthorized }

func isWebhookActive(err error) bool { return says(err, "webhook is active") }

// explain tells the operator what to do about an error that stops the adapter.
func explain(err error) error {
	switch refusalIn(err).Code {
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
	case !isFinal(err), r.Code == http.StatusUnauthorized:
		return err // A refused token is not final for the write: Run ends, and the write is retried after the next start.
	case r.MigrateToChatID != 0:
		return &chat.MovedError{To: strconv.FormatInt(r.MigrateToChatID, 10)}
	case says(err, "message is not modified"):
		return nil
	case says(err, "canceled by new edit", "wrong file identifier", "wrong remote file identifier"):
		return err // This is temporary: the next attempt uploads the newest board.
	case says(err, "rights to send photos", "chat_send_photos_forbidden", "chat_send_media_forbidden"):
		return &chat.NoPicturesError{Permission: "Send Photos"}
	case says(err, "rights to send animations", "chat_send_gifs_forbidden"):
		return &chat.NoPicturesError{Permission: "Send Stickers & GIFs"}
	case says(err, "rights to send documents", "chat_send_docs_forbidden"):
		return &chat.NoPicturesError{Permission: "Send Files"}
	case says(err, "message to edit not found", "message to delete not found", "can't be edited", "invalid inline message identifier",
		"message_id_invalid", "in the message to edit"): // The last one means that a picture cannot be edited into text.
		kind = chat.ErrGone
	case says(err, "message thread not found", "message to be replied not found", "topic_closed", "topic_deleted"):
		kind = chat.ErrClosed
	case r.Code == http.StatusForbidden, says(err, "not enough rights", "have no write access", "chat not found",
		"chat_write_forbidden", "chat_send_plain_forbidden", "chat_restricted", "channel_private", "user_is_blocked"):
		kind = chat.ErrRefused
	}
	return fmt.Errorf("%w: %w", kind, err)
}
