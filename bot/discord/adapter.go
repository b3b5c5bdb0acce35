// Package discord connects the bot to Discord.
//
// Events arrive over the gateway, or over HTTP at the [Adapter]'s handler. Either way an
// interaction is answered through Discord's REST API.
package discord

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"chat2048/bot/discord/internal/gateway"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

// Options configure an [Adapter].
type Options struct {
	// Token is the bot's token, with or without the prefix "Bot ".
	Token string
	// APIURL is the scheme and host of the API. Empty means Discord itself.
	APIURL string
	// Controls is "buttons", "reactions" or "both". Empty means buttons.
	Controls string
	// Webhook takes interactions through [Adapter.ServeHTTP], and opens no gateway.
	// It needs PublicKey, and rules out reactions.
	Webhook bool
	// PublicKey is the application's public key, in hexadecimal.
	PublicKey string
	// AppURL is the address of the swipe app's page, and ClientSecret signs players in to it. The Activity needs both.
	AppURL, ClientSecret string
	// Log may be nil.
	Log *slog.Logger
}

// An Adapter is Discord, as the bot sees it.
type Adapter struct {
	log       *slog.Logger
	controls  chat.Controls
	publicKey ed25519.PublicKey // nil unless events come over HTTP

	rest      *rest
	gateway   gateway.Client
	reactions *reactions
	tiles     tileEmoji
	servers   servers
	activity  *activity

	session atomic.Pointer[session] // nil unless Run is running
	// introduced says that Discord has accepted the token in this run.
	introduced atomic.Bool
	// standingBy is since when the adapter has waited for the gateway to be its duty, or nil.
	standingBy atomic.Pointer[time.Time]
}

var _ interface {
	chat.Platform
	chat.PrivateOpener
} = (*Adapter)(nil)

// New checks the options. It uses no network.
func New(o Options) (*Adapter, error) {
	token := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(o.Token), "Bot "))
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("discord.token is not a bot token: copy it from the Bot page of the developer portal")
	}
	api := cmp.Or(o.APIURL, discordgo.EndpointDiscord)
	if !transport.IsWebAddress(api) {
		return nil, errors.New("discord.api_url must be a scheme and a host, such as https://discord.com")
	}

	a := &Adapter{
		log:      cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
		controls: cmp.Or(chat.Controls(o.Controls), chat.Buttons),
		activity: newActivity(o.AppURL, o.ClientSecret),
	}
	if a.controls != chat.Buttons && a.controls != chat.Reactions && a.controls != chat.Both {
		return nil, fmt.Errorf("discord.controls is %q: want buttons, reactions or both", o.Controls)
	}
	if o.Webhook {
		if a.controls != chat.Buttons {
			return nil, fmt.Errorf("discord.controls is %q, but reactions need the gateway, which is not used when events come over HTTP: "+
				"set discord.controls to buttons, or remove discord.public_key", a.controls)
		}
		a.controls = ""
		var err error
		if a.publicKey, err = hex.DecodeString(strings.TrimSpace(o.PublicKey)); err != nil || len(a.publicKey) != ed25519.PublicKeySize {
			return nil, errors.New("discord.public_key must be the 64 hexadecimal digits on the General Information page of the developer portal")
		}
	}
	a.rest = newREST(api, token, a.log)
	a.reactions = newReactions(a.rest, &a.session, a.log)
	return a, nil
}

// Traits describes Discord to the bot.
func (a *Adapter) Traits() chat.Traits {
	// Discord allows 5 writes in any 5 s to a channel, and 50 requests in any second, of which
	// reactions get 15. The paces keep to that even if requests are delayed by up to 150 ms.
	channel := chat.Pace{Every: 1050 * time.Millisecond, Burst: 1}
	return chat.Traits{
		Name:            "discord",
		CommandPrefix:   "/" + rootCommand + " ",
		PicturesFlicker: true,
		Controls:        a.controls,
		PrivatePace:     channel,
		GroupPace:       channel,
		OverallPace:     chat.Pace{Every: 35 * time.Millisecond, Burst: 2},
	}
}

// Run registers the commands and passes events to the core until ctx ends. It returns an
// error only if Discord refuses the token or the gateway connection for good.
func (a *Adapter) Run(ctx context.Context, core chat.Core) error {
	running, fail := context.WithCancelCause(ctx)
	s := newSession(core, a.log)
	a.session.Store(s)
	s.workers.Go(func(ctx context.Context) {
		select {
		case <-a.rest.tokenRefused:
			fail(errTokenRefused)
		case <-ctx.Done():
		}
	})
	fail(a.serve(running, s))
	a.introduced.Store(false)
	a.session.Store(nil)
	s.workers.Stop(0)
	a.rest.http.CloseIdleConnections()
	select {
	case <-ctx.Done():
		return nil
	default:
		return context.Cause(running)
	}
}

func (a *Adapter) serve(ctx context.Context, s *session) error {
	var app application
	err := a.persistently("reach Discord").Do(ctx, func(ctx context.Context) (err error) {
		app, err = a.introduce(ctx)
		return err
	})
	if err != nil {
		return fmt.Errorf("connect to Discord: %w", err)
	}
	a.introduced.Store(true)
	if err := a.checkEndpoint(app); err != nil {
		a.log.Warn("Discord will not deliver interactions", "err", err)
	}
	a.reactions.introduce(app.Bot.ID)
	a.servers.introduce(app.Bot.ID)
	a.activity.introduce(app.ID)
	s.workers.Go(func(ctx context.Context) { a.register(ctx, app, s.core.Commands()) })
	s.workers.Go(func(ctx context.Context) { a.provideTiles(ctx, s.core, app.ID) })

	if a.publicKey != nil {
		<-ctx.Done()
		return nil
	}
	// All shards are one duty. Processes that shared them out might have been advised different
	// numbers of shards, and would then get some servers' reactions twice.
	a.standingBy.Store(new(time.Now()))
	defer a.standingBy.Store(nil)
	return s.core.Lead(ctx, "gateway", func(duty context.Context) error {
		a.standingBy.Store(nil)
		defer func() { a.standingBy.Store(new(time.Now())) }()
		a.reactions.forgetChannels()
		return a.gateway.Run(duty, a.gatewayConfig(ctx, s))
	})
}

func (a *Adapter) gatewayConfig(running context.Context, s *session) gateway.Config {
	return gateway.Config{
		Token:     a.rest.token,
		UserAgent: userAgent,
		// Reactions are asked for whatever the operator's default, since a chat may choose them.
		Intents:        discordgo.IntentGuilds | discordgo.IntentGuildMessageReactions | discordgo.IntentDirectMessageReactions,
		Dialer:         &websocket.Dialer{Proxy: a.rest.http.Proxy, NetDialContext: a.rest.http.DialContext, ReadBufferSize: 16 << 10},
		Log:            a.log,
		Turn:           s.core.Turn,
		Handle:         func(d gateway.Dispatch) { s.workers.Shield(func() { a.dispatch(s.core, d) }) },
		NewInteraction: func() any { return new(incoming) },
		Stopping:       func() bool { return running.Err() != nil },
		Retry:          a.persistently("find Discord's gateway"),
		Locate: func(ctx context.Context) (*discordgo.GatewayBotResponse, error) {
			found, err := a.rest.library.GatewayBot(discordgo.WithContext(ctx))
			if err == nil && found == nil {
				err = errUnreadableAnswer
			}
			return found, transport.WithoutURL(err)
		},
	}
}

// Links reports on each shard, or on the interactions endpoint, and on the API while Discord bans this address.
func (a *Adapter) Links() []chat.Link { return append(a.eventLinks(), a.rest.ban.links()...) }

func (a *Adapter) eventLinks() []chat.Link {
	if a.publicKey != nil {
		return []chat.Link{{Name: "endpoint", Up: a.introduced.Load()}}
	}
	if shards := a.gateway.Links(); shards != nil {
		return shards
	}
	// A duty that is not granted promptly is another process's.
	since := a.standingBy.Load()
	return []chat.Link{{Name: "gateway", Up: since != nil && time.Since(*since) > time.Second}}
}
