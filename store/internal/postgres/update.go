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
	// An update with more locks or round trips than these would hold up a convoy, and goes alone.
	riderLocks = 32
	riderTrips = 8
	// A record that is mostly read is locked alone for busyFor after it was written. The last busyRecords are kept in mind.
	busyFor     = 5 * time.Second
	busyRecords = 4096
)

// errGiveWay ends an attempt that is to be made again.
var errGiveWay = errors.New("postgres: the update had to give way to another")

// A plan is what an update has learnt of its needs, over all its attempts.
type plan struct {
	began  time.Time
	wanted lockSet
	// alone asks for a transaction that no other update shares, and wholeStore for one that locks everything.
	alone, wholeStore bool
}

// An attempt is one run of an update's function.
type attempt struct {
	*plan
	db  *DB
	ctx context.Context
	// held has the locks of this process, and needed those that the next request is to add.
	held, needed lockSet
	// hopeful has the locks that are shared in the hope that their records will not be written.
	hopeful []int64
	convoy  *convoy
	trips   int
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
	if err = fn(t); err == nil {
		err = t.commit()
	}
	return errors.Is(t.err, errGiveWay), err
}

// lock notes a lock for the next request to take.
func (a *attempt) lock(id int64, mode lockMode) {
	if a.held[id] < mode {
		a.needed.add(id, mode)
	}
}

// lockToRead shares the lock of a record that is mostly read, so that the games of a group do not wait for each
// other. Two who share it and then write it have to start again, so one that was just written is locked alone.
func (a *attempt) lockToRead(table *backend.Table, key backend.Key) {
	id := a.db.keyLock(table, key)
	if table.MostlyRead {
		if at, _ := a.db.written.Peek(id); time.Since(at) > busyFor {
			a.hopeful = append(a.hopeful, id)
			a.lock(id, shared)
			return
		}
	}
	a.lock(id, exclusive)
}

// lockToWrite takes a record that was read.
func (a *attempt) lockToWrite(table *backend.Table, key backend.Key) {
	if table.MostlyRead {
		id := a.db.keyLock(table, key)
		a.db.written.Add(id, time.Now())
		a.lock(id, exclusive)
	}
}

// ask takes the locks that are needed, and has a request served.
func (a *attempt) ask(r *request) error {
	if err := a.ctx.Err(); err != nil && !r.last {
		return err
	}
	r.plan = a.plan
	a.trips++
	a.wanted.addAll(a.needed)
	a.wholeStore = a.wholeStore || len(a.wanted) > a.db.maxLocks
	a.alone = a.alone || a.wholeStore || r.query != nil || len(a.wanted) > riderLocks || a.trips > riderTrips && !r.last
	if c := a.convoy; c != nil && (a.alone && !c.alone || c.wholeStore != a.wholeStore) {
		return errGiveWay
	}
	if !a.wholeStore {
		if !a.db.local.take(a.ctx, a.held, a.needed) {
			return errGiveWay
		}
		r.locks = a.needed
	}
	a.needed = lockSet{}
	if a.convoy == nil {
		return a.board(r)
	}
	return a.send(r)
}

// board has the first request served, by a convoy that the attempt then stays with.
func (a *attempt) board(r *request) error {
	r.done = make(chan error, 1)
	if a.alone {
		go a.db.drive([]*request{r})
	} else {
		a.db.riders.join(r)
	}
	err := <-r.done
	if a.convoy = r.convoy; r.last {
		a.convoy = nil
	}
	if !errors.Is(err, errGiveWay) || a.alone {
		return err
	}
	// Another process has one of the locks. Nothing was read yet, so the function need not start again.
	a.leave()
	a.alone = true
	for _, id := range a.hopeful {
		r.locks.add(id, exclusive) // To wait with a share in hand could keep that process from writing.
	}
	return a.board(r)
}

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
		if err = errGiveWay; len(r.done) > 0 {
			err = <-r.done
		}
	}
	a.alone = a.alone || errors.Is(err, errGiveWay)
	return err
}

// leave returns once the server has freed the attempt's locks, so that the next to want them finds them free.
func (a *attempt) leave() {
	if a.convoy != nil {
		_ = a.send(&request{plan: a.plan, last: true}) // There is nothing to save, so nothing can fail.
	}
}

// noteChanges locks the ranges that a write adds to or takes from. Nobody sees the write
// before the commit, so they are taken only then.
func (t *tx) noteChanges(e *entry, old, record any) {
	for _, index := range append([]*backend.Index{e.table.Primary}, e.table.Indexes...) {
		// No update scans by expiry, and a key of one column has no ranges.
		if len(index.Columns) == 1 || index != e.table.Primary && index.Name == e.table.Expiry {
			continue
		}
		gone, come := backend.Changes(index.Entries(e.key, old), index.Entries(e.key, record))
		for _, changed := range append(gone, come...) {
			t.ranges = append(t.ranges, t.db.rangeLock(e.table, index, changed))
		}
	}
}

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
