package backoff

import (
	"cmp"
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/chat"
)

// ForCalls returns the pauses between attempts at a call to a platform or to the store.
func ForCalls() Backoff { return Backoff{Min: 250 * time.Millisecond, Max: 30 * time.Second} }

// A Retry says how to repeat a call. The zero Retry repeats it until it works or the context ends.
type Retry struct {
	// Attempts limits the number of attempts, and Timeout the time of each. Zero means no limit.
	Attempts int
	Timeout  time.Duration
	// MaxPause, if above zero, replaces the longest pause of [ForCalls].
	MaxPause time.Duration
	// Final, if set, reports whether the same call would only fail again.
	Final func(error) bool
	// Pausing, if set, is called after each failure that will be retried.
	Pausing func(err error, pause time.Duration)
}

// Do makes the attempts, and returns the last one's error. It pauses between them as [ForCalls] says,
// or for as long as a [chat.FloodError] asks. If ctx would end during a pause, it gives up at once.
func (r Retry) Do(ctx context.Context, call func(context.Context) error) error {
	pauses := ForCalls()
	pauses.Max = cmp.Or(r.MaxPause, pauses.Max)
	for attempt := 1; ; attempt++ {
		err := r.attempt(ctx, call)
		if err == nil || attempt == r.Attempts || ctx.Err() != nil || r.Final != nil && r.Final(err) {
			return err
		}
		pause := pauses.Next()
		if flood, ok := errors.AsType[*chat.FloodError](err); ok {
			pause = max(pauses.Min, flood.RetryAfter)
		}
		if deadline, ok := ctx.Deadline(); ok && pause >= time.Until(deadline) {
			return err
		}
		if r.Pausing != nil {
			r.Pausing(err, pause)
		}
		if Sleep(ctx, pause) != nil {
			return err
		}
	}
}

func (r Retry) attempt(ctx context.Context, call func(context.Context) error) error {
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	return call(ctx)
}
