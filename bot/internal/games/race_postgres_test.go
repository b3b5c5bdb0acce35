//go:build postgres

package games

import (
	"context"
	"sync"
	"testing"
	"time"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/internal/pgtest"
	"chat2048/store"
)

func TestEightPlayersRaceThreeRoundsOnPostgres(t *testing.T) {
	w := newWorld(t, store.Options{URL: pgtest.Start(t).URL(t)})
	now := time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)
	w.sources.Clock = func() time.Time { return now }
	// A ledger distrusts a clock that jumps, so each wait ends with a new one.
	raceOfEight(w, func(d time.Duration) {
		now = now.Add(d)
		w.Service = New(w.store, read(w, (*ledger.Tx).Boards), nil, w.sources)
	})
}

func TestARaceIsFollowedFromAnotherProcess(t *testing.T) {
	where := store.Options{URL: pgtest.Start(t).URL(t)}
	w, other := newWorld(t, where), newWorld(t, where)
	r := w.openRace(ann, 1, ann)

	states := make(chan *contest.RaceState, 64)
	defer other.FollowRace(r.id, func(s *contest.RaceState) { states <- s })()
	var listening sync.WaitGroup
	defer listening.Wait()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	listening.Go(func() { other.Listen(ctx) })
	await := func(what string, is func(*contest.RaceState) bool) {
		t.Helper()
		for {
			select {
			case s := <-states:
				if is(s) {
					return
				}
			case <-ctx.Done():
				t.Fatalf("no state came with %s", what)
			}
		}
	}

	r.does(ann, r.act(contest.StartRace))
	w.update(func(tx *ledger.Tx) {
		tx.Now = tx.Match(r.id).Deadline
		contest.RaceTimer(nil).Fire(tx, store.Timer{Subject: ledger.FormatID(r.id), Due: tx.Now})
	})
	await("the round", func(s *contest.RaceState) bool { return s.Phase == contest.InRound })
	for moves := 1; moves <= 3; moves++ {
		r.does(ann, push(r.games[ann.id], 0))
		await("the move", func(s *contest.RaceState) bool { return s.Racers[0].Position.Moves == moves })
	}
}
