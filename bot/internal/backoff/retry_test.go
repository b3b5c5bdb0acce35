package backoff_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

func TestRetryKnowsWhenToStop(t *testing.T) {
	passing, flood := errors.New("502"), &chat.FloodError{RetryAfter: time.Minute}
	for name, tc := range map[string]struct {
		retry    backoff.Retry
		failures []error
		attempts int
		atLeast  time.Duration
		want     error
	}{
		"once it works":          {backoff.Retry{}, []error{passing, passing}, 3, time.Second / 2, nil},
		"after its attempts":     {backoff.Retry{Attempts: 2}, []error{passing, passing, passing}, 2, 0, passing},
		"at a final error":       {backoff.Retry{Final: func(err error) bool { return errors.Is(err, chat.ErrGone) }}, []error{chat.ErrGone}, 1, 0, chat.ErrGone},
		"if a pause outlasts it": {backoff.Retry{}, []error{flood, flood}, 2, time.Minute, flood},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
			defer cancel()
			attempts, start := 0, time.Now()
			err := tc.retry.Do(ctx, func(context.Context) error {
				attempts++
				if attempts <= len(tc.failures) {
					return tc.failures[attempts-1]
				}
				return nil
			})
			if took := time.Since(start); !errors.Is(err, tc.want) || attempts != tc.attempts || took < tc.atLeast || ctx.Err() != nil {
				t.Errorf("%s: %v after %d attempts in %v", name, err, attempts, took)
			}
		})
	}
}
