// Package web serves the local chat page, on which anyone can try the bot without a token.
//
// It is a small chat service: a few players, a private chat for each, and one group. Like
// any adapter it shows the bot's messages and reports what players do, and it knows nothing
// of the game. Messages live in memory and end with the process. Games are in the store.
//
// There are no accounts. Whoever can reach the page can be any of its players.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/workers"
)

// Options configure an [Adapter].
type Options struct {
	// Listener is where the page is served. [Adapter.Run] closes it.
	Listener net.Listener
	// App, if set, is the app's handler. The page serves it, and boards get a button that opens it.
	App http.Handler
	// Log may be nil.
	Log *slog.Logger
}

// An Adapter implements [chat.Platform] for the local page.
type Adapter struct {
	listener net.Listener
	app      http.Handler
	log      *slog.Logger
	site     *site
	ids      *idSource
	rooms    map[string]*room // by chat id; never changed after New
	serving  atomic.Bool
}

var (
	_ chat.Platform      = (*Adapter)(nil)
	_ chat.PrivateOpener = (*Adapter)(nil)
)

// New returns an adapter whose chats are empty.
func New(o Options) (*Adapter, error) {
	if o.Listener == nil {
		return nil, errors.New("the local page needs a listener")
	}
	site, err := loadSite()
	if err != nil {
		return nil, fmt.Errorf("loading the local page: %w", err)
	}
	a := &Adapter{listener: o.Listener, app: o.App, log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), site: site, ids: newIDSource()}
	languages := new(sync.Map)
	a.rooms = map[string]*room{groupID: newRoom("", languages)}
	for _, p := range players() {
		a.rooms[p.privateChat().ID] = newRoom(p, languages)
	}
	return a, nil
}

// Traits describes the page, which has no rate limits and swaps pictures cleanly.
func (a *Adapter) Traits() chat.Traits {
	return chat.Traits{Name: "web", CommandPrefix: commandPrefix}
}

// Connections reports whether the page is being served.
func (a *Adapter) Connections() []chat.Connection {
	return []chat.Connection{{Name: "page", Up: a.serving.Load()}}
}

// Run serves the page until ctx ends.
func (a *Adapter) Run(ctx context.Context, core chat.Core) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sockets := &sockets{adapter: a, core: core, slots: semaphore.NewWeighted(maxTabs), workers: workers.New(a.log)}
	server := &http.Server{
		Handler:           guard(a.site.routes(sockets, a.app)),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       10 * time.Second,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10, // The browser also sends the cookies of every other program on localhost.
		ErrorLog:          slog.NewLogLogger(a.log.Handler(), slog.LevelDebug),
	}
	// No graceful shutdown is needed: a request is either for a small file, or for a socket, which is closed below.
	context.AfterFunc(ctx, func() { _ = server.Close() })

	a.serving.Store(true)
	err := server.Serve(a.listener)
	a.serving.Store(false)
	sockets.workers.Stop(0) // This disconnects every tab, and waits until they are gone.
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return fmt.Errorf("serving the local page: %w", err)
}

// Send posts a message for everyone in a chat.
func (a *Adapter) Send(_ context.Context, to chat.Place, v chat.View) (chat.MessageID, error) {
	r, err := a.room(to)
	if err != nil {
		return "", err
	}
	m := message{ID: chat.MessageID(a.ids.next()), content: contentOf(v)}
	r.post(m)
	return m.ID, nil
}

// Edit replaces all of a message. A message from before a restart gives [chat.ErrGone].
func (a *Adapter) Edit(_ context.Context, in chat.Place, id chat.MessageID, v chat.View) error {
	r, err := a.room(in)
	if err != nil {
		return err
	}
	return r.replace(id, contentOf(v))
}

// Retire deletes a message.
func (a *Adapter) Retire(_ context.Context, in chat.Place, id chat.MessageID) error {
	r, err := a.room(in)
	if err != nil {
		return err
	}
	return r.remove(id)
}

// OpenPrivate returns the id of a player's private chat.
func (a *Adapter) OpenPrivate(_ context.Context, user chat.UserID) (string, error) {
	if p := player(user); p.exists() {
		return p.privateChat().ID, nil
	}
	return "", fmt.Errorf("%w: the page has no player %q", chat.ErrRefused, user)
}

func (a *Adapter) room(p chat.Place) (*room, error) {
	r, ok := a.rooms[p.Chat]
	if !ok {
		return nil, fmt.Errorf("%w: the page has no chat %q", chat.ErrRefused, p.Chat)
	}
	return r, nil
}
