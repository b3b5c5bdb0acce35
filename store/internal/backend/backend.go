// Package backend defines what the store needs from a database: tables of records that are found by key or by index,
// in transactions. Neither this package nor its implementations know about the game.
package backend

import (
	"context"
	"errors"
	"time"

	"chat2048/store/internal/pace"
)

// Errors that every database reports in the same way.
var (
	ErrDamaged        = errors.New("the store is damaged")
	ErrLocked         = errors.New("another process is using the store")
	ErrReadOnly       = errors.New("a view cannot write")
	ErrOpenedReadOnly = errors.New("the store was opened for reading only")
	ErrUnknownOutcome = errors.New("it is unknown whether the update was saved")
	ErrUnusable       = errors.New("the store cannot be used")
)

// Unusable wraps an error so that it matches [ErrUnusable] and keeps its message.
func Unusable(err error) error { return unusable{err} }

type unusable struct{ error }

func (unusable) Is(target error) bool { return target == ErrUnusable }

// A Database holds the tables that it was opened with.
type Database interface {
	// Update runs fn, perhaps more than once, in a serializable transaction that is durable on return.
	Update(ctx context.Context, fn func(Tx) error) error
	// Format is the version of the stored tables. It is older than the program's only if the database was not
	// upgraded.
	Format() int
	// View runs fn once, on a consistent state.
	View(ctx context.Context, fn func(Tx) error) error
	// Snapshot works like View, but suits a function that runs for a long time. It may put a temporary file in dir.
	Snapshot(ctx context.Context, dir string, fn func(Tx) error) error
	// Load inserts rows in bulk. Their keys must not be in use.
	Load(ctx context.Context, t *Table, rows []Row) error
	// Expire deletes up to limit records whose [Table.Expiry] is not after now, and counts them.
	Expire(ctx context.Context, t *Table, now time.Time, limit int) (int, error)
	// Audit describes each way in which the table's indexes disagree with its records.
	Audit(ctx context.Context, t *Table) ([]string, error)
	Ping(ctx context.Context) error
	Close() error
	Peers
}

// Peers coordinates the processes that share a database. Most methods are documented in package store, under the
// same names.
type Peers interface {
	Shared() bool
	TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error)
	// TryLockAndRead works like TryLock, and also reads a record once it has the lock. A damaged record is returned as
	// nil. Its unlock may return before the lock is released.
	TryLockAndRead(ctx context.Context, name string, t *Table, key Key) (unlock func(), ok bool, record any, err error)
	Tell(ctx context.Context, n News) error
	Listen(ctx context.Context, topic string, hear func(news string), missed func())
	Lead(ctx context.Context, duty string, work func(context.Context) error) error
	Reserve(ctx context.Context, paces []pace.Pace) (taken int, wait time.Duration)
	Pause(ctx context.Context, name string, d time.Duration)
	// Tidy does the database's own cleaning, such as deleting idle paces or wiping free pages. Call it every minute or so.
	Tidy(ctx context.Context) error
}

// News is a message for the other processes.
type News struct{ Topic, Text string }

// A Tx is a transaction. A record is a pointer of the type that [Table.New] returns. Records are copied on the way in and
// out, so the caller may change its copy.
type Tx interface {
	// Expect prefetches a record that is about to be read or written, so that one round trip can fetch several records.
	Expect(t *Table, key Key)
	// Tell sends news once the update has committed.
	Tell(n News) error
	// Get returns nil if there is no such record.
	Get(t *Table, key Key) (any, error)
	// Put replaces the record, even a damaged one, and updates the indexes. A nil record deletes it.
	Put(t *Table, key Key, record any) error
	// Scan returns the rows that a query selects. A damaged record becomes a row with Damage set.
	Scan(q Query) ([]Row, error)
	// Count counts the rows that a query selects, without reading them.
	Count(q Query) (int, error)
}

// A Query selects a range of records in the order of an index.
type Query struct {
	Table *Table
	// By names the index. If it is empty, the order is that of the table's key.
	By string
	// Prefix gives the values that the first columns of the index must have.
	Prefix Key
	// After and Before, if set, are exclusive bounds on the columns that follow Prefix. After must give a value for
	// each of those columns. Before may give only the first few.
	After, Before Key
	// Offset leaves out the first rows.
	Offset int
	// Limit, if above zero, is the most undamaged rows to return.
	Limit int
	// KeysOnly leaves the records unread.
	KeysOnly bool
}

// A Row is a record with its key, or the damage that was found in its place.
type Row struct {
	// Key is nil if the key itself cannot be read.
	Key    Key
	Record any
	Damage error
}
