package games

import (
	"sync"
	"time"
)

const (
	// A clock that moves by more than clockJump against the time that has passed is doubted,
	// until it comes back or has kept to its new time for clockProbation.
	clockJump      = 5 * time.Second
	clockProbation = time.Minute
)

// A clock tells the time, and whether to act on it in ways that cannot be taken back.
type clock struct {
	tell func() time.Time

	mu sync.Mutex
	// trusted is a reading that was believed, and the monotonic time at which it was made.
	trusted, trustedAt time.Time
	doubtedSince       time.Time
	// jumped says that a reading was doubted since the last call of recovered.
	jumped bool
}

func (c *clock) now() (now time.Time, doubted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, at := c.tell().UTC().Truncate(time.Millisecond), time.Now()
	doubted = !c.trustedAt.IsZero() && (now.Sub(c.trusted)-at.Sub(c.trustedAt)).Abs() > clockJump
	if doubted && c.doubtedSince.IsZero() {
		c.doubtedSince, c.jumped = at, true
	}
	if doubted = doubted && at.Sub(c.doubtedSince) < clockProbation; !doubted {
		c.trusted, c.trustedAt, c.doubtedSince = now, at, time.Time{}
	}
	return now, doubted
}

// recovered reports, once, that the clock has been doubted and no longer is.
func (c *clock) recovered() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	recovered := c.jumped && c.doubtedSince.IsZero()
	c.jumped = c.jumped && !recovered
	return recovered
}
