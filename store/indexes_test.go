package store

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func testGamesBehind(t *testing.T, s *Store) {
	post := func(tx *Tx, id GameID, p Post) {
		g := newGame(id, SoloGame, ann, group)
		g.Post = p
		must(tx.PutGame(g))
	}
	update(t, s, func(tx *Tx) {
		for _, id := range []GameID{1 << 62, 300, 5, 4, 3, 2} {
			post(tx, id, Post{Version: 2, Shown: 1})
		}
	})
	update(t, s, func(tx *Tx) {
		post(tx, 3, Post{Version: 2, Shown: 2})
		post(tx, 4, Post{Version: 2, Stalled: true})
		equal(t, "all", got(tx.GamesBehind(0, 10)), []GameID{2, 5, 300, 1 << 62})
	})
	view(t, s, func(tx *Tx) {
		equal(t, "a page", got(tx.GamesBehind(2, 2)), []GameID{5, 300})
		equal(t, "past the end", got(tx.GamesBehind(1<<63, 2)), nil)
		equal(t, "no room", got(tx.GamesBehind(0, 0)), nil)
	})
}

func testOpenDuels(t *testing.T, s *Store) {
	put := func(tx *Tx, id MatchID, state MatchState) {
		must(tx.PutMatch(&Match{ID: id, State: state, Sides: []Side{{Player: ann}, {Player: bob}}}))
	}
	update(t, s, func(tx *Tx) {
		put(tx, 3, MatchOffered)
		put(tx, 2, MatchPlaying)
		put(tx, 1, MatchPlaying)
		put(tx, 4, MatchDropped)
	})
	update(t, s, func(tx *Tx) { put(tx, 2, MatchFinished) })
	view(t, s, func(tx *Tx) {
		equal(t, "Ann's", got(tx.OpenMatches(ann)), []MatchID{1, 3})
		equal(t, "Bob's", got(tx.OpenMatches(bob)), []MatchID{1, 3})
		equal(t, "those of a shorter id", got(tx.OpenMatches(ann[:len(ann)-1])), nil)
	})
}

// testRanks enters results that often tie, and compares the leaderboard with a sorted list.
func testRanks(t *testing.T, s *Store) {
	order := func(a, b Rank) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.At.Compare(b.At), cmp.Compare(a.Player, b.Player))
	}
	random := rand.New(rand.NewPCG(3, 4))
	starts := []string{"a", "B", "a\x00", "a\x01", "é", "\xff", "_"}
	best := map[PlayerID]Rank{}
	var results []Rank
	for range 80 {
		r := Rank{
			Leaderboard: "day", Player: PlayerID(fmt.Sprint(starts[random.IntN(len(starts))], random.IntN(5))),
			Score: 200 * random.Int64N(3), At: noon.Add(time.Duration(random.IntN(2)) * time.Millisecond),
		}
		if old, entered := best[r.Player]; !entered || order(r, old) < 0 {
			best[r.Player] = r
		}
		results = append(results, r)
	}
	want := slices.SortedFunc(maps.Values(best), order)

	check := func(tx *Tx) {
		equal(t, "all", got(tx.Ranks("day", 0, 1000)), want)
		equal(t, "a page", got(tx.Ranks("day", 10, 10)), want[10:20])
		equal(t, "past the end", got(tx.Ranks("day", len(want), 10)), nil)
		for i, entry := range want {
			r, place, err := tx.RankOf("day", entry.Player, 20)
			ok(t, err)
			equal(t, "entry", *r, entry)
			equal(t, "place", place, min(i+1, 21))
		}
		r, place, err := tx.RankOf("day", ann, 20)
		equal(t, "an absent player", r == nil && place == 0 && err == nil, true)
	}
	update(t, s, func(tx *Tx) {
		must(tx.PutRank(Rank{Leaderboard: "da", Player: ann}), tx.PutRank(Rank{Leaderboard: "day\x00", Player: ann}))
		for _, r := range results {
			must(tx.PutRank(r))
		}
		check(tx)
	})
	view(t, s, check)
}

func testTimers(t *testing.T, s *Store) {
	early := Timer{Kind: MatchTimer, Subject: "1", Due: noon.Add(-time.Hour)}
	punctual := Timer{Kind: RoundTimer, Subject: "1", Due: noon, Place: Place{Chat: group}}
	update(t, s, func(tx *Tx) {
		must(
			tx.SetTimer(Timer{Kind: RoundTimer, Subject: "1", Due: noon.Add(-2 * time.Hour)}), tx.SetTimer(punctual), tx.SetTimer(early),
			tx.SetTimer(Timer{Subject: "late", Due: noon.Add(1)}),
			tx.SetTimer(Timer{Subject: "cancelled", Due: noon}), tx.CancelTimer(RoundTimer, "cancelled"),
		)
	})
	view(t, s, func(tx *Tx) {
		equal(t, "due", got(tx.DueTimers(noon, 10)), []Timer{early, punctual})
		equal(t, "the first", got(tx.DueTimers(noon, 1)), []Timer{early})
	})
	update(t, s, func(tx *Tx) {
		must(tx.CancelTimer(RoundTimer, "1"))
		equal(t, "still due", got(tx.DueTimers(noon, 10)), []Timer{early})
	})
}

func testSweep(t *testing.T, s *Store) {
	later := noon.Add(time.Millisecond)
	lasting := []Rank{{Leaderboard: "l", Player: "a", Expires: later}, {Leaderboard: "l", Player: "b"}}
	update(t, s, func(tx *Tx) {
		for i := range sweepBatch + 1 {
			must(tx.Remember(fmt.Sprint("old", i), noon))
		}
		must(tx.Remember("renewed", noon), tx.Remember("renewed", later),
			tx.PutRank(lasting[0]), tx.PutRank(lasting[1]), tx.PutRank(Rank{Leaderboard: "l", Player: "c", Expires: noon}))
	})
	view(t, s, func(tx *Tx) { equal(t, "before the sweep", got(tx.Remembered("old0")), true) })
	s.Reserve(t.Context(), "chat", time.Hour, 1)
	ok(t, s.Sweep(t.Context(), noon))
	equal(t, "a pace in use", s.Reserve(t.Context(), "chat", time.Hour, 1).Round(time.Hour), time.Hour)
	view(t, s, func(tx *Tx) {
		for i := range sweepBatch + 1 {
			equal(t, "an old key", got(tx.Remembered(fmt.Sprint("old", i))), false)
		}
		equal(t, "the renewed key", got(tx.Remembered("renewed")), true)
		equal(t, "ranks", got(tx.Ranks("l", 0, 10)), lasting)
	})
}
