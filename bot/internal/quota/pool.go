package quota

import (
	"context"
	"errors"
	"sync"

	"chat2048/store"
)

// ErrBusy says that a pool cannot accept this player's work now.
var ErrBusy = errors.New("the pool is busy")

// A Pool runs expensive work on a limited number of workers. Each player can have only one piece of work in the pool.
type Pool struct {
	*Allowance
	workers    chan struct{}
	maxPlayers int

	mu      sync.Mutex
	players map[store.PlayerID]bool
}

// NewPool returns a pool with the given number of workers, which admits at most maxPlayers players at once. Each piece of
// work costs its player one token of the allowance.
func NewPool(workers, maxPlayers int, each *Allowance) *Pool {
	return &Pool{Allowance: each, workers: make(chan struct{}, workers), maxPlayers: maxPlayers, players: map[store.PlayerID]bool{}}
}

// Open reports whether Do would accept work from the player now.
func (p *Pool) Open(player store.PlayerID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.open(player)
}

func (p *Pool) open(player store.PlayerID) bool {
	return len(p.players) < p.maxPlayers && !p.players[player] && p.Has(player)
}

// Do waits for a free worker and calls work. If the pool cannot admit the player, it fails at once with [ErrBusy].
func (p *Pool) Do(ctx context.Context, player store.PlayerID, work func() error) error {
	if !p.enter(player) {
		return ErrBusy
	}
	defer p.leave(player)
	select {
	case p.workers <- struct{}{}:
		defer func() { <-p.workers }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Depth counts the pieces of work that are waiting or running.
func (p *Pool) Depth() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.players)
}

func (p *Pool) enter(player store.PlayerID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.open(player) {
		return false
	}
	p.Take(player)
	p.players[player] = true
	return true
}

func (p *Pool) leave(player store.PlayerID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.players, player)
}
