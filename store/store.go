package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"chat2048/store/internal/backend"
	"chat2048/store/internal/boltdb"
	"chat2048/store/internal/postgres"
)

// FormatVersion is the version of the file that this release writes. A newer file is refused.
const FormatVersion = 1

var (
	// ErrLocked is returned when another process holds the file.
	ErrLocked = backend.ErrLocked
	// ErrDamaged is returned for a record, a page or a file that cannot be read.
	ErrDamaged = backend.ErrDamaged
	// ErrNoPlayer is returned when a player is asked for of whom nothing is kept.
	ErrNoPlayer = errors.New("no such player")

	errUnfinishedCopy = errors.New("it is an unfinished copy: remove it, and copy or restore again")
)

// Options say which store to open.
type Options struct {
	// Path is the bbolt file. Its directory is created, for its owner alone.
	Path string
	// URL, if set, is a PostgreSQL database to use in place of the file.
	URL string
	// Log may be nil.
	Log *slog.Logger
	// OnCommit, if set, is told how long each commit took and how many updates shared it.
	OnCommit func(took time.Duration, writes int)
	// MustExist refuses to make a new store.
	MustExist bool
}

// A Store is everything that the bot remembers. It is safe for concurrent use.
type Store struct {
	db  backend.Database
	log *slog.Logger
	// path is empty for PostgreSQL.
	path   string
	secret atomic.Pointer[secret]
}

// Open opens a store, making it if there is none. A store that it refuses is left untouched.
func Open(ctx context.Context, o Options) (*Store, error) {
	s := &Store{log: o.logger()}
	var err error
	switch {
	case o.URL != "":
		s.db, err = postgres.Open(ctx, postgres.Options{URL: o.URL, Create: !o.MustExist, Log: s.log, OnCommit: o.OnCommit})
	case o.Path != "":
		s.path = o.Path
		s.db, err = boltdb.Open(boltdb.Options{
			Path: o.Path, Format: FormatVersion, Tables: allTables(), Create: !o.MustExist, OnCommit: o.OnCommit,
		})
	default:
		err = errors.New("the store has neither a path nor a URL")
	}
	if err != nil {
		return nil, err
	}
	if err := s.loadSecret(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the store: %w", err), s.Close())
	}
	return s, nil
}

func (o Options) logger() *slog.Logger {
	if o.Log == nil {
		return slog.New(slog.DiscardHandler)
	}
	return o.Log
}

func secretKey() key { return key{"store"} }

// loadSecret reads the secret, and makes it in a new store.
func (s *Store) loadSecret(ctx context.Context) error {
	return s.Update(ctx, func(tx *Tx) error {
		found, err := secrets.get(tx, secretKey())
		if found == nil && err == nil {
			found = new(secret)
			_, _ = rand.Read(found.Value[:]) // It never fails.
			err = secrets.put(tx, secretKey(), found)
		}
		if found != nil && found.Copying {
			return errUnfinishedCopy
		}
		s.secret.Store(found)
		return err
	})
}

// Secret returns random bytes that were made with the store. [Store.Backup] and [Copy] carry them over.
func (s *Store) Secret() [32]byte { return s.secret.Load().Value }

// Close waits for the transactions under way, and releases the store.
func (s *Store) Close() error { return s.db.Close() }

// Ping fails while the store cannot be reached, or cannot commit.
func (s *Store) Ping(ctx context.Context) error { return s.db.Ping(ctx) }

// Shared reports whether other processes may have the store open too.
func (s *Store) Shared() bool { return s.db.Shared() }

// Update runs fn in a serializable transaction, which is durable once Update returns nil.
// If fn fails or panics, its writes are undone and nobody else's. If it writes nothing, nothing is synced.
//
// fn may run more than once, and on another goroutine. Other updates wait for it, so it must
// not use the network or start a transaction. It should return any error from the [Tx] but
// [ErrDamaged] as it is: the error may only mean that this run has to give way to another update.
func (s *Store) Update(ctx context.Context, fn func(*Tx) error) error {
	return s.db.Update(ctx, s.contained(fn))
}

// ExpectCrowd says that many people are playing right now. For the next moments an update may
// then wait some 40 ms, so that more of them share a commit. Otherwise none waits for another to come.
func (s *Store) ExpectCrowd() { s.db.ExpectCrowd() }

// View runs fn once, on a consistent state of the store. It must not start another transaction.
func (s *Store) View(ctx context.Context, fn func(*Tx) error) error {
	return s.db.View(ctx, s.contained(fn))
}

// contained turns a panic in fn into an error, since it may be running for another caller.
func (s *Store) contained(fn func(*Tx) error) func(backend.Tx) error {
	return func(db backend.Tx) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				s.log.Error("a transaction panicked", "panic", cause, "stack", string(debug.Stack()))
				err = fmt.Errorf("a transaction panicked: %v", cause)
			}
		}()
		return fn(&Tx{db: db})
	}
}

// sweepBatch is how many records one transaction of a sweep drops.
const sweepBatch = 500

// Sweep drops the remembered keys and the ranks that have expired by now, in small transactions.
func (s *Store) Sweep(ctx context.Context, now time.Time) error {
	for _, t := range []*backend.Table{memos.Table, ranks.Table} {
		for dropped := sweepBatch; dropped == sweepBatch; {
			var err error
			if dropped, err = s.db.Expire(ctx, t, now, sweepBatch); err != nil {
				return fmt.Errorf("sweep %s: %w", t.Name, err)
			}
		}
	}
	return s.db.DropIdlePaces(ctx)
}

// TryLock takes the named lock unless another process holds it. It does not keep goroutines of
// this process apart. Thousands may be held at once, and all are freed when the process dies.
func (s *Store) TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error) {
	return s.db.TryLock(ctx, name)
}

// Lead waits until this process alone holds the named duty, and then calls work. If the hold is
// lost, work's context ends, and Lead waits again. It returns when work returns of its own
// accord, or with nil when ctx ends.
func (s *Store) Lead(ctx context.Context, duty string, work func(context.Context) error) error {
	return s.db.Lead(ctx, duty, work)
}

// Reserve takes the next turn at a pace that all processes share, and returns how long to wait for
// it. Turns come once in every, in bursts of up to burst, in the order of asking and after any
// [Store.Pause]. If every is zero it takes no turn, and returns what is left of a pause.
// While the database is down, each process keeps the pace by itself.
func (s *Store) Reserve(ctx context.Context, name string, every time.Duration, burst int) time.Duration {
	return s.db.Reserve(ctx, name, every, burst)
}

// Pause makes the named pace give out no turn for d. It never shortens a pause.
func (s *Store) Pause(ctx context.Context, name string, d time.Duration) {
	s.db.Pause(ctx, name, d)
}
