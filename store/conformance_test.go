package store

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestBoltConforms(t *testing.T) { conform(t, newFile) }

// conform runs the tests that every database must pass, each on a new store.
func conform(t *testing.T, fresh func(testing.TB) Options) {
	for name, test := range map[string]func(*testing.T, *Store){
		"every field survives":           testEveryField,
		"absent records are nil":         testAbsent,
		"records are copies":             testCopies,
		"bad keys are refused":           testBadKeys,
		"a failure undoes only itself":   testFailures,
		"a view cannot write":            testViewCannotWrite,
		"updates are serializable":       func(t *testing.T, s *Store) { testSerializable(t, s) },
		"a large update":                 testLargeUpdate,
		"play and undo follow the rules": testPlayAndUndo,
		"check replays games":            testCheckReplays,
		"games behind":                   testGamesBehind,
		"open duels":                     testOpenDuels,
		"leaderboards":                   testRanks,
		"timers":                         testTimers,
		"a timer is taken once":          func(t *testing.T, s *Store) { testTimerTakenOnce(t, s) },
		"sweep":                          testSweep,
		"erase":                          testErase,
		"export":                         testExport,
		"copy there and back":            testCopy,
		"backup while writing":           testBackup,
		"paces":                          func(t *testing.T, s *Store) { testPaces(t, s, s) },
		"credits and votes":              testCrowd,
		"whole games keep anything":      testFormat1GamesKeepAnything,
		"sharers":                        testSharers,
		"a voter is no player":           testAVoterIsNoPlayer,
		"deleting a game":                testDeleteGame,
		"check recounts":                 testCheckRecounts,
		"usernames":                      testUsernames,
		"timers of a kind":               testTimersOfAKind,
		"notes":                          testNotes,
		"lists":                          testLists,
		"counters":                       testCounters,
		"a board's lock":                 testLockBoard,
		"several paces":                  testReserveAll,
		"locks and duties":               testAlone,
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, fresh(t))
			test(t, s)
			ok(t, s.Ping(t.Context()))
			sound(t, s)
		})
	}
	t.Run("reopening", func(t *testing.T) { testReopening(t, fresh(t)) })
	t.Run("only writes commit", func(t *testing.T) { testOnlyWritesCommit(t, fresh(t)) })
	t.Run("restore", func(t *testing.T) { testRestore(t, fresh(t)) })
	t.Run("restore with deletions", func(t *testing.T) { testDeletionsReachABackupOfEveryFormat(t, fresh) })
	t.Run("deletions expire", func(t *testing.T) { testADeletionIsRememberedForAYear(t, open(t, fresh(t))) })
	t.Run("restore an older format", func(t *testing.T) { testRestoreOlder(t, fresh(t)) })
}

func testReopening(t *testing.T, o Options) {
	existing := o
	existing.MustExist = true
	if _, err := Open(t.Context(), existing); err == nil {
		t.Fatal("MustExist made a store")
	}
	s := open(t, o)
	populate(t, s)
	before, secret := export(t, s, ""), s.Secret()
	ok(t, s.Close())
	if s.Ping(t.Context()) == nil || s.Update(t.Context(), func(tx *Tx) error { return tx.Remember("late", noon) }) == nil {
		t.Error("a closed store still works")
	}
	s = open(t, existing)
	equal(t, "export", export(t, s, ""), before)
	equal(t, "secret", s.Secret(), secret)
	if secret == open(t, newFile(t)).Secret() {
		t.Error("two stores have the same secret")
	}
}

func testOnlyWritesCommit(t *testing.T, o Options) {
	commits := 0
	o.OnCommit = func(_ time.Duration, writes int) { commits += writes }
	s := open(t, o)
	commits = 0
	for range 2 {
		update(t, s, func(tx *Tx) { must(tx.PutPlayer(&Player{ID: ann})) })
	}
	update(t, s, func(tx *Tx) { must(tx.CancelTimer(RoundTimer, string(got(tx.Player(ann)).ID))) })
	failsWith(t, s.Update(t.Context(), func(tx *Tx) error { must(tx.Remember("x", noon)); return errRefused }), errRefused)
	ok(t, s.Sweep(t.Context(), noon))
	equal(t, "commits", commits, 1)
}

func testAbsent(t *testing.T, s *Store) {
	view(t, s, func(tx *Tx) {
		equal(t, "game", got(tx.Game(1<<63+5)), nil)
		equal(t, "player", got(tx.Player("")), nil)
		equal(t, "chat", got(tx.Chat(ChatID(strings.Repeat("x", 50_000)))), nil)
		equal(t, "seat", got(tx.Seat(Place{}, "")), nil)
		equal(t, "member", got(tx.Member(group, "\x00\xff")), nil)
		equal(t, "duel", got(tx.Match(0)), nil)
		equal(t, "remembered", got(tx.Remembered("")), false)
	})
}

func testCopies(t *testing.T, s *Store) {
	update(t, s, func(tx *Tx) {
		p := &Player{ID: ann, RecentScores: []int64{1}}
		must(tx.PutPlayer(p))
		p.RecentScores[0] = 2
		got(tx.Player(ann)).RecentScores[0] = 3
		equal(t, "scores", got(tx.Player(ann)).RecentScores, []int64{1})
	})
}

func testBadKeys(t *testing.T, s *Store) {
	update(t, s, func(tx *Tx) {
		failsSaying(t, tx.PutGame(&Game{}), "not a valid id")
		failsSaying(t, tx.PutMatch(&Match{ID: 1 << 63}), "not a valid id")
		failsSaying(t, tx.Remember(strings.Repeat("x", maxKeyText+1), noon), "may have")
		failsWith(t, tx.ErasePlayer(""), ErrNoPlayer)
		longest := strings.Repeat("\xfe", maxKeyText)
		must(tx.PutSeat(&Seat{Place: Place{ChatID(longest), longest}, Player: PlayerID(longest)}))
	})
}

func testFailures(t *testing.T, s *Store) {
	const writers = 30
	var all sync.WaitGroup
	var want []GameID
	for id := GameID(1); id <= writers; id++ {
		if id%3 == 0 {
			want = append(want, id)
		}
		all.Go(func() {
			err := s.Update(t.Context(), func(tx *Tx) error {
				g := newGame(id, SoloGame, ann, group)
				g.Post.Version = 1
				must(tx.PutGame(g))
				if id%3 == 1 {
					panic("refused")
				}
				return map[GameID]error{2: errRefused}[id%3]
			})
			if id%3 == 0 {
				failsWith(t, err, nil)
			} else {
				failsSaying(t, err, "refused")
			}
		})
	}
	all.Wait()
	view(t, s, func(tx *Tx) { equal(t, "games", got(tx.GamesBehind(0, writers)), want) })

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	failsWith(t, s.Update(ended, func(tx *Tx) error { return tx.Remember("x", noon) }), context.Canceled)
}

func testViewCannotWrite(t *testing.T, s *Store) {
	failsSaying(t, s.View(t.Context(), func(tx *Tx) error { return tx.PutPlayer(&Player{ID: ann}) }), "cannot write")
}

// testSerializable races updates that would each go wrong under a weaker isolation, through all the given stores.
func testSerializable(t *testing.T, stores ...*Store) {
	const writers = 12
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			run := func(fn func(tx *Tx) error) { failsWith(t, stores[i%len(stores)].Update(t.Context(), fn), nil) }
			// Two counters that do not exist yet, taken in both orders.
			run(func(tx *Tx) error {
				for j := range 2 {
					id := []PlayerID{ann, bob}[(i/2+j)%2]
					p := got(tx.Player(id))
					if p == nil {
						p = &Player{ID: id}
					}
					p.Tally.Moves++
					must(tx.PutPlayer(p))
				}
				return nil
			})
			// A rule that rests on the absence of records.
			run(func(tx *Tx) error {
				if len(got(tx.OpenMatches(ann))) > 0 {
					return nil
				}
				return tx.PutMatch(&Match{ID: MatchID(i + 1), Sides: []Side{{Player: ann}, {}}})
			})
			// Each score counts the entries before it.
			run(func(tx *Tx) error {
				entries := len(got(tx.Ranks("l", 0, writers)))
				return tx.PutRank(Rank{Leaderboard: "l", Player: PlayerID(fmt.Sprint(i)), Score: int64(entries)})
			})
		})
	}
	all.Wait()
	view(t, stores[0], func(tx *Tx) {
		equal(t, "counters", []int64{got(tx.Player(ann)).Tally.Moves, got(tx.Player(bob)).Tally.Moves}, []int64{writers, writers})
		equal(t, "open duels", len(got(tx.OpenMatches(ann))), 1)
		equal(t, "top score", got(tx.Ranks("l", 0, 1))[0].Score, writers-1)
	})
}

func testLargeUpdate(t *testing.T, s *Store) {
	const n = pageSize + 50
	update(t, s, func(tx *Tx) {
		for id := GameID(1); id <= n; id++ {
			must(tx.PutGame(newGame(id, SoloGame, ann, group)))
		}
	})
	equal(t, "games", got(s.Check(t.Context())).Games, n)
	equal(t, "exported games", strings.Count(export(t, s, ""), `"owner"`), n)
	update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
	equal(t, "games left", got(s.Check(t.Context())).Games, 0)
}

func testTimerTakenOnce(t *testing.T, stores ...*Store) {
	update(t, stores[0], func(tx *Tx) { must(tx.SetTimer(Timer{Subject: "round", Due: noon})) })
	var takers atomic.Int64
	var all sync.WaitGroup
	for i := range 10 {
		all.Go(func() {
			var taken bool
			failsWith(t, stores[i%len(stores)].Update(t.Context(), func(tx *Tx) (err error) {
				timer, err := tx.Timer(RoundTimer, "round")
				taken = timer != nil
				if !taken {
					return err
				}
				return tx.CancelTimer(RoundTimer, "round")
			}), nil)
			if taken {
				takers.Add(1)
			}
		})
	}
	all.Wait()
	equal(t, "takers", takers.Load(), 1)
}

// testPaces uses hours, so that the time that the test takes is lost in rounding.
func testPaces(t *testing.T, a, b *Store) {
	ctx := t.Context()
	var waits []time.Duration
	reserve := func(s *Store, name string, every time.Duration) {
		waits = append(waits, s.Reserve(ctx, name, every, 2).Round(time.Hour)/time.Hour)
	}
	for _, s := range []*Store{a, b, a, b} {
		reserve(s, "chat", time.Hour)
	}
	reserve(a, "chat", 0)
	reserve(a, "other", time.Hour)
	equal(t, "waits", waits, []time.Duration{0, 0, 1, 2, 0, 0})

	waits = nil
	a.Pause(ctx, "chat", 30*time.Hour)
	a.Pause(ctx, "chat", time.Hour)
	reserve(b, "chat", 0)
	for range 3 {
		reserve(b, "chat", time.Hour)
	}
	equal(t, "waits after a pause", waits, []time.Duration{30, 30, 30, 31})
}

func testAlone(t *testing.T, s *Store) {
	for range 2 {
		unlock, held, err := s.TryLock(t.Context(), "board")
		ok(t, err)
		equal(t, "held", held, true)
		defer unlock()
	}
	failsWith(t, s.Lead(t.Context(), "poll", func(context.Context) error { return errRefused }), errRefused)
	ctx, cancel := context.WithCancel(t.Context())
	ok(t, s.Lead(ctx, "poll", func(ctx context.Context) error {
		cancel()
		<-ctx.Done()
		return ctx.Err()
	}))
}
