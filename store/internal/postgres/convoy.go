package postgres

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"chat2048/store/internal/backend"
)

const (
	// convoyLanes convoys may be under way at once, each with up to convoySize updates.
	convoyLanes = 3
	convoySize  = 96
	// stragglerWait is how long a convoy waits for an update's function, once another is ready.
	stragglerWait = 100 * time.Millisecond
	// orderedWait is below patience, so that waiting for locks is not mistaken for an outage.
	orderedWait = 1500 * time.Millisecond
	// askFor is how long to try to learn the outcome of a commit whose answer was lost.
	askFor = 4 * time.Second
)

// A convoy is a transaction that updates share, along with its round trips and its commit. They hold
// different locks, so each runs on its caller's goroutine as if it were alone. Their writes are
// held back until the commit, so one that fails leaves no trace.
type convoy struct {
	link
	// alone says that there is one update, which may then write before it commits.
	alone bool
	// mayWait says that the update asked to go alone, and is to wait for its first locks.
	mayWait, wholeStore bool
	// receipt is the id of a lock that the transaction holds, and of a row that it leaves.
	receipt  int64
	begun    bool
	requests chan *request
	ended    chan struct{}
}

// A request is what a transaction wants of one round trip, in the order of the fields.
type request struct {
	*plan
	locks  lockSet
	writes []write
	reads  []*entry
	query  *statement
	// last ends an update's part in its convoy. It is answered after the commit.
	last, wrote bool
	news        []backend.News

	convoy *convoy
	done   chan error
}

// drive takes updates from their first requests to their commit.
func (db *DB) drive(first []*request) {
	c := &convoy{
		link: link{db: db}, alone: len(first) == 1, mayWait: first[0].alone, wholeStore: first[0].wholeStore,
		receipt: rand.Int64(), requests: make(chan *request, len(first)), ended: make(chan struct{}),
	}
	defer close(c.ended)
	var arrived, finished []*request
	for _, r := range first {
		if err := db.silentSince(r.began); err != nil {
			r.done <- err
		} else {
			r.convoy, arrived = c, append(arrived, r)
		}
	}
	for running := 0; len(arrived) > 0; running -= len(arrived) {
		var asking []*request
		for _, r := range arrived {
			if r.last {
				finished = append(finished, r)
			} else {
				asking = append(asking, r)
			}
		}
		if len(asking) == 0 {
			break
		}
		c.serve(asking)
		running += len(asking)
		arrived = c.gather(running, len(finished) > 0)
	}
	c.finish(finished)
}

// gather waits for the next request of each update that is running, but lets no straggler hold up the others.
func (c *convoy) gather(running int, othersWait bool) (arrived []*request) {
	var late <-chan time.Time
	for len(arrived) < running {
		if late == nil && (othersWait || len(arrived) > 0) {
			late = time.After(stragglerWait)
		}
		select {
		case r := <-c.requests:
			arrived = append(arrived, r)
		case <-late:
			return arrived
		}
	}
	return arrived
}

func (c *convoy) serve(asking []*request) {
	locks, denied := lockSet{}, lockSet{}
	var all request
	for _, r := range asking {
		locks.addAll(r.locks)
		all.writes, all.reads, all.query = append(all.writes, r.writes...), append(all.reads, r.reads...), r.query
	}
	storeLock := c.db.lockID("store")
	if !c.begun {
		locks.add(storeLock, shared)
		locks.add(c.receipt, exclusive)
		if c.wholeStore {
			locks.add(storeLock, exclusive)
		}
		if c.begin(); c.mayWait {
			c.waitFor(locks)
			locks = nil
		}
	}
	if len(locks) > 0 {
		c.queue(locks.try(denied))
	}
	c.queueWork(&all)
	err := c.blame(c.flush(context.Background(), patienceFor(&all)), asking)
	if denied[storeLock] != 0 || denied[c.receipt] != 0 {
		c.err, err = errGiveWay, errGiveWay
	}
	for _, r := range asking {
		if err == nil && denied.overlaps(r.locks) {
			r.done <- errGiveWay
		} else {
			r.done <- err
		}
	}
}

func (c *convoy) begin() {
	c.begun = true
	c.queue(statement{sql: "BEGIN ISOLATION LEVEL READ COMMITTED"})
	// A process that freezes must not keep its locks. The lock timeout bounds the wait for ranges at the commit.
	// Left to choose, the server would plan each statement anew for the length of its arrays.
	c.queue(statement{sql: `SELECT set_config('idle_in_transaction_session_timeout', '10s', true),
		set_config('lock_timeout', '100ms', true), set_config('plan_cache_mode', 'force_generic_plan', true)`})
}

func (c *convoy) waitFor(locks lockSet) {
	c.queue(statement{
		sql:  "SELECT set_config('lock_timeout', '0', true), set_config('statement_timeout', $1, true)",
		args: []any{fmt.Sprint(orderedWait.Milliseconds())},
	})
	c.queue(locks.wait())
	c.queue(statement{sql: "SELECT set_config('lock_timeout', '100ms', true), set_config('statement_timeout', NULL, true)"})
}

// blame turns a refusal into errGiveWay if another attempt may do better.
func (c *convoy) blame(err error, requests []*request) error {
	const lockNotAvailable, timedOut, deadlock, lockTableFull = "55P03", "57014", "40P01", "53200"
	switch code, refused := refusal(err); {
	case !refused:
		return err
	case !c.alone: // Any of the updates may be the cause.
	case code == lockTableFull && !c.wholeStore:
		requests[0].wholeStore = len(requests[0].wanted) > riderLocks
	case code != lockNotAvailable && code != timedOut && code != deadlock:
		return err
	}
	return fmt.Errorf("%w (%w)", errGiveWay, err)
}

// finish commits what the updates wrote, if anything, and answers them.
func (c *convoy) finish(finished []*request) {
	saving := slices.DeleteFunc(slices.Clone(finished), func(r *request) bool { return !r.wrote && len(r.news) == 0 })
	var err error
	if len(saving) > 0 {
		err = c.commit(saving)
	}
	c.close(context.Background())
	for _, r := range finished {
		if r.wrote || len(r.news) > 0 {
			r.done <- err
		} else {
			r.done <- nil
		}
	}
}

func (c *convoy) commit(saving []*request) error {
	if c.err != nil {
		return c.blame(c.err, saving)
	}
	all, writers := request{locks: lockSet{}}, 0
	for _, r := range saving {
		all.locks.addAll(r.locks)
		all.writes, all.news = append(all.writes, r.writes...), append(all.news, r.news...)
		if r.wrote {
			writers++
		}
	}
	if !c.begun {
		c.begin()
	}
	if len(all.locks) > 0 {
		c.queue(all.locks.wait())
	}
	c.queueWork(&all)
	c.queue(statement{sql: "INSERT INTO receipts (id) VALUES ($1)", args: []any{c.receipt}})
	committed := false
	c.queue(statement{sql: "COMMIT", done: func() { committed = true }})
	// Within the transaction, a notification would hold a lock of the whole server until the log is synced.
	if len(all.news) > 0 {
		c.queue(c.db.notify(all.news))
	}
	start := time.Now()
	err := c.flush(context.Background(), commitPatience+patienceFor(&all))
	if _, refused := refusal(err); refused && !committed {
		err = c.blame(err, saving)
		if !errors.Is(err, errGiveWay) {
			c.db.failing.Store(true)
		}
		return err
	} else if !committed {
		c.close(context.Background())
		if err := c.db.findReceipt(c.receipt, err); err != nil {
			return err
		}
	}
	if err != nil && len(all.news) > 0 {
		if err := c.resend(all.news); err != nil {
			c.db.options.Log.Warn("the other processes were not told of a commit", "error", err)
		}
	}
	c.db.failing.Store(false)
	if writers > 0 && c.db.options.OnCommit != nil {
		c.db.options.OnCommit(time.Since(start), writers)
	}
	return nil
}

func (c *convoy) resend(news []backend.News) error {
	c.close(context.Background())
	return c.db.alone(context.Background(), c.db.notify(news))
}

// findReceipt returns nil if a transaction whose answer was lost did commit. The server's own record of
// transactions would not do: after a crash it gives the ids of those that left no trace to others.
func (db *DB) findReceipt(receipt int64, lost error) error {
	ctx, cancel := context.WithTimeout(context.Background(), askFor)
	defer cancel()
	for ; ctx.Err() == nil; rest(ctx, askFor/20) {
		var saved bool
		// The transaction may yet be running, or its commit be on the way. It has ended once its lock is free.
		err := db.alone(ctx, evict(receipt), lockSet{receipt: shared}.wait(), statement{
			sql: "SELECT EXISTS (SELECT FROM receipts WHERE id = $1)", args: []any{receipt},
			row: func(row pgx.Row) error { return row.Scan(&saved) },
		})
		if err == nil && saved {
			return nil
		} else if err == nil {
			return lost
		}
	}
	return fmt.Errorf("%w: %w", backend.ErrUnknownOutcome, lost)
}
