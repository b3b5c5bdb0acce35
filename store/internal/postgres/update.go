package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"chat2048/store/internal/backend"
)

const (
	// maxWait is how long an update keeps trying.
	maxWait = 20 * time.Second
	// An update that needs more locks or round trips than these would slow down a convoy, so it runs solo.
	maxConvoyLocks = 32
	maxConvoyTrips = 8
	// recentWrite is how long readers lock a record of a MostlyRead table exclusively after it was written. The process
	// remembers up to maxRecentWrites such records.
	recentWrite     = 5 * time.Second
	maxRecentWrites = 4096
)

// errRetry ends an attempt that conflicted with another update. [DB.Update] then runs the function again.
var errRetry = errors.New("postgres: the update had to give way to another")

// A plan is what an update has learnt about its needs. It lasts through all the update's attempts.
type plan struct {
	began time.Time
	// wanted holds every lock that any attempt has asked for.
	wanted lockSet
	// solo asks for a transaction that no other update shares, and wholeStore for a transaction that locks everything.
	solo, wholeStore bool
}

// An attempt is one run of an update's function.
type attempt struct {
	*plan
	db  *DB
	ctx context.Context
	// held is the in-process locks that the attempt has taken. needed is the locks that the next request must take.
	held, needed lockSet
	// sharedForReading holds the locks that [attempt.lockToRead] took as shared.
	sharedForReading []int64
	convoy           *convoy
	trips            int
}

// Update implements [backend.Database].
func (db *DB) Update(ctx context.Context, fn func(backend.Tx) error) error {
	if db.options.ReadOnly {
		return backend.ErrOpenedReadOnly
	}
	p := &plan{began: time.Now(), wanted: lockSet{}}
	for ctx.Err() == nil {
		a := &attempt{plan: p, db: db, ctx: ctx, held: lockSet{}, needed: lockSet{}}
		if again, err := a.run(fn); !again || time.Since(p.began) > maxWait {
			return err
		}
	}
	return ctx.Err()
}

func (a *attempt) run(fn func(backend.Tx) error) (again bool, err error) {
	defer a.db.local.release(a.held)
	defer a.leave()
	a.needed.addAll(a.wanted)
	t := &tx{db: a.db, attempt: a, ask: a.ask, known: map[recordID]*entry{}}
	err = fn(t)
	if err == nil {
		err = t.commit()
	}
	return errors.Is(t.err, errRetry), err
}

// lock notes a lock for the next request to take.
func (a *attempt) lock(id int64, mode lockMode) {
	if a.held[id] < mode {
		a.needed.add(id, mode)
	}
}

// lockToRead locks a record that is about to be read. The lock is exclusive, except in a MostlyRead table: sharing a
// chat's lock lets the games of one group run side by side. But two updates that share a lock and then both write
// must start again. So a record that was written recently is locked exclusively too.
func (a *attempt) lockToRead(table *backend.Table, key backend.Key) {
	id := a.db.keyLock(table, key)
	if table.MostlyRead {
		if at, _ := a.db.written.Peek(id); time.Since(at) > recentWrite {
			a.sharedForReading = append(a.sharedForReading, id)
			a.lock(id, shared)
			return
		}
	}
	a.lock(id, exclusive)
}

// lockToWrite upgrades a record's lock to exclusive. Only in a MostlyRead table can the read have taken a shared lock.
func (a *attempt) lockToWrite(table *backend.Table, key backend.Key) {
	if table.MostlyRead {
		id := a.db.keyLock(table, key)
		a.db.written.Add(id, time.Now())
		a.lock(id, exclusive)
	}
}

// ask takes the in-process locks that are needed, and sends a request to the attempt's convoy. It returns errRetry if a
// lock is busy, or if the update now needs a solo or whole-store convoy and is not in such a convoy.
func (a *attempt) ask(r *request) error {
	if err := a.ctx.Err(); err != nil && !r.last {
		return err
	}
	r.plan = a.plan
	a.trips++
	a.wanted.addAll(a.needed)
	a.wholeStore = a.wholeStore || len(a.wanted) > a.db.maxLocks
	a.solo = a.solo || a.wholeStore || r.query != nil || len(a.wanted) > maxConvoyLocks || a.trips > maxConvoyTrips && !r.last
	if c := a.convoy; c != nil && (a.solo && !c.solo || c.wholeStore != a.wholeStore) {
		return errRetry
	}
	if !a.wholeStore {
		if !a.db.local.take(a.ctx, a.held, a.needed) {
			return errRetry
		}
		r.locks = a.needed
	}
	a.needed = lockSet{}
	if a.convoy == nil {
		return a.joinConvoy(r)
	}
	return a.send(r)
}

// joinConvoy sends an attempt's first request. The attempt then stays with the convoy that served it.
func (a *attempt) joinConvoy(r *request) error {
	r.done = make(chan error, 1)
	if a.solo {
		go a.db.runConvoy([]*request{r})
	} else {
		a.db.convoyQueue.join(r)
	}
	err := <-r.done
	a.convoy = r.convoy
	if r.last {
		a.convoy = nil
	}
	if !errors.Is(err, errRetry) || a.solo {
		return err
	}
	// Another process holds one of the locks, so wait for them solo. Nothing has been read yet, so the function need
	// not start again.
	a.leave()
	a.solo = true
	for _, id := range a.sharedForReading {
		r.locks.add(id, exclusive) // Holding a shared lock while waiting could block that process's write.
	}
	return a.joinConvoy(r)
}

// send passes a later request to the attempt's convoy. It returns errRetry if the convoy has ended without it.
func (a *attempt) send(r *request) error {
	c := a.convoy
	if r.last {
		a.convoy = nil
	}
	r.done = make(chan error, 1)
	c.requests <- r
	var err error
	select {
	case err = <-r.done:
	case <-c.ended:
		a.convoy = nil
		err = errRetry
		if len(r.done) > 0 { // The answer came just before the end.
			err = <-r.done
		}
	}
	a.solo = a.solo || errors.Is(err, errRetry)
	return err
}

// leave takes the attempt out of its convoy. It waits until the server has released the locks, so that the next
// update to take them in this process finds them free there too.
func (a *attempt) leave() {
	if a.convoy != nil {
		_ = a.send(&request{plan: a.plan, last: true}) // There is nothing to save, so nothing can fail.
	}
}

// noteRanges notes the index ranges that a write adds to or removes from. Their locks are taken only at the commit,
// since nobody can see the write before then.
func (t *tx) noteRanges(e *entry, old, record any) {
	for _, index := range append([]*backend.Index{e.table.Primary}, e.table.Indexes...) {
		// No update scans by expiry, and a key of one column has no ranges.
		if len(index.Columns) == 1 || index != e.table.Primary && index.Name == e.table.Expiry {
			continue
		}
		removed, added := backend.Changes(index.Entries(e.key, old), index.Entries(e.key, record))
		for _, changed := range append(removed, added...) {
			t.ranges = append(t.ranges, t.db.rangeLock(e.table, index, changed))
		}
	}
}

// lockRange locks the range that an update is about to scan. A view needs no lock.
func (t *tx) lockRange(q backend.Query) error {
	if t.attempt == nil {
		return nil
	}
	index := q.Table.Index(q.By)
	if len(q.Prefix) == 0 && index.Columns[0].Type != backend.Time {
		return fmt.Errorf("an update cannot scan all of %s", q.Table.Name)
	}
	t.attempt.lock(t.db.rangeLock(q.Table, index, q.Prefix), exclusive)
	return nil
}

func (t *tx) commit() error {
	if !t.wrote && len(t.news) == 0 {
		return t.err
	}
	for _, id := range t.ranges {
		t.attempt.lock(id, shared)
	}
	return t.send(&request{last: true, wrote: t.wrote, news: t.news})
}
