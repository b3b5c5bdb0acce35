package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"chat2048/store/internal/backend"
)

// FormatVersion is the version of the store that this release writes. [Open] upgrades an older one, and refuses a newer.
const FormatVersion = 3

var (
	// ErrLocked is returned when another process holds the file.
	ErrLocked = backend.ErrLocked
	// ErrDamaged is returned for a record, a page or a file that cannot be read.
	ErrDamaged = backend.ErrDamaged
	// ErrUnusable is returned by [Open] when a retry cannot help: the store has a newer format, is not a chat2048
	// store or is an unfinished copy, or its URL is malformed.
	ErrUnusable = backend.ErrUnusable
	// ErrNotEmpty is returned when the target of a copy, or a database to restore to, already holds records.
	ErrNotEmpty = errors.New("the target store is not empty")
	// ErrNoPlayer is returned when the store holds nothing about a player.
	ErrNoPlayer = errors.New("no such player")
	// ErrUnknownOutcome is returned by [Store.Update] when the connection broke during the commit, and the database
	// stayed unreachable for some seconds. The update may or may not have been saved. After any other error, nothing
	// was saved.
	ErrUnknownOutcome = backend.ErrUnknownOutcome

	errUnfinishedCopy = backend.Unusable(errors.New("it is an unfinished copy: remove it, and copy or restore again"))
)

// Options say which store to open.
type Options struct {
	// Path is the bbolt file. A missing directory is created, readable only by its owner.
	Path string
	// URL, if set, is a PostgreSQL database to use in place of the file.
	URL string
	// Log may be nil.
	Log *slog.Logger
	// OnCommit, if set, is told how long each commit took and how many updates shared it.
	OnCommit func(took time.Duration, writes int)
	// MustExist makes [Open] fail instead of creating a new store.
	MustExist bool
	// ReadOnly opens an existing store without changing it or creating any file beside it. A store of an older
	// format is not upgraded, and then supports only [Store.Check], [Store.Backup], [Store.Export] and [Copy].
	ReadOnly bool
}

// A Store is everything that the bot remembers. It is safe for concurrent use.
type Store struct {
	db  backend.Database
	log *slog.Logger
	// path is empty for PostgreSQL.
	path   string
	secret atomic.Pointer[secret]
}

// Secret returns random bytes that were made with the store. [Store.Backup] and [Copy] carry them over.
func (s *Store) Secret() [32]byte { return s.secret.Load().Value }

// Close waits for the transactions under way, and releases the store.
func (s *Store) Close() error { return s.db.Close() }

// Ping fails while the store cannot be reached, or cannot commit.
func (s *Store) Ping(ctx context.Context) error { return s.db.Ping(ctx) }

// Shared reports whether other processes may have the store open too.
func (s *Store) Shared() bool { return s.db.Shared() }

// Update runs fn in a serializable transaction, which is durable once Update returns nil. If fn fails or panics,
// only its own writes are undone. If it writes nothing, the disk is not synced.
//
// fn may run more than once, and on another goroutine. Other updates wait for it, so it must not use the network or
// start a transaction. It should return errors from the [Tx] unchanged, except perhaps [ErrDamaged]: an error may
// only mean that fn conflicted with another update and will be run again.
func (s *Store) Update(ctx context.Context, fn func(*Tx) error) error {
	return s.db.Update(ctx, s.contained(fn))
}

// View runs fn once, on a consistent state of the store. It must not start another transaction.
func (s *Store) View(ctx context.Context, fn func(*Tx) error) error {
	return s.db.View(ctx, s.contained(fn))
}

// contained wraps fn so that a panic becomes its error. Updates share goroutines and commits, so a panic would
// otherwise hit another caller.
func (s *Store) contained(fn func(*Tx) error) func(backend.Tx) error {
	return func(db backend.Tx) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				s.log.Error("a transaction panicked", "panic", cause, "stack", string(debug.Stack()))
				err = fmt.Errorf("a transaction panicked: %v", cause)
			}
		}()
		return fn(&Tx{db: db, format: s.db.Format()})
	}
}

// sweepBatch is how many records one transaction of a sweep drops.
const sweepBatch = 500

// Sweep drops the remembered keys, ranks and deletions that have expired by now, in small transactions.
// On a file, it also wipes the free pages every ten minutes, as [Store.Close] does.
func (s *Store) Sweep(ctx context.Context, now time.Time) error {
	for _, t := range []*backend.Table{memos.Table, ranks.Table, deletions.Table} {
		for dropped := sweepBatch; dropped == sweepBatch; {
			var err error
			dropped, err = s.db.Expire(ctx, t, now, sweepBatch)
			if err != nil {
				return fmt.Errorf("sweep %s: %w", t.Name, err)
			}
		}
	}
	return s.db.Tidy(ctx)
}
