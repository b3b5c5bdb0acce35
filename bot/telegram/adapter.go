// Package telegram connects the bot to Telegram's Bot API, by long polling or by a webhook.
//
// Every request goes through telegram-bot-api. That library knows only the Bot API of 2021, and some
// of its helpers lose updates. A comment that begins "Trap:" says why a part of it is not used.
package telegram

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	lru "github.com/hashicorp/golang-lru/v2"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

// Options are an [Adapter]'s settings.
type Options struct {
	// Token is the bot's token from BotFather.
	Token string
	// APIURL is the scheme and host of the Bot API. If it is empty, Telegram's own server is used.
	APIURL string
	// WebhookURL is the public address at which Telegram reaches [Adapter.ServeHTTP].
	// If it is empty, the adapter polls.
	WebhookURL string
	// AppURL is the address of the swipe app's page. If it is empty, the app is off.
	AppURL string
	// Log may be nil.
	Log *slog.Logger
}

// An Adapter implements [chat.Platform] for Telegram. Its methods are safe for concurrent use.
type Adapter struct {
	client  *client
	log     *slog.Logger
	webhook *webhook // nil when polling
	appURL  string

	admins         cache[string, []tgbotapi.ChatMember] // by group
	unlistedAdmins cache[groupMember, bool]
	discussions    cache[string, bool] // by group
	// plainThreads holds reply threads that the bot has recently written in, and that are not comments on a channel's post.
	plainThreads *lru.Cache[thread, struct{}]

	me atomic.Pointer[identity] // nil until getMe has succeeded
	up atomic.Bool
}

var _ interface {
	chat.Platform
	chat.ModeratorLookup
	chat.MemberLookup
	chat.PrivateLinker
	chat.PrivateOpener
} = (*Adapter)(nil)

// New checks the options and returns an adapter. It uses no network.
func New(o Options) (*Adapter, error) {
	client, err := newClient(o.Token, cmp.Or(o.APIURL, "https://api.telegram.org"))
	if err != nil {
		return nil, err
	}
	a := &Adapter{
		appURL:         o.AppURL,
		client:         client,
		log:            cmp.Or(o.Log, slog.New(slog.DiscardHandler)).With("platform", "telegram"),
		admins:         newCache[string, []tgbotapi.ChatMember](adminsCacheTime),
		unlistedAdmins: newCache[groupMember, bool](adminsCacheTime),
		discussions:    newCache[string, bool](discussionCacheTime),
	}
	a.plainThreads, _ = lru.New[thread, struct{}](4 * cacheSize) // It fails only for a size below one.
	if o.WebhookURL != "" {
		if !transport.IsWebAddress(o.WebhookURL) {
			return nil, errors.New("webhook.url: expected an https URL")
		}
		// Every process that has the token derives the same secret, and the secret does not reveal the token.
		a.webhook = &webhook{url: o.WebhookURL, secret: hex.EncodeToString(sign([]byte(client.token), "chat2048 webhook secret"))}
	}
	return a, nil
}

// Traits describes Telegram to the bot.
func (*Adapter) Traits() chat.Traits {
	return chat.Traits{
		Name:          "telegram",
		CommandPrefix: "/",
		PicturesStay:  true,
		// Telegram allows about one write a second, with short bursts. At this pace the 16th write comes 11 s after the
		// first.
		PrivatePace: chat.Pace{Every: time.Second, Burst: 5},
		// Telegram allows twenty writes a minute. At this pace the 21st write comes 63 s after the first, which leaves
		// room for jitter.
		GroupPace: chat.Pace{Every: 3500 * time.Millisecond, Burst: 3},
		// Telegram's limit of 30 a second applies to broadcasts, not to answers. Keeping to it would let
		// only 30 people play at once. This pace only stops a bug from flooding Telegram.
		OverallPace: chat.Pace{Every: time.Millisecond, Burst: 200},
	}
}

// Connections reports whether updates can arrive.
func (a *Adapter) Connections() []chat.Connection {
	name := "polling"
	if a.webhook != nil {
		name = "webhook"
	}
	return []chat.Connection{{Name: name, Up: a.up.Load()}}
}

// Run passes Telegram's updates to the core until ctx ends. It retries during outages, and
// returns an error only if Telegram refuses the token or the webhook's address.
func (a *Adapter) Run(ctx context.Context, core chat.Core) error {
	defer a.client.http.CloseIdleConnections()
	defer a.up.Store(false)

	err := a.retryForever("cannot reach Telegram").Do(ctx, a.identify)
	if err == nil {
		err = a.receive(ctx, core)
	}
	if ctx.Err() != nil {
		return nil
	}
	return explain(err)
}

func (a *Adapter) receive(ctx context.Context, core chat.Core) error {
	s := newSession(a, core)
	defer s.workers.Stop(0)
	s.workers.Go(func(ctx context.Context) { a.setProfile(ctx, core) })
	if a.webhook != nil {
		return s.keepWebhook(ctx)
	}
	return s.pollWhileLeading(ctx)
}

// Check verifies the token. It returns the bot's name, and the links that open a
// private chat with the bot and add it to a group.
func (a *Adapter) Check(ctx context.Context) (name string, inviteLinks []string, err error) {
	defer a.client.http.CloseIdleConnections()
	if err := a.identify(ctx); err != nil {
		return "", nil, explain(err)
	}
	username := a.me.Load().Username
	return "@" + username, []string{profileLink(username), profileLink(username) + "?startgroup"}, nil
}

// PrivateLink returns a deep link that arrives as "/start payload", or "" until the bot's name is known.
func (a *Adapter) PrivateLink(payload string) string {
	me := a.me.Load()
	if me == nil {
		return ""
	}
	return profileLink(me.Username) + "?start=" + payload
}

// OpenPrivate returns the id of a user's private chat, which is the user's id. Telegram refuses writes to it until the user has started the bot.
func (*Adapter) OpenPrivate(_ context.Context, user chat.UserID) (string, error) {
	return string(user), nil
}

func profileLink(username string) string { return "https://t.me/" + username }

// An identity is the result of getMe. Trap: the library's User has no field for the Mini App.
type identity struct {
	ID         int64  `json:"id"`
	Username   string `json:"username"`
	HasMainApp bool   `json:"has_main_web_app"`
}

func (a *Adapter) identify(ctx context.Context) error {
	var me identity
	if err := a.client.call(ctx, "getMe", nil, &me); err != nil {
		return fmt.Errorf("getMe: %w", err)
	}
	if me.Username == "" {
		return errors.New("getMe: the reply names no bot")
	}
	a.me.Store(&me)
	return nil
}

// longestPause caps the pause between retries. It is short because players' presses wait at Telegram meanwhile.
const longestPause = 15 * time.Second

// retryForever repeats a call until it succeeds, Telegram refuses it for good, or its context ends. It logs each failure.
func (a *Adapter) retryForever(warning string) backoff.Retry {
	return backoff.Retry{MaxPause: longestPause, Final: isFinal, Pausing: func(err error, pause time.Duration) {
		a.log.Warn(warning, "error", err, "retry_in", pause)
	}}
}
