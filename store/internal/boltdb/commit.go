package boltdb

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"chat2048/store/internal/backend"
)

const (
	// maxGroup is the most updates in one commit. It bounds how long each of them waits.
	maxGroup = 512
	// commitGap is the least time between the starts of two commits while updates overlap. A commit's cost is mostly
	// its two syncs, however much it holds. Without the gap, a fast disk would finish each commit before the next
	// press arrives, and every press would pay for its own syncs. A lone player's updates never overlap, so they
	// never wait.
	commitGap = 4 * time.Millisecond
)

// A queue implements group commit. The first waiting caller becomes the leader: it runs its own update and those
// behind it in one transaction, and then makes the next waiting caller the leader. So no background goroutine is
// needed.
type queue struct {
	mu      sync.Mutex
	waiting []*update
	// hasLeader is true while some caller is the leader.
	hasLeader bool
	// began is when the last commit started. overlapping is true if that commit held several updates, or if another
	// update arrived while it ran.
	began       time.Time
	overlapping bool
}

// An update is one caller's function, waiting in the queue.
type update struct {
	fn  func(*tx) error
	err error
	// wake receives true when the caller becomes the leader, or false when another leader has set err.
	wake chan bool
}

var (
	errNothingWritten = errors.New("nothing was written")
	errAbandoned      = errors.New("the commit was abandoned")
)

// update queues fn, and returns its outcome once its group has been committed.
func (db *DB) update(ctx context.Context, fn func(*tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if db.options.ReadOnly {
		return backend.ErrOpenedReadOnly
	}
	u := &update{fn: fn, err: errAbandoned, wake: make(chan bool, 1)}
	if db.queue.join(u) || <-u.wake {
		group := db.queue.take()
		defer db.queue.release(group)
		db.commit(group)
	}
	return u.err
}

// join adds an update to the queue, and reports whether its caller is now the leader.
func (q *queue) join(u *update) (lead bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, u)
	if q.hasLeader {
		q.overlapping = true
		return false
	}
	q.hasLeader = true
	return true
}

// take removes the next group from the queue. If updates are overlapping, it first waits for the rest of commitGap.
func (q *queue) take() []*update {
	q.mu.Lock()
	defer q.mu.Unlock()
	if wait := commitGap - time.Since(q.began); q.overlapping && wait > 0 && len(q.waiting) < maxGroup {
		q.mu.Unlock()
		time.Sleep(wait)
		q.mu.Lock()
	}
	n := min(len(q.waiting), maxGroup)
	group := q.waiting[:n:n]
	q.waiting = append([]*update(nil), q.waiting[n:]...)
	q.began, q.overlapping = time.Now(), n > 1
	return group
}

// release wakes the callers of a committed group, and makes the next waiting caller the leader.
func (q *queue) release(group []*update) {
	q.mu.Lock()
	q.hasLeader = len(q.waiting) > 0
	if q.hasLeader {
		q.waiting[0].wake <- true
	}
	q.mu.Unlock()
	for _, u := range group[1:] {
		u.wake <- false
	}
}

// commit runs a group in one transaction, and sets the outcome of each update.
func (db *DB) commit(group []*update) {
	outcomes := make([]error, len(group))
	var writes int
	var start time.Time
	err := catchDamage(func() error {
		return db.bolt.Update(func(b *bbolt.Tx) error {
			t := &tx{db: db, bolt: b, indexed: map[*byte][][]backend.Key{}}
			for i, u := range group {
				t.undo = t.undo[:0]
				clear(t.indexed)
				outcomes[i] = u.fn(t)
				if outcomes[i] != nil {
					t.undoTo(0)
				}
				if len(t.undo) > 0 {
					writes++
				}
			}
			if writes == 0 {
				return errNothingWritten
			}
			start = time.Now()
			return nil
		})
	})
	switch {
	case err == nil:
		db.failing.Store(false)
		db.committed.Store(true)
		if db.options.OnCommit != nil {
			db.options.OnCommit(time.Since(start), writes)
		}
	case errors.Is(err, errNothingWritten):
	case len(group) > 1:
		// The shared commit failed. One update may be the cause, and the others may have read its unsaved writes. So
		// each runs again in a commit of its own.
		for i := range group {
			db.commit(group[i : i+1])
		}
		return
	default:
		db.failing.Store(true)
		outcomes[0] = fmt.Errorf("commit: %w", err)
	}
	for i, u := range group {
		u.err = outcomes[i]
	}
}
