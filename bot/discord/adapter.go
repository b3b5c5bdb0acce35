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
	"net/http"
	"strings"
	"sync"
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
	// Webhook makes the adapter receive interactions through [Adapter.ServeHTTP] and open no gateway.
	// It needs PublicKey. Reactions do not work with it, because only the gateway delivers them.
	Webhook bool
	// PublicKey is the application's public key, in hexadecimal.
	PublicKey string
	// AppURL is the address of the app's page. ClientSecret is the OAuth2 secret that signs players in when the app runs
	// as an Activity.
	AppURL, ClientSecret string
	// ActivityIn lists the ids of the servers in which an unverified application's Activity can run. It may hold
	// [AllServers].
	ActivityIn []string
	// Log may be nil.
	Log *slog.Logger
}

// An Adapter implements [chat.Platform] for Discord.
type Adapter struct {
	log       *slog.Logger
	controls  chat.Controls
	publicKey ed25519.PublicKey // nil unless events come over HTTP

	rest      *rest
	gateway   gateway.Client
	reactions *reactions
	tiles     atomic.Pointer[emojiSet] // nil until the emoji have been listed
	activity  *activity
	// expectedServers holds the ids of the servers that the bot is already in, and for which a
	// GUILD_CREATE event is still to come: at the start of a gateway session, or after an outage.
	expectedServers sync.Map

	session atomic.Pointer[session] // nil unless Run is running
	// identified is true once Discord has accepted the token in this run.
	identified atomic.Bool
	// standbySince is when this process began to wait for the gateway duty, or nil if it is not waiting.
	standbySince atomic.Pointer[time.Time]
}

var _ interface {
	chat.Platform
	chat.PrivateOpener
	chat.MemberLookup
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
		activity: newActivity(o),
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
		key, err := hex.DecodeString(strings.TrimSpace(o.PublicKey))
		if err != nil || len(key) != ed25519.PublicKeySize {
			return nil, errors.New("discord.public_key must be the 64 hexadecimal digits on the General Information page of the developer portal")
		}
		a.publicKey = key
	}
	a.rest = newREST(api, token, a.log)
	a.reactions = newReactions(a.rest, &a.session, a.log)
	return a, nil
}

// Traits describes Discord to the bot.
func (a *Adapter) Traits() chat.Traits {
	// Discord allows 5 writes to a channel in any 5 s, and 50 requests in any second, of which 15 are
	// left for reactions. These paces stay within the limits even if a request is delayed by 150 ms.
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
	defer context.AfterFunc(a.rest.tokenValid, func() { fail(errTokenRefused) })()
	fail(a.serve(running, s))
	a.identified.Store(false)
	a.session.Store(nil)
	s.workers.Stop(0)
	a.rest.http.CloseIdleConnections()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(running)
}

func (a *Adapter) serve(ctx context.Context, s *session) error {
	var app application
	err := a.retryForever("reach Discord").Do(ctx, func(ctx context.Context) (err error) {
		app, err = a.fetchApplication(ctx)
		return err
	})
	if err != nil {
		return fmt.Errorf("connect to Discord: %w", err)
	}
	a.identified.Store(true)
	if err := a.checkEndpoint(app); err != nil {
		a.log.Warn("Discord will not deliver interactions", "err", err)
	}
	a.reactions.botID = chat.UserID(app.Bot.ID)
	a.activity.setApplication(app)
	for _, reason := range a.activity.lacks(app) {
		a.log.Warn("Swipe gives a link to the browser, and does not launch the Activity", "reason", reason)
	}
	s.workers.Go(func(ctx context.Context) { a.register(ctx, app, s.core.Commands()) })
	s.workers.Go(func(ctx context.Context) { a.provideTiles(ctx, s.core, app.ID) })

	if a.publicKey != nil {
		<-ctx.Done()
		return nil
	}
	// One process runs all the shards. If processes divided them, Discord might recommend a different
	// number of shards to each, and some servers' reactions would then arrive twice.
	a.standbySince.Store(new(time.Now()))
	defer a.standbySince.Store(nil)
	return s.core.Lead(ctx, "gateway", func(duty context.Context) error {
		a.standbySince.Store(nil)
		defer func() { a.standbySince.Store(new(time.Now())) }()
		a.reactions.channels.Purge() // Permissions may have changed while another process had the gateway.
		return a.gateway.Run(duty, a.gatewayConfig(ctx, s))
	})
}

func (a *Adapter) gatewayConfig(running context.Context, s *session) gateway.Config {
	return gateway.Config{
		Token: a.rest.token,
		// Always ask for reactions: a chat can choose them even if the operator's default is buttons.
		Intents: discordgo.IntentGuilds | discordgo.IntentGuildMessageReactions | discordgo.IntentDirectMessageReactions,
		Dial: func(ctx context.Context, url string) (*websocket.Conn, error) {
			return a.rest.http.DialWebSocket(ctx, url, http.Header{"User-Agent": {userAgent}})
		},
		Log:            a.log,
		AwaitPace:      s.core.AwaitPace,
		Handle:         func(d gateway.Dispatch) { s.workers.Shield(func() { a.dispatch(s.core, d) }) },
		NewInteraction: func() any { return new(incoming) },
		Stopping:       func() bool { return running.Err() != nil },
		Retry:          a.retryForever("find Discord's gateway"),
		Locate: func(ctx context.Context) (discordgo.GatewayBotResponse, error) {
			return fetch(ctx, a.rest, route{}, func(s *discordgo.Session) (*discordgo.GatewayBotResponse, error) { return s.GatewayBot() })
		},
	}
}

// Connections reports the state of each shard, or of the interactions endpoint. During an IP ban it also reports the API as down.
func (a *Adapter) Connections() []chat.Connection {
	return append(a.eventConnections(), a.rest.ban.connections()...)
}

func (a *Adapter) eventConnections() []chat.Connection {
	if a.publicKey != nil {
		return []chat.Connection{{Name: "endpoint", Up: a.identified.Load()}}
	}
	if shards := a.gateway.Connections(); shards != nil {
		return shards
	}
	// If the duty was not granted within a second, another process holds the gateway, and the link counts as up.
	since := a.standbySince.Load()
	return []chat.Connection{{Name: "gateway", Up: since != nil && time.Since(*since) > time.Second}}
}
