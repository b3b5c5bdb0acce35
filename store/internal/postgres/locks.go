package postgres

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/semaphore"

	"chat2048/store/internal/backend"
)

// Updates are made serializable by two-phase locking. An update locks each key before it reads it, whether or not
// the record exists, and each range before it scans it. So the presses of one game queue up. Under the server's
// SERIALIZABLE level they would abort each other instead, and so would unrelated presses whose event ids fall on the
// same index page.
//
// Each lock is taken twice. A lock in this process separates the updates that share a transaction (see convoy.go).
// An advisory lock in the server separates the transactions.
//
// An update waits only for its first set of locks, which it takes in the order of their ids. If a later lock is
// busy, the update releases everything and starts again, this time waiting for all the locks that it has asked for
// so far. So updates cannot deadlock.

// A lockMode is the weight that a holder takes of a lock's semaphore. An exclusive holder takes all of it.
type lockMode int64

const (
	shared    lockMode = 1
	exclusive lockMode = 1 << 30
)

// A lockSet gives the mode of each lock, by its id.
type lockSet map[int64]lockMode

func (s lockSet) add(id int64, mode lockMode) { s[id] = max(s[id], mode) }

func (s lockSet) addAll(other lockSet) {
	for id, mode := range other {
		s.add(id, mode)
	}
}

func (s lockSet) inOrder() []int64 { return slices.Sorted(maps.Keys(s)) }

func (s lockSet) arguments() []any {
	ids := s.inOrder()
	isExclusive := make([]bool, len(ids))
	for i, id := range ids {
		isExclusive[i] = s[id] == exclusive
	}
	return []any{ids, isExclusive}
}

// wait returns a statement that takes the locks, in order.
func (s lockSet) wait() statement {
	return statement{args: s.arguments(), sql: `SELECT
		CASE WHEN alone THEN pg_advisory_xact_lock(id) ELSE pg_advisory_xact_lock_shared(id) END
		FROM unnest($1::bigint[], $2::boolean[]) AS l(id, alone)`}
}

// try returns a statement that takes the locks that are free, and adds the others to denied.
func (s lockSet) try(denied lockSet) statement {
	return statement{
		sql: `SELECT id FROM unnest($1::bigint[], $2::boolean[]) AS l(id, alone) WHERE NOT
			CASE WHEN alone THEN pg_try_advisory_xact_lock(id) ELSE pg_try_advisory_xact_lock_shared(id) END`,
		args: s.arguments(),
		row: func(row pgx.Row) error {
			var id int64
			err := row.Scan(&id)
			denied.add(id, exclusive)
			return err
		},
	}
}

func (s lockSet) overlaps(other lockSet) bool {
	for id := range s {
		if other[id] != 0 {
			return true
		}
	}
	return false
}

// terminateHolder returns a statement that ends the other session that holds a lock. Use it only for a lock with a
// random id, whose holder can only be a connection that this process has lost.
func terminateHolder(id int64) statement {
	return statement{args: []any{id}, sql: `SELECT pg_terminate_backend(pid) FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 1 AND granted AND pid <> pg_backend_pid()
		AND (classid::bigint << 32 | objid::bigint) = $1`}
}

// lockID hashes a name, given in parts, to the id of an advisory lock.
func (db *DB) lockID(parts ...any) int64 {
	sum := sha256.Sum256(append(backend.Key{db.schema}, parts...).Encode())
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// lockColumn returns the position in a table's key of the first column that has a Lock, or -1 if no column has.
func lockColumn(t *backend.Table) int {
	return slices.IndexFunc(t.Key, func(c backend.Column) bool { return c.Lock != "" })
}

// keyLock returns the id of the lock that covers a record.
func (db *DB) keyLock(t *backend.Table, key backend.Key) int64 {
	if i := lockColumn(t); i >= 0 {
		return db.lockID("family", t.Key[i].Lock, key[i])
	}
	return db.lockID(append(backend.Key{"key", t.Name}, key...)...)
}

// rangeLock returns the id of the lock that covers all entries of an index with the same first column as this entry.
// An index that starts with a time has a single lock. A scan takes the lock exclusively. Updates that add or remove
// entries share it.
func (db *DB) rangeLock(t *backend.Table, index *backend.Index, entry backend.Key) int64 {
	switch first := index.Columns[0]; {
	case first.Lock != "":
		return db.lockID("family", first.Lock, entry[0])
	case first.Type == backend.Time:
		return db.lockID("range", t.Name, index.Name)
	}
	return db.lockID("range", t.Name, index.Name, entry[0])
}

// localLocks holds the in-process locks, which keep this process's updates apart. The zero value is ready.
type localLocks struct {
	mu    sync.Mutex
	inUse map[int64]*localLock
}

type localLock struct {
	*semaphore.Weighted
	// claims sums the weights that are held or waited for. At zero, the lock is removed from the map.
	claims lockMode
}

// claim adds a weight, which may be negative, to a lock's claims. It creates the lock if need be.
func (l *localLocks) claim(id int64, share lockMode) *localLock {
	l.mu.Lock()
	defer l.mu.Unlock()
	lock := l.inUse[id]
	if lock == nil {
		if l.inUse == nil {
			l.inUse = map[int64]*localLock{}
		}
		lock = &localLock{Weighted: semaphore.NewWeighted(int64(exclusive))}
		l.inUse[id] = lock
	}
	lock.claims += share
	if lock.claims == 0 {
		delete(l.inUse, id)
	}
	return lock
}

// take acquires the wanted locks, adds them to held, and reports whether it got them all. It waits for a busy lock
// only if held was empty.
func (l *localLocks) take(ctx context.Context, held, wanted lockSet) bool {
	mayWait := len(held) == 0
	for _, id := range wanted.inOrder() {
		share := wanted[id] - held[id]
		lock := l.claim(id, share)
		if !lock.TryAcquire(int64(share)) && (!mayWait || !lock.await(ctx, share)) {
			l.claim(id, -share)
			return false
		}
		held[id] = wanted[id]
	}
	return true
}

func (lock *localLock) await(ctx context.Context, share lockMode) bool {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	return lock.Acquire(ctx, int64(share)) == nil
}

func (l *localLocks) release(held lockSet) {
	for id, share := range held {
		l.claim(id, -share).Release(int64(share))
	}
}
