// Package backoff spaces out the attempts at something that keeps failing.
package backoff

import (
	"context"
	"math/rand/v2"
	"time"
)

// A Backoff yields pauses that double from Min up to Max. It is not safe for concurrent use.
type Backoff struct {
	Min, Max time.Duration

	ceiling time.Duration
}

// Next returns the next pause. The first is between Min and twice Min, and none is
// below Min or above Max. Each is random, so that those who failed together retry apart.
func (b *Backoff) Next() time.Duration {
	b.ceiling = max(b.Min, min(b.Max, 2*max(b.ceiling, b.Min, 1)))
	floor := max(b.Min, b.ceiling/2)
	return floor + rand.N(b.ceiling-floor+1)
}

// Reset makes the next pause a first one.
func (b *Backoff) Reset() { b.ceiling = 0 }

// Sleep waits for d. If ctx ends first, or has ended, it returns ctx's error.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err()
}
