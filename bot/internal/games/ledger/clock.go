package ledger

import (
	"sync"
	"time"
)

// The wall clock becomes suspect when it jumps by more than clockJump against the monotonic clock. It
// stays suspect until it jumps back, or has kept its new time for clockProbation.
const (
	clockJump      = 5 * time.Second
	clockProbation = time.Minute
)

// A clock tells the time, and whether it is suspect. Nothing that cannot be taken back, such as ending
// a duel or dropping a record, is done while the clock is suspect.
type clock struct {
	read func() time.Time

	mu sync.Mutex
	// trusted is the last reading that was not suspect, and trustedAt the monotonic time at which it was made.
	trusted, trustedAt time.Time
	suspectSince       time.Time
	// jumped says that a reading was suspect since recovered last returned true.
	jumped bool
}

func (c *clock) now() (now time.Time, suspect bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, monotonic := c.read().UTC().Truncate(time.Millisecond), time.Now()
	differs := !c.trustedAt.IsZero() && (now.Sub(c.trusted)-monotonic.Sub(c.trustedAt)).Abs() > clockJump
	if differs && c.suspectSince.IsZero() {
		c.suspectSince, c.jumped = monotonic, true
	}
	suspect = differs && monotonic.Sub(c.suspectSince) < clockProbation
	if !suspect {
		c.trusted, c.trustedAt, c.suspectSince = now, monotonic, time.Time{}
	}
	return now, suspect
}

// recovered reports, once, that the clock has been suspect and no longer is.
func (c *clock) recovered() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	recovered := c.jumped && c.suspectSince.IsZero()
	c.jumped = c.jumped && !recovered
	return recovered
}
