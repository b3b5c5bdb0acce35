package lanes_test

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/workers"
)

func TestLanesTakeTurnsAtFewWorkersAndKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		group := workers.New(slog.New(slog.DiscardHandler))
		var handled []string
		l := lanes.New[byte](group, lanes.Limits{PerLane: 3, Total: 5, Workers: 1}, func(_ context.Context, items []string) {
			handled = append(handled, items...)
			<-time.After(time.Second)
		})
		var refused []string
		for _, item := range []string{"a1", "a2", "b1", "a3", "a4", "c1", "c2"} {
			if !l.Push(item[0], item) {
				refused = append(refused, item)
			}
			synctest.Wait()
		}
		group.Stop(time.Minute)
		if !slices.Equal(handled, []string{"a1", "b1", "c1", "a2", "a3"}) || !slices.Equal(refused, []string{"a4", "c2"}) || l.Depth() != 0 {
			t.Errorf("handled %v, refused %v, and %d are left", handled, refused, l.Depth())
		}
		if l.Push('a', "a5") {
			t.Error("an item was taken after the stop")
		}
	})
}
