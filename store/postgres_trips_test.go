//go:build postgres

package store

import (
	"fmt"
	"sync"
	"testing"

	"chat2048/internal/pgtest"
)

func TestPostgresRoundTrips(t *testing.T) {
	server := pgtest.Start(t)
	for name, test := range map[string]func(*testing.T, *Store, *pgtest.Proxy){
		"a press":         testTripsOfAPress,
		"many presses":    testTripsAreShared,
		"closing a round": testTripsOfARound,
		"an erasure":      testTripsOfAnErasure,
		"lost commits":    testLostCommits,
	} {
		t.Run(name, func(t *testing.T) {
			proxy := pgtest.StartProxy(t, server.URL(t))
			s := open(t, Options{URL: proxy.URL})
			test(t, s, proxy)
			sound(t, s)
		})
	}
}

func takesAtMost(t *testing.T, proxy *pgtest.Proxy, what string, limit int, do func()) {
	t.Helper()
	before := proxy.RoundTrips()
	do()
	trips := proxy.RoundTrips() - before
	t.Logf("%s: %d round trips", what, trips)
	if trips == 0 || trips > limit {
		t.Errorf("%s took %d round trips, want at most %d", what, trips, limit)
	}
}

func testTripsOfAPress(t *testing.T, s *Store, proxy *pgtest.Proxy) {
	p := (&presser{s: s}).seatAll(t, 1)
	takesAtMost(t, proxy, "a segment's worth of moves", 2*segmentMoves, func() {
		for range segmentMoves {
			ok(t, p.move(t.Context(), 0))
		}
	})
	// The last unlock may be still to come.
	takesAtMost(t, proxy, "10 presses with their boards", 10*5-1, func() {
		for range 10 {
			ok(t, p.press(t.Context(), 0))
		}
	})
}

func testTripsAreShared(t *testing.T, s *Store, proxy *pgtest.Proxy) {
	const players = 300
	p := (&presser{s: s}).seatAll(t, players)
	takesAtMost(t, proxy, "300 presses at once", 2*players, func() {
		var all sync.WaitGroup
		for i := range players {
			all.Go(func() { failsWith(t, p.press(t.Context(), i), nil) })
		}
		all.Wait()
	})
}

func testTripsOfARound(t *testing.T, s *Store, proxy *pgtest.Proxy) {
	const voters, id = 3000, 10 * activePlayers
	p := &presser{s: s}
	update(t, s, func(tx *Tx) { p.seat(tx, voters, 1) })
	update(t, s, func(tx *Tx) { must(tx.PutGame(crowdedGame(id, voters))) })
	takesAtMost(t, proxy, "closing it, and a move elsewhere", 5+2, func() {
		update(t, s, func(tx *Tx) {
			g := got(tx.Game(id))
			ahead := Reads{CreditsIn: id}
			for _, v := range got(tx.Votes(g)) {
				ahead.Players, ahead.Members = append(ahead.Players, v.Player), append(ahead.Members, Member{Chat: group, Player: v.Player})
			}
			tx.Expect(ahead)
			joinAndMove(tx, g, ahead.Players...)
			for _, m := range ahead.Members {
				must(tx.PutPlayer(&Player{ID: m.Player}), tx.PutMember(&m))
			}
			failsWith(t, p.move(t.Context(), voters), nil) // This update must not hold it up.
			must(tx.EndRound(g), tx.PutGame(g))
		})
	})
	view(t, s, func(tx *Tx) { equal(t, "the last credit", wholeGame(tx, id).Credits[voters-1].Moves, 1) })
}

func testTripsOfAnErasure(t *testing.T, s *Store, proxy *pgtest.Proxy) {
	p := (&presser{s: s}).seatAll(t, 1)
	update(t, s, func(tx *Tx) {
		for i := range 400 {
			must(tx.PutRank(Rank{Leaderboard: fmt.Sprint(i), Player: ann}), tx.PutMember(&Member{Chat: ChatID(fmt.Sprint(i)), Player: ann}),
				tx.PutMatch(&Match{ID: MatchID(i + 1), Sides: []Side{{Player: ann}, {}}}))
		}
	})
	takesAtMost(t, proxy, "erasing 1,200 records, and a move elsewhere", 16, func() {
		update(t, s, func(tx *Tx) {
			must(tx.ErasePlayer(ann))
			failsWith(t, p.move(t.Context(), 0), nil) // This update must not hold it up.
		})
	})
	lacks(t, export(t, s, ""), string(ann))
}

func testLostCommits(t *testing.T, s *Store, proxy *pgtest.Proxy) {
	p := (&presser{s: s}).seatAll(t, 1)
	moves := func() (n int) {
		view(t, s, func(tx *Tx) { n = got(tx.Game(1)).Position.Moves - 10 })
		return n
	}
	proxy.LoseCommit(pgtest.Loss{})
	ok(t, p.move(t.Context(), 0))
	equal(t, "moves after a lost answer", moves(), 1)

	proxy.LoseCommit(pgtest.Loss{Request: true})
	err := p.move(t.Context(), 0)
	failsSaying(t, err, "postgres")
	lacks(t, fmt.Sprint(err), ErrUnknownOutcome.Error())
	equal(t, "moves after a lost commit", moves(), 1)

	proxy.LoseCommit(pgtest.Loss{ThenCut: true})
	failsWith(t, p.move(t.Context(), 0), ErrUnknownOutcome)
	proxy.Mend()
	equal(t, "moves after the outage", moves(), 2)
}
