//go:build postgres

package store

import (
	"context"
	"sync"
	"testing"
	"time"

	"chat2048/internal/pgtest"
)

func TestPostgresGivesUpOnASilentServer(t *testing.T) {
	const players = 40
	proxy := pgtest.StartProxy(t, pgtest.Start(t).URL(t))
	s, ctx := open(t, Options{URL: proxy.URL}), t.Context()
	p := (&presser{s: s}).seatAll(t, players)
	events := make(chan string, 10)
	defer lead(t, s, "work", events)()
	equal(t, "event", <-events, "work starts")
	ok(t, p.press(ctx, 0))

	proxy.Silence()
	start := time.Now()
	var all sync.WaitGroup
	for i := range players {
		all.Go(func() { failsSaying(t, p.move(ctx, i), context.DeadlineExceeded.Error()) })
		all.Go(func() { s.Reserve(ctx, "chat", time.Hour, 1) })
	}
	all.Wait()
	t.Log("all gave up after", time.Since(start))
	equal(t, "the pace, kept in memory", s.Reserve(ctx, "chat", time.Hour, 1).Round(time.Hour), players*time.Hour)

	proxy.Mend()
	for deadline := time.Now().Add(time.Minute); s.Ping(ctx) != nil && time.Now().Before(deadline); {
	}
	ok(t, p.move(ctx, 1))
	view(t, s, func(tx *Tx) { equal(t, "moves", got(tx.Game(2)).Position.Moves, 11) })
	equal(t, "times that the work was ended", len(events), 0)
}
