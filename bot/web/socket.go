package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/language"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/workers"
)

const (
	maxTabs       = 64
	maxInputBytes = 8 << 10
	writeTimeout  = 30 * time.Second
	// beatInterval is how often a tab is told whether the bot is responding. If it is not, the page shows a banner.
	beatInterval = time.Second
)

// An update is one message to the page. It sets either exactly one of the first four fields, or the last three together.
type update struct {
	Alive   bool     `json:"alive,omitempty"`
	History *history `json:"history,omitempty"`
	Notice  string   `json:"notice,omitempty"`
	// Swipe is the app's path, which the tab then opens.
	Swipe string `json:"swipe,omitempty"`

	Words    *words       `json:"words,omitempty"`
	Commands []suggestion `json:"commands,omitempty"`
	// Language is the player's language, which the browser remembers. It is empty if Words merely follow the browser's language.
	Language string `json:"language,omitempty"`
}

// sockets serves one WebSocket to each tab. A single connection keeps a player's
// presses in order however fast they come, which separate requests would not.
type sockets struct {
	adapter *Adapter
	core    chat.Core
	slots   *semaphore.Weighted // one is held for each open tab
	workers *workers.Group
	backlog backlog
}

func (s *sockets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	t, ok := s.tabFor(r)
	if !ok {
		http.Error(w, "There is no such player or chat.", http.StatusNotFound)
		return
	}
	if !s.slots.TryAcquire(1) {
		http.Error(w, "The page is open in too many tabs.", http.StatusServiceUnavailable)
		return
	}
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		s.slots.Release(1)
		return // Upgrade has answered.
	}
	newcomer := r.URL.Query().Has("newcomer")
	if !s.workers.Go(func(ctx context.Context) { s.serve(ctx, conn, t, newcomer) }) {
		_ = conn.Close()
	}
}

// serve runs a tab's connection until either side closes it, and then frees its slot.
func (s *sockets) serve(ctx context.Context, conn *websocket.Conn, t *tab, newcomer bool) {
	defer s.slots.Release(1)
	// Whichever of the reader and the writer ends first closes the connection, which ends the other.
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	s.workers.Go(func(context.Context) {
		defer hangUp()
		err := writeUpdates(ctx, conn, t)
		s.adapter.log.Debug("stopped writing to a tab", "error", err)
	})
	t.open(newcomer)
	err := readInputs(conn, t)
	s.adapter.log.Debug("stopped reading from a tab", "error", err)
}

func (s *sockets) tabFor(r *http.Request) (*tab, bool) {
	query := r.URL.Query()
	p := player(query.Get("player"))
	c, ok := p.chatNamed(query.Get("chat"))
	if !ok || !p.exists() {
		return nil, false
	}
	t := &tab{
		core:     s.core,
		commands: s.core.Commands(),
		backlog:  &s.backlog,
		catalog:  s.adapter.site.catalog,
		ids:      s.adapter.ids,
		room:     s.adapter.rooms[c.ID],
		player:   p,
		chat:     c,
		notices:  make(chan string, maxNotices),
		launches: make(chan struct{}, 1),
	}
	// The page names its locale itself, as not every browser sends Accept-Language with a WebSocket.
	if tag, err := language.Parse(query.Get("locale")); err == nil {
		t.locale = tag.String()
	}
	if remembered := query.Get("language"); remembered != "" {
		t.remembered = t.catalog.pick(remembered).Language
	}
	return t, true
}

func readInputs(conn *websocket.Conn, t *tab) error {
	conn.SetReadLimit(maxInputBytes)
	for {
		_, data, err := conn.ReadMessage()
		if err != nil {
			return err
		}
		var in input
		if json.Unmarshal(data, &in) != nil {
			t.notify(t.words().Unreadable)
			continue
		}
		t.receive(in)
	}
}

func writeUpdates(ctx context.Context, conn *websocket.Conn, t *tab) error {
	beats := time.NewTicker(beatInterval)
	defer beats.Stop()
	seen, spoken := t.room.since(0, t.player), t.language()
	due := []update{{Alive: !t.backlog.stalled()}, languageUpdate(t), {History: &seen}}
	for {
		for _, u := range due {
			if err := errors.Join(conn.SetWriteDeadline(time.Now().Add(writeTimeout)), conn.WriteJSON(u)); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-beats.C:
			due = []update{{Alive: !t.backlog.stalled()}}
		case notice := <-t.notices:
			due = []update{{Notice: notice}}
		case <-t.launches:
			due = []update{{Swipe: appPath + "/"}}
		case <-seen.outdated:
			seen = t.room.since(seen.revision, t.player)
			due = []update{{History: &seen}}
		}
		if now := t.language(); now != spoken {
			spoken, due = now, append(due, languageUpdate(t))
		}
	}
}

func languageUpdate(t *tab) update {
	w := t.words()
	return update{Words: w, Commands: suggest(t.commands, t.player, w.Language), Language: t.language()}
}
