package telegram

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/transport"
)

const (
	secretHeader = "X-Telegram-Bot-Api-Secret-Token"
	maxUpdate    = 1 << 20
	// resultTimeout is well below the minute after which Telegram closes the connection.
	resultTimeout = 25 * time.Second
	// checkEvery is well below the 150 s for which Telegram keeps a press that it cannot deliver.
	checkEvery = 30 * time.Second
)

// A webhook is where Telegram posts updates.
type webhook struct {
	url     string
	secret  string
	session atomic.Pointer[session] // nil unless Run is running
}

// ServeHTTP receives one update from Telegram. It answers 200 only when the core has finished with the update.
// A request without the webhook's secret gets a 401.
//
// Trap: the library's handler checks no secret, limits no body, and answers before the update is handled.
func (a *Adapter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if status := a.deliver(w, r); status != http.StatusOK {
		http.Error(w, http.StatusText(status), status)
	}
}

func (a *Adapter) deliver(w http.ResponseWriter, r *http.Request) (status int) {
	if a.webhook == nil || r.Method != http.MethodPost ||
		subtle.ConstantTimeCompare([]byte(r.Header.Get(secretHeader)), []byte(a.webhook.secret)) != 1 {
		return http.StatusUnauthorized
	}
	s := a.webhook.session.Load()
	if s == nil {
		return http.StatusServiceUnavailable
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxUpdate))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge
	} else if err != nil {
		return http.StatusBadRequest
	}
	var u update
	if err := transport.UnmarshalLeniently(body, &u); err != nil {
		a.log.Warn("dropped an update", "reason", err)
		return http.StatusOK // After an error Telegram would resend it for a day, and hold back the rest of its chat.
	}

	result := s.submit(s.translate(&u))
	if result == nil {
		return http.StatusOK
	}
	ctx, cancel := context.WithTimeout(r.Context(), resultTimeout)
	defer cancel()
	if given, err := awaitResult(ctx, result); !given || err != nil {
		return http.StatusServiceUnavailable
	}
	return http.StatusOK
}

// keepWebhook registers the webhook, and keeps it registered until ctx ends. It leaves the webhook registered at
// shutdown, because other processes may still serve it, and Telegram keeps the updates that it cannot deliver.
func (s *session) keepWebhook(ctx context.Context) error {
	s.webhook.session.Store(s)
	defer s.webhook.session.Store(nil)
	for {
		if err := s.retryForever("cannot register the webhook yet").Do(ctx, s.registerWebhook); err != nil {
			return fmt.Errorf("register webhook.url with Telegram: %w", err)
		}
		if err := s.watchWebhook(ctx); err != nil {
			return err
		}
		s.log.Warn("the webhook was removed or replaced, so it is registered again; is another copy of the bot using this token?")
	}
}

func (s *session) registerWebhook(ctx context.Context) error {
	// Trap: the library's WebhookConfig has no secret.
	return s.client.call(ctx, "setWebhook", tgbotapi.Params{
		"url":             s.webhook.url,
		"secret_token":    s.webhook.secret,
		"allowed_updates": allowedUpdates,
		"max_connections": "100",
	}, nil)
}

// watchWebhook logs the delivery errors that Telegram reports, which the operator would see nowhere else.
// It returns nil if the webhook has been removed or replaced, for example by a copy of the bot that polls.
func (s *session) watchWebhook(ctx context.Context) error {
	s.up.Store(true)
	defer s.up.Store(false)
	reported := int(time.Now().Unix())
	for {
		if err := backoff.Sleep(ctx, checkEvery); err != nil {
			return err
		}
		var info tgbotapi.WebhookInfo
		err := s.client.call(ctx, "getWebhookInfo", nil, &info)
		s.up.Store(err == nil)
		switch {
		case ctx.Err() != nil, isTokenRefused(err):
			return errors.Join(ctx.Err(), err)
		case err != nil:
			s.log.Warn("cannot reach Telegram", "error", err)
		case info.URL != s.webhook.url:
			return nil
		case info.LastErrorDate > reported:
			reported = info.LastErrorDate
			s.log.Warn("Telegram could not deliver to the webhook", "error", info.LastErrorMessage, "waiting", info.PendingUpdateCount)
		}
	}
}
