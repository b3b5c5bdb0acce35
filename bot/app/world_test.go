package app_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"chat2048/bot"
	"chat2048/bot/app"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type person = conversation.Person

var (
	ann = person{ID: 1, Name: "Ann", Moderator: true}
	bo  = person{ID: 2, Name: "Bo"}
	// cy is in no group.
	cy = person{ID: 3, Name: "Cy"}
)

const (
	group   = conversation.Group
	private = conversation.Private
	// proofPrefix is followed by an id and a name.
	proofPrefix = "secret-proof "
)

// A host is a chat platform in memory whose buttons link to the app.
type host struct {
	*chattest.Platform
}

func (host) HostsApp() bool { return true }

func (host) AppSetup(context.Context) chat.AppSetup {
	return chat.AppSetup{ClientID: "7", Origin: "https://proxy.example", Framers: []string{"https://client.example"}, FrameParameter: "frame"}
}

func (host) Prove(_ context.Context, proof string) (chat.Visit, error) {
	rest, ok := strings.CutPrefix(proof, proofPrefix)
	if !ok {
		return chat.Visit{}, chat.ErrUnproven
	}
	id, name, _ := strings.Cut(rest, " ")
	n, err := strconv.Atoi(id)
	who := person{ID: n, Name: name}
	return chat.Visit{User: chattest.User(who), Chat: chat.Chat{ID: chattest.ChatID(who, private), Private: true}}, err
}

func (host) AppButton(link string, _ bool) (chat.Button, bool) { return chat.Button{URL: link}, true }

func (host) Membership(_ context.Context, _ chat.Chat, user chat.UserID) (chat.Membership, error) {
	if user == chattest.User(cy).ID {
		return chat.MembershipOut, nil
	}
	return chat.MembershipIn, nil
}

// A world is one process with the bot and the app.
type world struct {
	*testing.T
	host host
	// platform is the host as the bot sees it.
	platform chat.Platform
	where    store.Options
	log      logBook
	games    *games.Service
	server   *app.Server
	dialer   *websocket.Dialer
	stop     func()
}

type logBook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBook) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

// inWorld runs a test on a fake clock.
func inWorld(t *testing.T, test func(*world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, store.Options{Path: filepath.Join(t.TempDir(), "games.db")})
		synctest.Wait()
		test(w)
	})
}

func newWorld(t *testing.T, where store.Options) *world {
	h := host{chattest.New(false)}
	return newWorldOn(t, where, h, h)
}

func newWorldOn(t *testing.T, where store.Options, h host, platform chat.Platform) *world {
	w := &world{T: t, host: h, platform: platform, where: where}
	t.Cleanup(func() {
		if log := w.log.text.String(); strings.Contains(log, strings.TrimSpace(proofPrefix)) || t.Failed() {
			t.Errorf("the log, which must hold no proof:\n%s", log)
		}
	})
	w.start()
	return w
}

func (w *world) start() {
	log := slog.New(slog.NewTextHandler(&w.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	s, err := store.Open(w.Context(), w.where)
	must(w, err)
	b, err := bot.New(bot.Options{Store: s, Log: log, Style: "text", Pacing: true, Sources: ledger.Seeded(1)})
	must(w, err)
	b.Add(w.platform)
	w.games = b.ForApp().Games
	w.server, err = app.New(b.ForApp(), app.Options{URL: "https://play.example/2048/", Log: log})
	must(w, err)

	listener := &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
	w.dialer = &websocket.Dialer{NetDial: listener.dial}
	web := &http.Server{Handler: w.server}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = web.Serve(listener) })
	running.Go(func() { w.server.Run(ctx) })
	running.Go(func() { _ = b.Run(ctx) })
	w.stop = sync.OnceFunc(func() {
		cancel()
		_ = web.Close()
		running.Wait()
		must(w, s.Close())
	})
	w.Cleanup(w.stop)
}

// pipes is a listener without a network, and so without a buffer either.
type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l *pipes) dial(string, string) (net.Conn, error) {
	near, far := net.Pipe()
	l.conns <- far
	return near, nil
}

func (l *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, errors.New("closed")
	}
}

func (l *pipes) Close() error   { close(l.closed); return nil }
func (l *pipes) Addr() net.Addr { return &net.TCPAddr{} }

const socketAddress = "ws://play.example/socket"

// pass lets fake time go by, and everything settle.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// say types a command, and returns the newest message there once all is quiet.
func (w *world) say(who person, in conversation.Room, command string) conversation.Message {
	name, args, _ := strings.Cut(command, " ")
	w.host.Type(who, in, conversation.Command{Name: name, Options: []conversation.Option{{Value: args}}})
	return w.newest(who, in)
}

func (w *world) newest(who person, in conversation.Room) conversation.Message {
	pass(20 * time.Second)
	all := w.host.Messages(who, in)
	return all[len(all)-1]
}

func (w *world) button(m conversation.Message, label string) conversation.Button {
	w.Helper()
	i := slices.IndexFunc(m.Buttons, func(b conversation.Button) bool { return strings.Contains(b.Label, label) })
	if i < 0 {
		w.Fatalf("no button %q on %+v", label, m)
	}
	return m.Buttons[i]
}

func helloOf(who person, link string) app.Hello {
	return app.Hello{Platform: "stage", Proof: proofPrefix + strconv.Itoa(who.ID) + " " + who.Name, Link: link}
}

func (w *world) connect(hello app.Hello) *client {
	w.Helper()
	return connect(w, dial(w, w.dialer, socketAddress), hello)
}

// open follows a board's Swipe button.
func (w *world) open(who person, board conversation.Message) *client {
	w.Helper()
	return w.connect(helloOf(who, w.button(board, "Swipe").URL))
}

func (w *world) changeGroup(change func(*store.Chat)) {
	must(w, w.games.Update(w.Context(), func(tx *ledger.Tx) {
		c := tx.Chat("stage:" + chattest.GroupID)
		change(c)
		tx.SaveChat(c)
	}))
}

func (w *world) expect(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is not in %q", part, text)
		}
	}
}

func (w *world) changePlayer(id store.PlayerID, change func(*store.Player)) {
	must(w, w.games.Update(w.Context(), func(tx *ledger.Tx) {
		p := tx.Player(id)
		change(p)
		tx.SavePlayer(p)
	}))
}
