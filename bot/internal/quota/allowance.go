// Package quota keeps one player from using up the resources that all players share.
package quota

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"chat2048/store"
)

// An Allowance is a token bucket for each player.
type Allowance struct {
	every time.Duration
	burst int

	mu      sync.Mutex
	buckets map[store.PlayerID]*bucket
}

type bucket struct {
	*rate.Limiter
	warned bool
}

// NewAllowance allows each player burst uses at once, and then one in every interval.
func NewAllowance(every time.Duration, burst int) *Allowance {
	return &Allowance{every: every, burst: burst, buckets: map[store.PlayerID]*bucket{}}
}

// Take uses one of the player's tokens. If no token is left, ok is false, and first says whether this is the first
// refusal since the bucket was full.
func (a *Allowance) Take(player store.PlayerID) (ok, first bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	b := a.buckets[player]
	if b == nil {
		b = &bucket{Limiter: rate.NewLimiter(rate.Every(a.every), a.burst)}
		a.buckets[player] = b
	}
	if b.Allow() {
		return true, false
	}
	first, b.warned = !b.warned, true
	return false, first
}

// Has reports whether Take would succeed.
func (a *Allowance) Has(player store.PlayerID) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	b := a.buckets[player]
	return b == nil || b.Tokens() >= 1
}

// Tidy drops the buckets that are full again, so that an idle player costs no memory.
func (a *Allowance) Tidy() {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.buckets, func(_ store.PlayerID, b *bucket) bool { return b.Tokens() >= float64(a.burst) })
}
