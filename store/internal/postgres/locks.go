package postgres

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"chat2048/store/internal/backend"
)

// Updates are serializable by two-phase locking, with the server's advisory locks: an update
// locks each key before it reads it, present or not, and each range before it scans it. So the
// presses of one game wait in line. Under the SERIALIZABLE level they would abort each other,
// as would unrelated presses whose event ids fall on one index page.
//
// An update does not know its keys ahead, so two can deadlock. One then gives way after
// shortWait, and starts again by taking all the locks that it has asked for, in order.
const (
	shortWait = 200 * time.Millisecond
	// orderedWait is below patience, so that waiting is not mistaken for an outage.
	orderedWait = 1500 * time.Millisecond
	// maxWait is how long an update keeps trying.
	maxWait = 20 * time.Second
	// maxLocks spares the server's lock table. An update that needs more takes the whole store instead.
	maxLocks = 256
)

var errTooManyLocks = errors.New("the update needs the whole store")

type lockMode uint8

const (
	shared lockMode = iota + 1
	exclusive
)

// A lockSet gives the mode of each lock, by its id.
type lockSet map[int64]lockMode

func (s lockSet) add(id int64, mode lockMode) { s[id] = max(s[id], mode) }

// A lockPlan is what an update has learnt of its needs, over all its attempts.
type lockPlan struct {
	wanted     lockSet
	wholeStore bool
}

func (db *DB) lockID(parts ...any) int64 {
	sum := sha256.Sum256(append(backend.Key{db.schema}, parts...).Encode())
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func (db *DB) keyLock(t *backend.Table, key backend.Key) int64 {
	return db.lockID(append(backend.Key{"key", t.Name}, key...)...)
}

// rangeLock stands for the entries of an index that start as this one does. An index
// by time has one lock in all. A scan holds it alone, and writers of entries share it.
func (db *DB) rangeLock(t *backend.Table, index *backend.Index, entry backend.Key) int64 {
	if index.Columns[0].Type == backend.Time {
		return db.lockID("range", t.Name, index.Name)
	}
	return db.lockID("range", t.Name, index.Name, entry[0])
}

// beginUpdate queues the start of an attempt.
func (t *tx) beginUpdate() {
	t.queue(statement{sql: "BEGIN ISOLATION LEVEL READ COMMITTED"})
	// A process that freezes must not keep its locks.
	t.queue(statement{sql: "SET LOCAL idle_in_transaction_session_timeout = '10s'"})
	t.waitAtMost(orderedWait)
	if t.plan.wholeStore {
		t.queueLock(t.db.lockID("store"), exclusive)
		return
	}
	t.queueLock(t.db.lockID("store"), shared)
	t.lockAll(t.plan.wanted)
	t.waitAtMost(shortWait)
}

func (t *tx) waitAtMost(d time.Duration) {
	t.queue(statement{sql: fmt.Sprintf("SET LOCAL lock_timeout = %d", d.Milliseconds())})
}

func (t *tx) lockAll(locks lockSet) {
	for _, id := range slices.Sorted(maps.Keys(locks)) {
		t.lock(id, locks[id])
	}
}

// lock queues the taking of a lock, if this is an update that does not hold it yet.
func (t *tx) lock(id int64, mode lockMode) {
	if t.plan == nil || t.plan.wholeStore || t.held[id] >= mode || t.err != nil {
		return
	}
	if len(t.held) >= maxLocks {
		t.plan.wholeStore, t.err = true, errTooManyLocks
		return
	}
	t.held.add(id, mode)
	t.plan.wanted.add(id, mode)
	t.queueLock(id, mode)
}

func (t *tx) queueLock(id int64, mode lockMode) {
	sql := "SELECT pg_advisory_xact_lock($1)"
	if mode == shared {
		sql = "SELECT pg_advisory_xact_lock_shared($1)"
	}
	t.queue(statement{sql: sql, args: []any{id}})
}

// noteChanges notes the ranges that a write adds to or takes from. Nobody sees the write
// before the commit, so they are locked only then.
func (t *tx) noteChanges(table *backend.Table, key backend.Key, old, record any) error {
	for _, index := range append([]*backend.Index{table.Primary}, table.Indexes...) {
		// No update scans by expiry, and a key of one column has no ranges.
		if len(index.Columns) == 1 || index != table.Primary && index.Name == table.Expiry {
			continue
		}
		gone, come := index.Changes(key, old, record)
		for _, encoded := range slices.Concat(gone, come) {
			entry, err := index.Decode([]byte(encoded))
			if err != nil {
				return err
			}
			t.changed.add(t.db.rangeLock(table, index, entry), shared)
		}
	}
	return nil
}

// contended reports whether an attempt failed only for want of a lock.
func contended(err error) bool {
	const lockNotAvailable, deadlockDetected = "55P03", "40P01"
	code, _ := refusal(err)
	return code == lockNotAvailable || code == deadlockDetected || errors.Is(err, errTooManyLocks)
}
