//go:build postgres

package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"chat2048/internal/pgtest"
)

// testTooManyLocks races two updates, each of which has to take the whole store.
func testTooManyLocks(t *testing.T, a, b *Store) {
	var ahead Reads
	for i := range 5000 {
		ahead.Remembered = append(ahead.Remembered, fmt.Sprint(i))
	}
	var all sync.WaitGroup
	for _, s := range []*Store{a, b} {
		all.Go(func() {
			update(t, s, func(tx *Tx) {
				got(tx.Counter("0"))
				tx.Expect(ahead)
				for _, key := range ahead.Remembered {
					must(tx.SetCounter(key, got(tx.Counter(key))+1, noon))
				}
			})
		})
	}
	all.Wait()
	view(t, a, func(tx *Tx) {
		equal(t, "counts", []uint64{got(tx.Counter("0")), got(tx.Counter("4999"))}, []uint64{2, 2})
	})
}

func testReadersShareAChat(t *testing.T, a, b *Store) {
	read := func(tx *Tx) { got(tx.Chat(group)) }
	update(t, a, func(tx *Tx) {
		read(tx)
		update(t, a, read)
		update(t, b, read)
	})

	// Those who go on to write it lose nothing.
	const writers = 40
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			update(t, []*Store{a, b}[i%2], func(tx *Tx) {
				c := cmp.Or(got(tx.Chat(group)), &Chat{ID: group})
				c.Tally.Moves++
				must(tx.PutChat(c))
			})
		})
	}
	all.Wait()
	view(t, a, func(tx *Tx) { equal(t, "moves", got(tx.Chat(group)).Tally.Moves, writers) })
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
				g := got(tx.Game(GameID(i + 1)))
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
