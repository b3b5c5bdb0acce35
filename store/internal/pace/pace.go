// Package pace implements named rate limits, called paces, within one process.
package pace

import (
	"maps"
	"sync"
	"time"
)

// A Book holds the paces that are in use. Its zero value is ready.
type Book struct {
	mu    sync.Mutex
	paces map[string]pace
	// tidyAt is the size of the map at which idle paces are next deleted. That keeps the map bounded.
	tidyAt int
}

// A pace is the state of one rate limit, by the generic cell rate algorithm (GCRA).
type pace struct {
	// rested is when the full burst will be available again: the algorithm's theoretical arrival time.
	rested time.Time
	// paused is when the last pause ends.
	paused time.Time
}

const smallestTidy = 1024

// Reserve takes the next turn and returns how long to wait for it. If every is zero it takes no turn, and returns the
// time left in the current pause.
func (b *Book) Reserve(name string, every time.Duration, burst int) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	now, p := time.Now(), b.paces[name]
	turn := later(now, p.paused)
	if every > 0 {
		p.rested = later(p.rested, turn).Add(every)
		turn = later(turn, p.rested.Add(-every*time.Duration(max(burst, 1))))
		b.set(name, p, now)
	}
	return turn.Sub(now)
}

// A Pace allows one turn for each interval of Every, in bursts of up to Burst.
type Pace struct {
	Name  string
	Every time.Duration
	Burst int
}

// ReserveAll takes a turn at each pace in order, and stops after the first pace at which the caller must wait.
func (b *Book) ReserveAll(paces []Pace) (taken int, wait time.Duration) {
	for ; taken < len(paces) && wait <= 0; taken++ {
		p := paces[taken]
		wait = b.Reserve(p.Name, p.Every, p.Burst)
	}
	return taken, wait
}

// Pause hands out no turn for d. It never shortens a pause.
func (b *Book) Pause(name string, d time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now, p := time.Now(), b.paces[name]
	p.paused = later(p.paused, now.Add(d))
	b.set(name, p, now)
}

func (b *Book) set(name string, p pace, now time.Time) {
	if len(b.paces) >= b.tidyAt {
		maps.DeleteFunc(b.paces, func(_ string, p pace) bool { return !later(p.rested, p.paused).After(now) })
		b.tidyAt = max(2*len(b.paces), smallestTidy)
	}
	if b.paces == nil {
		b.paces = map[string]pace{}
	}
	b.paces[name] = p
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
