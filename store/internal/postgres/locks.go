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

// Updates are serializable by two-phase locking: an update locks each key before it reads it, present
// or not, and each range before it scans it. So the presses of one game wait in line. Under the
// SERIALIZABLE level they would abort each other, as would unrelated presses whose event ids fall on
// one index page.
//
// Each lock is taken twice: in this process, which keeps apart the updates that share a transaction,
// and as an advisory lock of the server's, which keeps transactions apart.
//
// An update waits only for its first locks, in the order of their ids. If a later one is not free, the
// update gives way, and starts again by waiting for all that it has asked for. So none can deadlock.

// A lockMode is a share of a lock, so the larger covers the smaller.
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
	alone := make([]bool, len(ids))
	for i, id := range ids {
		alone[i] = s[id] == exclusive
	}
	return []any{ids, alone}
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

// evict returns a statement that ends the session which holds a lock, be it ours no longer.
// It is for a random lock, which only a connection that this process has lost can hold.
func evict(id int64) statement {
	return statement{args: []any{id}, sql: `SELECT pg_terminate_backend(pid) FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 1 AND granted AND pid <> pg_backend_pid()
		AND (classid::bigint << 32 | objid::bigint) = $1`}
}

func (db *DB) lockID(parts ...any) int64 {
	sum := sha256.Sum256(append(backend.Key{db.schema}, parts...).Encode())
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// guard returns the place in a table's key of the column that its records are locked by, or -1.
func guard(t *backend.Table) int {
	return slices.IndexFunc(t.Key, func(c backend.Column) bool { return c.Lock != "" })
}

func (db *DB) keyLock(t *backend.Table, key backend.Key) int64 {
	if i := guard(t); i >= 0 {
		return db.lockID("family", t.Key[i].Lock, key[i])
	}
	return db.lockID(append(backend.Key{"key", t.Name}, key...)...)
}

// rangeLock stands for the entries of an index that start as this one does. An index
// by time has one lock in all. A scan holds it alone, and writers of entries share it.
func (db *DB) rangeLock(t *backend.Table, index *backend.Index, entry backend.Key) int64 {
	switch first := index.Columns[0]; {
	case first.Lock != "":
		return db.lockID("family", first.Lock, entry[0])
	case first.Type == backend.Time:
		return db.lockID("range", t.Name, index.Name)
	}
	return db.lockID("range", t.Name, index.Name, entry[0])
}

// localLocks are the locks among this process's updates. The zero value is ready.
type localLocks struct {
	mu    sync.Mutex
	inUse map[int64]*localLock
}

type localLock struct {
	*semaphore.Weighted
	// claims sums the shares that are held or waited for.
	claims lockMode
}

// claim adds to a lock's claims, or with a negative share takes from them.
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
	if lock.claims += share; lock.claims == 0 {
		delete(l.inUse, id)
	}
	return lock
}

// take adds locks to those that are held, and reports whether it got them all. Only one who holds none waits.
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
