// Package wait has the pauses that the adapter takes between attempts.
package wait

import (
	"context"
	"math/rand/v2"
	"time"
)

// For sleeps for d, or returns the context's error if that ends first.
func For(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Backoff returns the pause after so many failures in a row. It doubles from first up to
// limit, and is shortened at random by up to a half.
func Backoff(failures int, first, limit time.Duration) time.Duration {
	if failures <= 0 {
		return 0
	}
	d := min(first<<min(failures-1, 20), limit)
	return d - rand.N(d/2) //nolint:gosec // Jitter is no secret.
}
