package telegram

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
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
	// verdictTimeout is well within the minute after which Telegram hangs up.
	verdictTimeout = 25 * time.Second
	// auditEvery is well within the 150 s for which Telegram keeps a press that it cannot deliver.
	auditEvery = 30 * time.Second
)

// A webhook is where Telegram posts updates.
type webhook struct {
	url     string
	secret  string
	session atomic.Pointer[session] // nil unless Run is running
}

func newWebhook(address, token string) (*webhook, error) {
	if !transport.IsWebAddress(address) {
		return nil, errors.New("webhook.url: expected an https URL")
	}
	// Every process that has the token arrives at the same secret, which tells nothing of the token.
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("chat2048 webhook secret"))
	return &webhook{url: address, secret: hex.EncodeToString(mac.Sum(nil))}, nil
}

// ServeHTTP takes one update from Telegram, and answers 200 only once the bot is done with it.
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
	if err := unmarshalLeniently(body, &u); err != nil {
		a.log.Warn("dropped an update", "reason", err)
		return http.StatusOK // or it would come again for a day, ahead of the rest of its chat
	}

	verdict := s.submit(s.translate(&u))
	if verdict == nil {
		return http.StatusOK
	}
	ctx, cancel := context.WithTimeout(r.Context(), verdictTimeout)
	defer cancel()
	if given, err := awaitVerdict(ctx, verdict); !given || err != nil {
		return http.StatusServiceUnavailable
	}
	return http.StatusOK
}

// keepWebhook registers the webhook, and keeps it registered until ctx ends. It leaves
// it in place then, for other processes, and so that Telegram keeps what it cannot deliver.
func (s *session) keepWebhook(ctx context.Context) error {
	s.webhook.session.Store(s)
	defer s.webhook.session.Store(nil)
	for {
		if err := s.persistently("cannot register the webhook yet").Do(ctx, s.registerWebhook); err != nil {
			return fmt.Errorf("register webhook.url with Telegram: %w", err)
		}
		if err := s.auditWebhook(ctx); err != nil {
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
	}, nil, nil)
}

// auditWebhook logs the trouble that Telegram has with the webhook, which shows nowhere else.
// It returns nil when the webhook is ours no longer, as when a copy that polls has removed it.
func (s *session) auditWebhook(ctx context.Context) error {
	s.up.Store(true)
	defer s.up.Store(false)
	reported := int(time.Now().Unix())
	for {
		if err := backoff.Sleep(ctx, auditEvery); err != nil {
			return err
		}
		info, err := ask(ctx, s.client, (*tgbotapi.BotAPI).GetWebhookInfo)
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
