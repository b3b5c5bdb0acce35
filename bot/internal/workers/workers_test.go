package workers_test

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/workers"
)

func TestStopWaitsForWorkUntilItsPatienceEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		group, start := workers.New(slog.New(slog.DiscardHandler)), time.Now()
		var soon, late error
		group.Go(func(context.Context) { panic("it costs only this work") })
		group.After(time.Second, func(ctx context.Context) { soon = ctx.Err() })
		group.After(time.Hour, func(ctx context.Context) { late = ctx.Err() })
		group.Stop(time.Minute)
		if took := time.Since(start); soon != nil || late == nil || took != time.Minute {
			t.Errorf("after %v, the work saw %v and %v", took, soon, late)
		}
		if group.Go(func(context.Context) {}) {
			t.Error("work was started after the stop")
		}
	})
}
