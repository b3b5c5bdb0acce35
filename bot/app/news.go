package app

import (
	"sync"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// news holds the newest change that a session has yet to look at, so that a burst costs it one state.
type news struct {
	signal chan struct{}

	mu     sync.Mutex
	game   store.GameID
	newest ledger.Change
}

// follow drops the changes of any other game, also those that are still to come.
func (n *news) follow(id store.GameID) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.game, n.newest = id, ledger.Change{}
}

func (n *news) put(c ledger.Change) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if c.Game == n.game && (c.Kind == ledger.GameReplaced || n.newest.Kind != ledger.GameReplaced && c.Version >= n.newest.Version) {
		n.newest = c
		nudge(n.signal)
	}
}

// take returns the zero Change if there is none.
func (n *news) take() (c ledger.Change) {
	n.mu.Lock()
	defer n.mu.Unlock()
	c, n.newest = n.newest, c
	return c
}

// nudge never blocks. The channel has room for one signal, which stands for any number.
func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
