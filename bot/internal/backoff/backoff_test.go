package backoff_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/backoff"
)

func TestPausesDoubleUpToMaxAndStartOver(t *testing.T) {
	b := backoff.Backoff{Min: time.Second, Max: 10 * time.Second}
	for range 100 {
		for i, want := range [][2]float64{{1, 2}, {2, 4}, {4, 8}, {5, 10}, {5, 10}} {
			if got := b.Next().Seconds(); got < want[0] || got > want[1] {
				t.Fatalf("pause %d is %v s, want %v to %v", i, got, want[0], want[1])
			}
		}
		b.Reset()
	}
}

func TestPausesAtMaxStillDiffer(t *testing.T) {
	b := backoff.Backoff{Min: time.Second, Max: 2 * time.Second}
	seen := map[time.Duration]bool{}
	for range 100 {
		seen[b.Next()] = true
	}
	if len(seen) < 50 {
		t.Errorf("100 pauses had only %d lengths", len(seen))
	}
}

func TestZeroBackoffNeverPauses(t *testing.T) {
	var b backoff.Backoff
	if got := b.Next(); got != 0 {
		t.Errorf("Next() = %v", got)
	}
}

func TestSleepEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		start := time.Now()
		if err := backoff.Sleep(ctx, time.Second); err != nil || time.Since(start) != time.Second {
			t.Errorf("a short sleep gave %v after %v", err, time.Since(start))
		}
		if err := backoff.Sleep(ctx, time.Hour); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != 3*time.Second {
			t.Errorf("a long sleep gave %v after %v", err, time.Since(start))
		}
		if backoff.Sleep(ctx, 0) == nil {
			t.Error("no error from a context that has ended")
		}
	})
}
