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
	// maxConvoys is how many convoys may run at once, and convoySize is the most updates in each.
	maxConvoys = 3
	convoySize = 96
	// stragglerWait is how long a convoy waits for a slow update once another update is ready to go on.
	stragglerWait = 100 * time.Millisecond
	// lockWait is how long a statement may wait for locks. It is below replyTimeout, so that waiting for a lock is
	// not mistaken for an outage.
	lockWait = 1500 * time.Millisecond
	// receiptWait is how long to keep asking whether a commit went through, after its reply was lost.
	receiptWait = 4 * time.Second
)

// A convoy is one database transaction that several updates share, so that they also share its round trips and its
// commit. It is group commit for PostgreSQL, and multiplies the presses a second by about five.
//
// Each update's function runs on its caller's goroutine. When it needs the server, it sends the convoy a request and
// waits. The convoy works in rounds: it collects a request from every running update, sends them all in one round
// trip, and answers them. When all have finished, it commits their writes together.
//
// The updates cannot see each other, because they hold different locks (see locks.go). Their writes stay in memory
// until the commit, so an update that fails leaves no trace. An update that cannot share, because it scans, needs
// many locks or is slow, starts again in a solo convoy, which has no other member.
type convoy struct {
	pipeline
	// solo is true if the convoy has only one update. That update may send writes before the commit.
	solo bool
	// mayWait is true if the update asked to run solo, and so may wait for its first locks. wholeStore is true if it
	// locks the whole store in place of single records.
	mayWait, wholeStore bool
	// receipt is a random id. The transaction holds a lock with that id, and its commit inserts it into the receipts
	// table. See [DB.findReceipt].
	receipt  int64
	begun    bool
	requests chan *request
	ended    chan struct{}
}

// A request is what a view or an update needs from one round trip. The server takes the locks first, then does the
// writes, the reads and the query.
type request struct {
	*plan
	locks  lockSet
	writes []write
	reads  []*entry
	query  *statement
	// last is true in an update's final request, which is answered only after the commit. wrote is true if the
	// update changed any record.
	last, wrote bool
	news        []backend.News

	// convoy is set by the convoy that takes an update's first request. done receives the answer.
	convoy *convoy
	done   chan error
}

func (r *request) needsCommit() bool { return r.wrote || len(r.news) > 0 }

// runConvoy starts a convoy with the first request of each update, serves its rounds, and commits it.
func (db *DB) runConvoy(first []*request) {
	c := &convoy{
		pipeline: pipeline{db: db}, solo: len(first) == 1, mayWait: first[0].solo, wholeStore: first[0].wholeStore,
		receipt: rand.Int64(), requests: make(chan *request, len(first)), ended: make(chan struct{}),
	}
	defer close(c.ended)
	// arrived holds the requests of this round, and finished the last requests that wait for the commit.
	var arrived, finished []*request
	for _, r := range first {
		if err := db.outageSince(r.began); err != nil {
			r.done <- err
		} else {
			r.convoy = c
			arrived = append(arrived, r)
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

// gather collects the next request of each running update. Once some update is waiting, gather waits at most
// stragglerWait for the others. An update that is still running when its convoy ends starts again.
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

// serve sends one round's requests in a single round trip, and answers each. An update that was denied a lock gets
// errRetry.
func (c *convoy) serve(asking []*request) {
	locks, denied := lockSet{}, lockSet{}
	var all request
	for _, r := range asking {
		locks.addAll(r.locks)
		all.writes, all.reads, all.query = append(all.writes, r.writes...), append(all.reads, r.reads...), r.query
	}
	// Every transaction shares the store's lock, so that a wholeStore transaction can exclude them all.
	storeLock := c.db.lockID("store")
	if !c.begun {
		locks.add(storeLock, shared)
		locks.add(c.receipt, exclusive)
		if c.wholeStore {
			locks.add(storeLock, exclusive)
		}
		c.begin()
		if c.mayWait {
			c.waitFor(locks)
			locks = nil
		}
	}
	if len(locks) > 0 {
		c.queue(locks.try(denied))
	}
	c.queueWork(&all)
	err := c.retryIfContended(c.flush(context.Background(), timeoutFor(&all)), asking)
	if denied[storeLock] != 0 || denied[c.receipt] != 0 {
		c.err, err = errRetry, errRetry
	}
	for _, r := range asking {
		if err == nil && denied.overlaps(r.locks) {
			r.done <- errRetry
		} else {
			r.done <- err
		}
	}
}

func (c *convoy) begin() {
	c.begun = true
	c.queue(statement{sql: "BEGIN ISOLATION LEVEL READ COMMITTED"})
	// The idle timeout takes the locks away from a process that has frozen. The lock timeout bounds the wait for
	// range locks at the commit. The generic plan keeps the server from planning each statement again for the length
	// of its arrays.
	c.queue(statement{sql: `SELECT set_config('idle_in_transaction_session_timeout', '10s', true),
		set_config('lock_timeout', '100ms', true), set_config('plan_cache_mode', 'force_generic_plan', true)`})
}

// waitFor queues statements that wait up to lockWait for all the locks, and then restore the usual timeouts.
func (c *convoy) waitFor(locks lockSet) {
	c.queue(statement{
		sql:  "SELECT set_config('lock_timeout', '0', true), set_config('statement_timeout', $1, true)",
		args: []any{fmt.Sprint(lockWait.Milliseconds())},
	})
	c.queue(locks.wait())
	c.queue(statement{sql: "SELECT set_config('lock_timeout', '100ms', true), set_config('statement_timeout', NULL, true)"})
}

// retryIfContended wraps an error from the server in errRetry if another attempt may succeed.
func (c *convoy) retryIfContended(err error, requests []*request) error {
	const lockNotAvailable, timedOut, deadlock, lockTableFull = "55P03", "57014", "40P01", "53200"
	switch code, refused := sqlState(err); {
	case !refused:
		return err
	case !c.solo: // Any of the updates may be the cause, so each is retried solo.
	case code == lockTableFull && !c.wholeStore:
		requests[0].wholeStore = len(requests[0].wanted) > maxConvoyLocks
	case code != lockNotAvailable && code != timedOut && code != deadlock:
		return err
	}
	return fmt.Errorf("%w (%w)", errRetry, err)
}

// finish commits what the updates wrote, if anything, and answers them.
func (c *convoy) finish(finished []*request) {
	saving := slices.DeleteFunc(slices.Clone(finished), func(r *request) bool { return !r.needsCommit() })
	var err error
	if len(saving) > 0 {
		err = c.commit(saving)
	}
	c.close(context.Background())
	for _, r := range finished {
		if r.needsCommit() {
			r.done <- err
		} else {
			r.done <- nil
		}
	}
}

// commit sends the updates' writes, the commit and their news in one round trip.
func (c *convoy) commit(saving []*request) error {
	if c.err != nil {
		return c.retryIfContended(c.err, saving)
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
	// The news is sent after the COMMIT. Inside the transaction, NOTIFY would hold a server-wide lock until the log
	// is synced.
	if len(all.news) > 0 {
		c.queue(c.db.notify(all.news))
	}
	start := time.Now()
	err := c.flush(context.Background(), commitTimeout+timeoutFor(&all))
	if _, refused := sqlState(err); refused && !committed {
		err = c.retryIfContended(err, saving)
		if !errors.Is(err, errRetry) {
			c.db.failing.Store(true)
		}
		return err
	}
	if !committed { // The connection broke, so the server may have committed all the same.
		c.close(context.Background())
		if err := c.db.findReceipt(c.receipt, err); err != nil {
			return err
		}
	}
	if err != nil && len(all.news) > 0 {
		// The commit went through, but its notification may not have.
		c.close(context.Background())
		if err := c.db.exec(context.Background(), c.db.notify(all.news)); err != nil {
			c.db.options.Log.Warn("the other processes were not told of a commit", "error", err)
		}
	}
	c.db.failing.Store(false)
	if writers > 0 && c.db.options.OnCommit != nil {
		c.db.options.OnCommit(time.Since(start), writers)
	}
	return nil
}

// findReceipt finds out whether a transaction committed although its reply was lost, by looking for its row in the
// receipts table. It returns nil if the transaction committed, the error lost if it did not, and ErrUnknownOutcome if the
// server stays unreachable.
//
// Asking the server about the transaction's id would not be safe: after a crash, it reuses the ids of transactions
// that never reached its log.
func (db *DB) findReceipt(receipt int64, lost error) error {
	ctx, cancel := context.WithTimeout(context.Background(), receiptWait)
	defer cancel()
	for ; ctx.Err() == nil; sleep(ctx, receiptWait/20) {
		var saved bool
		// The transaction may still be open, or its COMMIT still be on the way. So end its session, and wait for its
		// lock to be released, before looking for the row.
		err := db.exec(ctx, terminateHolder(receipt), lockSet{receipt: shared}.wait(), statement{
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
