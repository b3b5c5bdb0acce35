//go:build postgres

package games

import (
	"context"
	"sync"
	"testing"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/internal/pgtest"
	"chat2048/store"
)

func TestAGameIsWatchedFromAnotherProcess(t *testing.T) {
	where := store.Options{URL: pgtest.Start(t).URL(t)}
	w, other := newWorld(t, where), newWorld(t, where)
	id := w.solo(ann, 3)

	seen := make(chan ledger.Change, 8)
	defer other.Watch(id, func(c ledger.Change) { seen <- c })()
	var listening sync.WaitGroup
	defer listening.Wait()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	listening.Go(func() { other.Listen(ctx) })
	expect := func(kind ledger.ChangeKind, version uint64) {
		t.Helper()
		select {
		case c := <-seen:
			equal(w, "the change", c, ledger.Change{Kind: kind, Game: id, Version: version})
		case <-ctx.Done():
			t.Fatalf("no change came, want %s", kind)
		}
	}

	expect(ledger.GameChanged, ledger.UnknownVersion) // anything may have been missed before now
	w.move(ann, id, 1)
	expect(ledger.GameMoved, 1)
	w.finish(ann, id)
	expect(ledger.GameMoved, other.game(id).Post.Version)
}

func TestClosingARoundOf200VotesTakesFewRoundTripsAndHoldsUpNoOtherChat(t *testing.T) {
	url := pgtest.Start(t).URL(t)
	proxy := pgtest.StartProxy(t, url)
	w, other := newWorld(t, store.Options{URL: proxy.URL}), newWorld(t, store.Options{URL: url})
	id, elsewhere := w.votedGame(), other.together(bob.in(pub), 4)

	for round := 1; round <= 2; round++ { // in the first, every voter is new to the game
		w.crowdVotes(id, 200)
		before := proxy.RoundTrips()
		w.update(func(tx *ledger.Tx) {
			tx.Now = tx.Now.Add(play.RoundLength)
			tx.CancelTimer(store.RoundTimer, ledger.FormatID(id))
			play.RoundTimer().Fire(tx, store.Timer{Subject: ledger.FormatID(id)})

			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
			defer cancel()
			tx.Check(other.Update(ctx, func(tx *ledger.Tx) { push(elsewhere, 0)(tx, bob.in(pub).actor(tx)) }))
		})
		trips := proxy.RoundTrips() - before
		if t.Logf("round %d: %d round trips", round, trips); trips > 10 {
			t.Error("want at most 10")
		}
		equal(w, "moves", w.game(id).Position.Moves, round)
		equal(w, "players", w.game(id).Players(), 200)
	}
}
