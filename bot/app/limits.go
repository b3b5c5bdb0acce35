package app

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"chat2048/bot/internal/swipe"
	"chat2048/store"
)

// The longest messages that a page may send, in bytes.
const (
	maxHello = 8 << 10
	maxInput = 256
)

type limits struct {
	sockets, socketsEach int
	// silent limits the open sockets that have not sent their hello yet. They do not count toward the limits above.
	silent int
	// signIn is the timeout for the page's hello, and then again for verifying the hello with the platform.
	signIn time.Duration
	// write is the timeout for sending one message to a page.
	write time.Duration
	// beat is the time between heartbeats. A page that misses three counts as gone.
	beat time.Duration
}

// defaultLimits keeps the sockets below the 2,048 connections that the program accepts on one address, so that some
// connections remain for loading the page's files.
func defaultLimits() limits {
	return limits{sockets: 1800, socketsEach: 5, silent: 150, signIn: 10 * time.Second, write: 5 * time.Second, beat: 15 * time.Second}
}

// errCrowdedOut ends a player's oldest socket when they open one too many.
var errCrowdedOut = errors.New("the player has too many sockets")

// sockets tracks the sockets that are open in this process.
type sockets struct {
	mu       sync.Mutex
	open     int
	silent   []*websocket.Conn           // oldest first
	byPlayer map[store.PlayerID][]*claim // oldest first
}

// A claim is one signed-in socket of a player's.
type claim struct {
	page     string
	end      context.CancelCauseFunc
	launched chan<- struct{}
}

// await counts a socket as silent until heard is called. Beyond the limit it closes the oldest such socket, and does not
// refuse the newest: a page says hello within a round trip, so sockets that stay silent cannot keep a real page out.
func (s *sockets) await(conn *websocket.Conn, limit int) (heard func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.silent) >= limit {
		_ = s.silent[0].Close()
		s.silent = slices.Delete(s.silent, 0, 1)
	}
	s.silent = append(s.silent, conn)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.silent = slices.DeleteFunc(s.silent, func(other *websocket.Conn) bool { return other == conn })
	}
}

func (s *sockets) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open
}

// enter counts one more open socket, or reports false if the limit is reached. After true, the caller must call leave.
func (s *sockets) enter(limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open >= limit {
		return false
	}
	s.open++
	return true
}

func (s *sockets) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open--
}

// claim registers a player's newest socket. It ends the same page's earlier socket, which may not have noticed that its
// connection is lost. Otherwise, if the player is at the limit, it ends their oldest socket.
func (s *sockets) claim(player store.PlayerID, c *claim, limit int) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byPlayer == nil {
		s.byPlayer = map[store.PlayerID][]*claim{}
	}
	held := s.byPlayer[player]
	if i := slices.IndexFunc(held, func(old *claim) bool { return old.page == c.page }); i >= 0 {
		held[i].end(nil)
		held = slices.Delete(held, i, i+1)
	} else if len(held) >= limit {
		held[0].end(errCrowdedOut)
		held = slices.Delete(held, 0, 1)
	}
	s.byPlayer[player] = append(held, c)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.byPlayer[player] = slices.DeleteFunc(s.byPlayer[player], func(other *claim) bool { return other == c })
		if len(s.byPlayer[player]) == 0 {
			delete(s.byPlayer, player)
		}
	}
}

// signOut ends all of a player's sockets.
func (s *sockets) signOut(player store.PlayerID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.byPlayer[player] {
		c.end(swipe.ErrSignedOut)
	}
}

// launch signals a press of Swipe to the player's sockets, or to every player's sockets if player is empty.
func (s *sockets) launch(player store.PlayerID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	claims := s.byPlayer[player]
	if player == "" {
		claims = slices.Concat(slices.Collect(maps.Values(s.byPlayer))...)
	}
	for _, c := range claims {
		nudge(c.launched)
	}
}
