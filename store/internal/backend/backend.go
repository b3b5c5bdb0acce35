// Package backend says what the store needs of a database: tables of records, found by key or
// by index, in transactions. It knows nothing of the game, and the databases know only this.
package backend

import (
	"context"
	"errors"
	"time"
)

// Errors that every database reports in the same way.
var (
	ErrDamaged  = errors.New("the store is damaged")
	ErrLocked   = errors.New("another process is using the store")
	ErrReadOnly = errors.New("a view cannot write")
)

// A Database holds the tables that it was opened with.
type Database interface {
	// Update runs fn, perhaps more than once, in a serializable transaction that is durable on return.
	Update(ctx context.Context, fn func(Tx) error) error
	// ExpectCrowd says that many updates will come in the next moments.
	ExpectCrowd()
	// View runs fn once, on a consistent state.
	View(ctx context.Context, fn func(Tx) error) error
	// Snapshot is View for an fn that takes long. It may use the directory for a temporary file.
	Snapshot(ctx context.Context, dir string, fn func(Tx) error) error
	// Load adds rows whose keys are not in use.
	Load(ctx context.Context, t *Table, rows []Row) error
	// Expire deletes up to limit records whose [Table.Expiry] is not after now, and counts them.
	Expire(ctx context.Context, t *Table, now time.Time, limit int) (int, error)
	// Audit describes each way in which the table's indexes disagree with its records.
	Audit(ctx context.Context, t *Table) ([]string, error)
	Ping(ctx context.Context) error
	Close() error
	Peers
}

// Peers orders the processes that share a database. The store's methods of the same names give the contracts.
type Peers interface {
	Shared() bool
	TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error)
	Lead(ctx context.Context, duty string, work func(context.Context) error) error
	Reserve(ctx context.Context, name string, every time.Duration, burst int) time.Duration
	Pause(ctx context.Context, name string, d time.Duration)
	// DropIdlePaces forgets the paces that would make nobody wait.
	DropIdlePaces(ctx context.Context) error
}

// A Tx is a transaction. A record is a pointer of the type that [Table.New] makes, and
// is never shared between the caller and the database.
type Tx interface {
	// Get returns nil if there is no such record.
	Get(t *Table, key Key) (any, error)
	// Put replaces the record, also a damaged one, and keeps the indexes. A nil record deletes it.
	Put(t *Table, key Key, record any) error
	// Scan returns the rows that a query selects. It goes on past damage.
	Scan(q Query) ([]Row, error)
	// Count counts the rows that a query selects, without reading them.
	Count(q Query) (int, error)
}

// A Query selects a run of records in the order of an index.
type Query struct {
	Table *Table
	// By names the index. If it is empty, the order is that of the table's key.
	By string
	// Prefix fixes the first columns of the order.
	Prefix Key
	// After and Before, if set, are exclusive bounds on the columns that follow Prefix.
	// After gives all of them, and Before may give only the first few.
	After, Before Key
	// Offset leaves out the first rows.
	Offset int
	// Limit, if above zero, ends the run after that many undamaged rows.
	Limit int
	// KeysOnly leaves the records unread.
	KeysOnly bool
}

// A Row is a record with its key, or the damage that was found in its place.
type Row struct {
	// Key is nil if the damage hides it.
	Key    Key
	Record any
	Damage error
}
