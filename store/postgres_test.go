//go:build postgres

package store

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"chat2048/internal/pgtest"
)

func databasesOn(server *pgtest.Server) func(testing.TB) Options {
	return func(t testing.TB) Options { return Options{URL: server.URL(t)} }
}

func TestPostgresConforms(t *testing.T) { conform(t, databasesOn(pgtest.Start(t))) }

func BenchmarkPostgresPresses(b *testing.B) { benchmarkPresses(b, databasesOn(pgtest.Start(b))) }

func BenchmarkPostgresPopularBoard(b *testing.B) {
	benchmarkPopularBoard(b, databasesOn(pgtest.Start(b)))
}

func BenchmarkPostgresLeaderboard(b *testing.B) {
	benchmarkLeaderboard(b, databasesOn(pgtest.Start(b)))
}

// To the server, two stores are as two processes.
func TestPostgresShared(t *testing.T) {
	fresh := databasesOn(pgtest.Start(t))
	for name, test := range map[string]func(t *testing.T, a, b *Store){
		"updates are serializable":       func(t *testing.T, a, b *Store) { testSerializable(t, a, b) },
		"a timer is taken once":          func(t *testing.T, a, b *Store) { testTimerTakenOnce(t, a, b) },
		"paces":                          testPaces,
		"one hot game":                   testHotGame,
		"locks":                          testLocks,
		"board locks":                    testBoardLocks,
		"more locks than the server has": testTooManyLocks,
		"readers share a chat":           testReadersShareAChat,
		"news":                           testNews,
		"a straggler holds up nobody":    testStraggler,
		"a refusal costs one update":     testRefusalAmongOthers,
		"duties":                         testDuties,
	} {
		t.Run(name, func(t *testing.T) {
			o := fresh(t)
			test(t, open(t, o), open(t, o))
		})
	}
}

func testHotGame(t *testing.T, a, b *Store) {
	const players, presses = 20, 10
	update(t, a, func(tx *Tx) { must(tx.PutGame(newGame(1, ChatGame, ann, group))) })
	var attempts atomic.Int64
	var all sync.WaitGroup
	// Every press is delivered to both.
	for _, s := range []*Store{a, b} {
		for player := range players {
			all.Go(func() {
				for press := range presses {
					failsWith(t, s.Update(t.Context(), func(tx *Tx) error {
						attempts.Add(1)
						event := fmt.Sprint(player, " ", press)
						if seen, err := tx.Remembered(event); seen || err != nil {
							return err
						}
						g, err := tx.Game(1)
						if err != nil {
							return err
						}
						return firstError(func() error { return tx.PutGame(play(tx, g, 1)) }, func() error { return tx.Remember(event, noon) })
					}), nil)
				}
			})
		}
	}
	all.Wait()
	view(t, b, func(tx *Tx) { equal(t, "moves", got(tx.Game(1)).Position.Moves, players*presses) })
	sound(t, a)
	// On a slow machine an update may give way once for each of its two contended locks.
	if updates := int64(2 * players * presses); attempts.Load() > 3*updates {
		t.Errorf("%d updates took %d attempts", updates, attempts.Load())
	}
	t.Log("attempts:", attempts.Load())
}

func tryLock(t *testing.T, s *Store, name string) (unlock func()) {
	t.Helper()
	unlock, _, err := s.TryLock(t.Context(), name)
	ok(t, err)
	return unlock
}

func testLocks(t *testing.T, a, b *Store) {
	equal(t, "shared", a.Shared(), true)
	unlock := tryLock(t, a, "board")
	for i := range 3000 {
		equal(t, "held", tryLock(t, a, fmt.Sprint(i)) != nil, true)
	}
	equal(t, "held twice", tryLock(t, b, "board") != nil, false)
	unlock()
	equal(t, "passed on", tryLock(t, b, "board") != nil, true)

	// The server frees a session's locks a moment after it ends.
	ok(t, a.Close())
	for deadline := time.Now().Add(10 * time.Second); tryLock(t, b, "7") == nil; {
		if time.Now().After(deadline) {
			t.Fatal("a lock outlived its process")
		}
	}
}

// lead holds a duty until stop is called, and tells events when its work starts and ends.
func lead(t *testing.T, s *Store, name string, events chan<- string) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var leader sync.WaitGroup
	leader.Go(func() {
		failsWith(t, s.Lead(ctx, "poll", func(ctx context.Context) error {
			events <- name + " starts"
			<-ctx.Done()
			events <- name + " ends"
			return ctx.Err()
		}), nil)
	})
	return func() { cancel(); leader.Wait() }
}

func testDuties(t *testing.T, a, b *Store) {
	events := make(chan string, 10)
	stopA := lead(t, a, "a", events)
	equal(t, "event", <-events, "a starts")
	defer lead(t, b, "b", events)()
	brief, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	ok(t, b.Lead(brief, "poll", func(context.Context) error { t.Error("two hold one duty"); return nil }))
	failsWith(t, b.Lead(t.Context(), "another", func(context.Context) error { return errRefused }), errRefused)
	stopA()
	equal(t, "events", []string{<-events, <-events}, []string{"a ends", "b starts"})
}

func TestPostgresRecoversFromARestart(t *testing.T) {
	server, ctx := pgtest.Start(t), t.Context()
	var log strings.Builder
	s := open(t, Options{URL: server.URL(t), Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	p := (&presser{s: s}).seatAll(t, 1)
	events := make(chan string, 10)
	stop := lead(t, s, "work", events)
	equal(t, "event", <-events, "work starts")
	unlock := tryLock(t, s, "board")

	// Nothing uses the store during this restart, so all its connections are stale.
	server.Restart(t)
	ok(t, p.press(ctx, 0))
	unlock()

	server.Stop(t)
	_, _, errLock := s.TryLock(ctx, "board")
	for _, err := range []error{p.move(ctx, 0), s.Ping(ctx), s.Sweep(ctx, noon), s.Export(ctx, io.Discard, ""), errLock} {
		failsSaying(t, err, "postgres")
		lacks(t, fmt.Sprint(err), server.Password)
	}
	testPaces(t, s, s)

	server.Restart(t)
	ok(t, s.Ping(ctx), p.press(ctx, 0))
	equal(t, "the pause from the outage", s.Reserve(ctx, "chat", 0, 0).Round(time.Hour), 30*time.Hour)
	view(t, s, func(tx *Tx) { equal(t, "moves", got(tx.Game(1)).Position.Moves, 12) })
	equal(t, "times that the work was ended", len(events), 0)
	stop()
	lacks(t, log.String(), server.Password)
}

func TestPostgresOpening(t *testing.T) {
	server := pgtest.Start(t)
	t.Run("several start together", func(t *testing.T) {
		o := Options{URL: server.URL(t)}
		var secrets [5][32]byte
		var all sync.WaitGroup
		for i := range secrets {
			all.Go(func() {
				s, err := Open(t.Context(), o)
				failsWith(t, err, nil)
				if err == nil {
					secrets[i] = s.Secret()
					failsWith(t, s.Close(), nil)
				}
			})
		}
		all.Wait()
		for _, secret := range secrets {
			equal(t, "secret", secret, secrets[0])
		}
	})
	t.Run("a newer schema is refused untouched", func(t *testing.T) {
		o := Options{URL: server.URL(t)}
		s := open(t, o)
		populate(t, s)
		before := export(t, s, "")
		pgtest.Exec(t, o.URL, "INSERT INTO chat2048_migrations (version_id, is_applied) VALUES (9999, true)")
		_, err := Open(t.Context(), o)
		failsSaying(t, err, "newer than this release")
		failsWith(t, err, ErrUnusable)
		equal(t, "export", export(t, s, ""), before)
	})
	t.Run("a wrong password is not repeated", func(t *testing.T) {
		_, err := Open(t.Context(), Options{URL: strings.Replace(server.URL(t), server.Password, "hunter2", 1)})
		failsSaying(t, err, "password authentication failed")
		lacks(t, fmt.Sprint(err), "hunter2")
	})
	t.Run("a damaged record costs one game", func(t *testing.T) {
		o := Options{URL: server.URL(t)}
		s := open(t, o)
		update(t, s, func(tx *Tx) {
			for id := GameID(1); id <= manyGames; id++ {
				g := newGame(id, SoloGame, ann, group)
				g.Post.Message = marker(id)
				must(tx.PutGame(g))
			}
		})
		pgtest.Exec(t, o.URL, `UPDATE games SET data = '{"position": {"board": [3]}}' WHERE id = 150`)
		equal(t, "lost", survives(t, s), []GameID{150})
		update(t, s, func(tx *Tx) { must(tx.PutGame(newGame(150, SoloGame, bob, group))) })
		sound(t, s)
	})
	t.Run("ping fails while commits are refused", func(t *testing.T) {
		o := Options{URL: server.URL(t)}
		p := (&presser{s: open(t, o)}).seatAll(t, 1)
		pgtest.Exec(t, o.URL, `CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
			CREATE TRIGGER full_disk BEFORE INSERT ON games EXECUTE FUNCTION full_disk();
			CREATE TRIGGER full_disk BEFORE UPDATE ON secrets EXECUTE FUNCTION full_disk()`)
		failsSaying(t, p.move(t.Context(), 0), "disk_full")
		failsSaying(t, p.s.Ping(t.Context()), "disk_full")
		pgtest.Exec(t, o.URL, "DROP FUNCTION full_disk CASCADE")
		ok(t, p.s.Ping(t.Context()), p.move(t.Context(), 0))
	})
}

func TestPostgresClearsABacklogOfReceipts(t *testing.T) {
	o := Options{URL: pgtest.Start(t).URL(t)}
	s := open(t, o)
	// The trigger stands for a backlog that one statement could not clear in time.
	pgtest.Exec(t, o.URL, `INSERT INTO receipts SELECT n, now() - interval '1 hour' FROM generate_series(1, 50000) AS n;
		CREATE FUNCTION too_many() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ASSERT (SELECT count(*) FROM gone) < 50000; RETURN NULL; END $$;
		CREATE TRIGGER slow AFTER DELETE ON receipts REFERENCING OLD TABLE AS gone EXECUTE FUNCTION too_many()`)
	ok(t, s.Sweep(t.Context(), noon))
	pgtest.Exec(t, o.URL, `DO $$ BEGIN ASSERT (SELECT count(*) FROM receipts) = 1, 'only the fresh receipt should be left'; END $$`)
}
