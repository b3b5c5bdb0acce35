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
	// maxGroup bounds the updates in one commit, and so the wait of each.
	maxGroup = 512
	// Most of a commit's cost is its two syncs, whatever it holds, and a fast disk is done with one
	// press before the next arrives. So while updates overlap, commits start at least gap apart.
	// Those of a lone player never overlap, and never wait.
	gap = 4 * time.Millisecond
)

// A queue gathers updates into groups that share a commit. The first caller in line commits
// for all who wait behind it, and then passes that job on, so no goroutine is needed.
type queue struct {
	mu      sync.Mutex
	waiting []*update
	// led says that some caller has the job.
	led bool
	// began is when the last commit did, and crowded says that it was shared, or that an update came during it.
	began   time.Time
	crowded bool
}

type update struct {
	fn  func(*tx) error
	err error
	// wake says true if the caller is to commit the next group, and false once err is final.
	wake chan bool
}

var (
	errNothingWritten = errors.New("nothing was written")
	errAbandoned      = errors.New("the commit was abandoned")
)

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

// join adds an update to the line, and reports whether its caller is to commit it.
func (q *queue) join(u *update) (lead bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, u)
	if q.led {
		q.crowded = true
		return false
	}
	q.led = true
	return true
}

// take returns the next group, once it is time to commit it.
func (q *queue) take() []*update {
	q.mu.Lock()
	defer q.mu.Unlock()
	if wait := gap - time.Since(q.began); q.crowded && wait > 0 && len(q.waiting) < maxGroup {
		q.mu.Unlock()
		time.Sleep(wait)
		q.mu.Lock()
	}
	n := min(len(q.waiting), maxGroup)
	group := q.waiting[:n:n]
	q.waiting = append([]*update(nil), q.waiting[n:]...)
	q.began, q.crowded = time.Now(), n > 1
	return group
}

// release answers a group's callers, and passes the job on.
func (q *queue) release(group []*update) {
	q.mu.Lock()
	if q.led = len(q.waiting) > 0; q.led {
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
	err := guard(func() error {
		return db.bolt.Update(func(b *bbolt.Tx) error {
			t := &tx{db: db, bolt: b, indexed: map[*byte][][]backend.Key{}}
			for i, u := range group {
				t.undo = t.undo[:0]
				clear(t.indexed)
				if outcomes[i] = u.fn(t); outcomes[i] != nil {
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
		if db.options.OnCommit != nil {
			db.options.OnCommit(time.Since(start), writes)
		}
	case errors.Is(err, errNothingWritten):
	case len(group) > 1:
		// One update may be to blame, and any of them may have read what was not saved.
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
