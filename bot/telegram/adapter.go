// Package telegram connects the bot to Telegram's Bot API, by long polling or by a webhook.
//
// It uses telegram-bot-api wherever that library is right. The library knows the Bot API
// of 2021 and has traps that lose moves, so each way around it names the trap it avoids.
package telegram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	lru "github.com/hashicorp/golang-lru/v2"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

// Options are an [Adapter]'s settings.
type Options struct {
	// Token is the bot's token from BotFather.
	Token string
	// APIURL is the scheme and host of the Bot API. If it is empty, that is Telegram's own.
	APIURL string
	// WebhookURL is the public address at which Telegram reaches [Adapter.ServeHTTP].
	// If it is empty, the adapter polls.
	WebhookURL string
	// AppURL is the address of the swipe app's page. If it is empty, the app is off.
	AppURL string
	// Log may be nil.
	Log *slog.Logger
}

// An Adapter is Telegram, as a platform for the bot. Its methods are safe for concurrent use.
type Adapter struct {
	client  *client
	log     *slog.Logger
	webhook *webhook // nil when polling
	appURL  string

	admins         cache[int64, []int64] // by group
	unlistedAdmins cache[tgbotapi.ChatConfigWithUser, bool]
	discussions    cache[int64, bool] // by group
	// plainThreads are those that the bot has lately replied in, and knows not to be comments.
	plainThreads *lru.Cache[thread, struct{}]

	me atomic.Pointer[identity] // nil until Telegram has told it
	up atomic.Bool
}

var _ interface {
	chat.Platform
	chat.ModeratorLookup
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
		admins:         newCache[int64, []int64](moderatorsLast),
		unlistedAdmins: newCache[tgbotapi.ChatConfigWithUser, bool](moderatorsLast),
		discussions:    newCache[int64, bool](discussionsLast),
	}
	if a.plainThreads, err = lru.New[thread, struct{}](4 * cacheSize); err != nil {
		return nil, err
	}
	if o.WebhookURL != "" {
		if a.webhook, err = newWebhook(o.WebhookURL, client.token); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// Traits describes Telegram to the bot.
func (*Adapter) Traits() chat.Traits {
	return chat.Traits{
		Name:          "telegram",
		CommandPrefix: "/",
		PicturesStay:  true,
		// About one a second, with short bursts. The 16th write comes 11 s after the first.
		PrivatePace: chat.Pace{Every: time.Second, Burst: 5},
		// Twenty a minute. The 21st write comes 63 s after the first, which leaves room for jitter.
		GroupPace: chat.Pace{Every: 3500 * time.Millisecond, Burst: 3},
		// The well-known 30 a second is a limit on broadcasts, not on answers to players, and
		// would let only 30 people play at once. This is just a ceiling against a runaway.
		OverallPace: chat.Pace{Every: time.Millisecond, Burst: 200},
	}
}

// Links reports whether updates can arrive.
func (a *Adapter) Links() []chat.Link {
	name := "polling"
	if a.webhook != nil {
		name = "webhook"
	}
	return []chat.Link{{Name: name, Up: a.up.Load()}}
}

// Run passes Telegram's updates to the core until ctx ends. It rides out outages, and
// returns an error only if Telegram refuses the token or the webhook's address.
func (a *Adapter) Run(ctx context.Context, core chat.Core) error {
	defer a.client.closeIdle()
	defer a.up.Store(false)

	err := a.persistently("cannot reach Telegram").Do(ctx, a.identify)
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
	s.workers.Go(func(ctx context.Context) { a.registerCommands(ctx, s.commands) })
	s.workers.Go(func(ctx context.Context) { a.describe(ctx, core) })
	if a.webhook != nil {
		return s.keepWebhook(ctx)
	}
	return s.pollWhileLeading(ctx)
}

// Check verifies the token. It returns the bot's name, and the links that open a
// private chat with the bot and add it to a group.
func (a *Adapter) Check(ctx context.Context) (name string, inviteLinks []string, err error) {
	defer a.client.closeIdle()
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

// OpenPrivate returns the id of a user's private chat, which is their own. A write to it is refused until they have opened it.
func (*Adapter) OpenPrivate(_ context.Context, user chat.UserID) (string, error) {
	return string(user), nil
}

func profileLink(username string) string { return "https://t.me/" + username }

// An identity is what Telegram tells the bot of itself. Trap: the library's User knows no Mini Apps.
type identity struct {
	Username   string `json:"username"`
	HasMainApp bool   `json:"has_main_web_app"`
}

func (a *Adapter) identify(ctx context.Context) error {
	var me identity
	if err := a.client.call(ctx, "getMe", nil, nil, &me); err != nil {
		return fmt.Errorf("getMe: %w", err)
	}
	if me.Username == "" {
		return errors.New("getMe: the reply names no bot")
	}
	a.me.Store(&me)
	return nil
}

// longestPause is short, since presses wait at Telegram while the bot does.
const longestPause = 15 * time.Second

// persistently repeats a call until it works, Telegram refuses it for good, or its context ends.
func (a *Adapter) persistently(warning string) backoff.Retry {
	return backoff.Retry{MaxPause: longestPause, Final: isFinal, Pausing: func(err error, pause time.Duration) {
		a.log.Warn(warning, "error", err, "retry_in", pause)
	}}
}
