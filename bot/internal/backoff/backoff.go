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

// Next returns the next pause, which is never below Min or above Max. The first is at most twice Min.
// Pauses are random, so that callers who failed at the same moment do not all retry together.
func (b *Backoff) Next() time.Duration {
	b.ceiling = max(b.Min, min(b.Max, 2*max(b.ceiling, b.Min, 1)))
	floor := max(b.Min, b.ceiling/2)
	return floor + rand.N(b.ceiling-floor+1)
}

// Reset starts the pauses again from Min.
func (b *Backoff) Reset() { b.ceiling = 0 }

// Sleep waits for d. If ctx ends first, or has ended, it returns ctx's error.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
