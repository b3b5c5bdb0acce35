//go:build postgres

package store

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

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
	if t.Logf("%s: %d round trips", what, trips); trips == 0 || trips > limit {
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

// meanwhile makes a move in another chat, which the update that calls it must not hold up.
func meanwhile(t *testing.T, p *presser, player int) {
	failsWith(t, p.move(t.Context(), player), nil)
}

func testTripsOfARound(t *testing.T, s *Store, proxy *pgtest.Proxy) {
	const voters, id = 3000, 10 * activePlayers
	p := &presser{s: s}
	update(t, s, func(tx *Tx) { p.seat(tx, voters, 1) })
	update(t, s, func(tx *Tx) { must(tx.PutGame(crowdedGame(id, voters))) })
	takesAtMost(t, proxy, "closing it, and a move elsewhere", 5+2, func() {
		update(t, s, func(tx *Tx) {
			g := got(tx.LightGame(id))
			ahead := Reads{CreditsIn: id}
			for _, v := range got(tx.Votes(g)) {
				ahead.Players, ahead.Members = append(ahead.Players, v.Player), append(ahead.Members, Member{Chat: group, Player: v.Player})
			}
			tx.Expect(ahead)
			joinAndMove(tx, g, ahead.Players...)
			for _, m := range ahead.Members {
				must(tx.PutPlayer(&Player{ID: m.Player}), tx.PutMember(&m))
			}
			meanwhile(t, p, voters)
			must(tx.EndRound(g), tx.PutGame(g))
		})
	})
	view(t, s, func(tx *Tx) { equal(t, "the last credit", got(tx.Game(id)).Credits[voters-1].Moves, 1) })
}

func testTripsOfAnErasure(t *testing.T, s *Store, proxy *pgtest.Proxy) {
	p := (&presser{s: s}).seatAll(t, 1)
	update(t, s, func(tx *Tx) {
		for i := range 400 {
			must(tx.PutRank(Rank{Leaderboard: fmt.Sprint(i), Player: ann}), tx.PutMember(&Member{Chat: ChatID(fmt.Sprint(i)), Player: ann}),
				tx.PutDuel(&Duel{ID: DuelID(i + 1), Challenger: Side{Player: ann}}))
		}
	})
	takesAtMost(t, proxy, "erasing 1,200 records, and a move elsewhere", 16, func() {
		update(t, s, func(tx *Tx) {
			must(tx.ErasePlayer(ann))
			meanwhile(t, p, 0)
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

// testStraggler holds updates open in the midst of others, some of which then share their transactions.
func testStraggler(t *testing.T, s, _ *Store) {
	const players, slow = 200, 8
	p := (&presser{s: s}).seatAll(t, players)
	var quick, all sync.WaitGroup
	gate := make(chan struct{})
	for i := range players {
		if i%(players/slow) != 5 {
			quick.Go(func() { failsWith(t, p.move(t.Context(), i), nil) })
			continue
		}
		all.Go(func() {
			update(t, s, func(tx *Tx) {
				g := got(tx.LightGame(GameID(i + 1)))
				<-gate
				must(tx.PutGame(play(tx, g, 1)))
			})
		})
	}
	quick.Wait()
	close(gate)
	all.Wait()
	view(t, s, func(tx *Tx) {
		for i := range players {
			equal(t, "moves", got(tx.Game(GameID(i+1))).Position.Moves, 11)
		}
	})
}

// testRefusalAmongOthers has the server refuse one in ten of the updates that share transactions.
func testRefusalAmongOthers(t *testing.T, s, _ *Store) {
	var all sync.WaitGroup
	for i := range 100 {
		all.Go(func() {
			err := s.Update(t.Context(), func(tx *Tx) error {
				if i%10 == 0 { // The server's times do not go back so far.
					return tx.Remember(fmt.Sprint(i), time.Date(-9000, 1, 1, 0, 0, 0, 0, time.UTC))
				}
				return tx.Remember(fmt.Sprint(i), noon)
			})
			equal(t, fmt.Sprint("update ", i, " failed: ", err), err != nil, i%10 == 0)
		})
	}
	all.Wait()
	view(t, s, func(tx *Tx) {
		for i := range 100 {
			equal(t, "saved", got(tx.Remembered(fmt.Sprint(i))), i%10 != 0)
		}
	})
}

// listen sends what a store hears to a channel, and returns once it is listening.
func listen(t *testing.T, s *Store, topic string) <-chan string {
	heard := make(chan string, 100)
	ctx, cancel := context.WithCancel(t.Context())
	var listener sync.WaitGroup
	listener.Go(func() { s.Listen(ctx, topic, func(news string) { heard <- news }, func() { heard <- "missed" }) })
	t.Cleanup(func() { cancel(); listener.Wait() })
	equal(t, "at first", <-heard, "missed")
	return heard
}

func testNews(t *testing.T, a, b *Store) {
	heardByA, heardByB := listen(t, a, "games"), listen(t, b, "games")
	long := strings.Repeat("x", maxNews)
	told := []string{awkward, "", long, long, long}
	failsWith(t, a.Update(t.Context(), func(tx *Tx) error {
		must(tx.Remember("x", noon), tx.Tell("games", "undone"))
		return errRefused
	}), errRefused)
	update(t, a, func(tx *Tx) {
		must(tx.Remember("x", noon), tx.Tell("other", "elsewhere"))
		for _, news := range told {
			must(tx.Tell("games", news))
		}
	})
	update(t, a, func(tx *Tx) { must(tx.Tell("games", "with no write")) })
	ok(t, a.Tell(t.Context(), "games", "outside"))
	for _, want := range append(told, "with no write", "outside") {
		equal(t, "heard", <-heardByB, want)
	}
	ok(t, b.Tell(t.Context(), "games", "from b"))
	equal(t, "the first that its teller hears", <-heardByA, "from b")
	failsSaying(t, a.Tell(t.Context(), "games", long+"x"), "may have")
}

func testBoardLocks(t *testing.T, a, b *Store) {
	lock := func(s *Store) func() {
		unlock, _, _, err := s.LockBoard(t.Context(), 1, Post{})
		ok(t, err)
		return unlock
	}
	unlock := lock(a)
	equal(t, "held twice", lock(b) != nil, false)
	unlock()
	for deadline := time.Now().Add(10 * time.Second); lock(b) == nil; {
		if time.Now().After(deadline) {
			t.Fatal("the lock was never freed")
		}
	}
}

func TestPostgresDutyAndNewsThroughAnOutage(t *testing.T) {
	direct := pgtest.Start(t).URL(t)
	proxy := pgtest.StartProxy(t, direct)
	a, b := open(t, Options{URL: proxy.URL}), open(t, Options{URL: direct})
	events, heard := make(chan string, 10), listen(t, a, "games")
	defer lead(t, a, "a", events)()
	equal(t, "event", <-events, "a starts")
	stopB := lead(t, b, "b", events)

	proxy.Cut()
	equal(t, "event", <-events, "b starts")
	proxy.Mend()
	equal(t, "event", <-events, "a ends")
	equal(t, "heard", <-heard, "missed")
	stopB()
	equal(t, "events", []string{<-events, <-events}, []string{"b ends", "a starts"})
}
