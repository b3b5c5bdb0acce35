package web

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/language"

	"chat2048/bot/internal/chat"
)

const (
	maxTabs       = 64
	maxInputBytes = 8 << 10
	writeTimeout  = 30 * time.Second
)

// An update is what the page receives. It has one of its fields.
type update struct {
	Commands []suggestion `json:"commands,omitempty"`
	History  *history     `json:"history,omitempty"`
	Notice   string       `json:"notice,omitempty"`
}

// sockets serves one WebSocket to each tab. A single connection keeps a player's
// presses in order however fast they come, which separate requests would not.
type sockets struct {
	adapter *Adapter
	core    chat.Core
	places  *semaphore.Weighted // one is held for each open tab
}

func newSockets(a *Adapter, core chat.Core) *sockets {
	return &sockets{adapter: a, core: core, places: semaphore.NewWeighted(maxTabs)}
}

// wait returns once every tab has gone, and lets no more in.
func (s *sockets) wait() {
	_ = s.places.Acquire(context.Background(), maxTabs) // It fails only when its context ends.
}

func (s *sockets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	t, ok := s.tabFor(r)
	if !ok {
		http.Error(w, "There is no such player or chat.", http.StatusNotFound)
		return
	}
	if !s.places.TryAcquire(1) {
		http.Error(w, "The page is open in too many tabs.", http.StatusServiceUnavailable)
		return
	}
	defer s.places.Release(1)
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered.
	}

	// Whichever side ends first closes the connection, which ends the other.
	ctx, hangUp := context.WithCancel(r.Context())
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	var writer sync.WaitGroup
	writer.Go(func() {
		defer hangUp()
		err := writeUpdates(ctx, conn, t)
		s.adapter.log.Debug("stopped writing to a tab", "error", err)
	})
	t.open()
	err = readInputs(conn, t)
	s.adapter.log.Debug("stopped reading from a tab", "error", err)
	hangUp()
	writer.Wait()
}

func (s *sockets) tabFor(r *http.Request) (*tab, bool) {
	query := r.URL.Query()
	p := player(query.Get("player"))
	c, ok := p.chatNamed(query.Get("chat"))
	if !ok || !p.exists() {
		return nil, false
	}
	t := &tab{
		core:    s.core,
		ids:     s.adapter.ids,
		room:    s.adapter.rooms[c.ID],
		player:  p,
		chat:    c,
		notices: make(chan string, maxNotices),
	}
	// The page names its locale itself, as not every browser sends Accept-Language with a WebSocket.
	if tag, err := language.Parse(query.Get("locale")); err == nil {
		t.locale = tag.String()
	}
	t.words = s.adapter.site.catalog.pick(t.locale)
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
			t.notify(t.words.Unreadable)
			continue
		}
		t.receive(in)
	}
}

func writeUpdates(ctx context.Context, conn *websocket.Conn, t *tab) error {
	write := func(u update) error {
		if err := conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
			return err
		}
		return conn.WriteJSON(u)
	}
	if err := write(update{Commands: suggest(t.core.Commands(), t.player, t.words.Language)}); err != nil {
		return err
	}
	seen := t.room.since(0, t.player)
	err := write(update{History: &seen})
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case notice := <-t.notices:
			err = write(update{Notice: notice})
		case <-seen.outdated:
			seen = t.room.since(seen.revision, t.player)
			err = write(update{History: &seen})
		}
	}
	return err
}
