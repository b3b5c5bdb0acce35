// Package ledger is the transaction in which the rules run.
//
// A [Tx] caches the records that it reads, and writes them back when it commits. It also collects
// two kinds of consequence. A [Change] tells boards and open pages that a game looks different, and
// is lost if the program dies. A [Job] is work that must follow, such as posting a result: it is
// stored with the commit, and retried until it is done.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"chat2048/store"
)

// Options configure a [Ledger]. Log and Sources may be nil.
type Options struct {
	Store   *store.Store
	Log     *slog.Logger
	Sources *Sources
	Boards  Boards
	// Finish puts the result of a game into the records. It is called once, when a game with at least one move has ended.
	Finish func(*Tx, *store.Game)
	// Timers has a rule for each kind of timer.
	Timers map[store.TimerKind]TimerRule
}

// A Ledger runs transactions on one store. It is safe for concurrent use.
type Ledger struct {
	options  Options
	clock    clock
	calendar atomic.Pointer[calendar]
	watchers watchers
	onChange func(Change)
	onJob    func(Job)
	// timersChecked is when RunTimers last looked for timers that were set under a wrong clock.
	timersChecked time.Time
}

// New returns a ledger whose changes and jobs nobody consumes yet.
func New(o Options) *Ledger {
	o.Log, o.Sources = cmp.Or(o.Log, slog.New(slog.DiscardHandler)), cmp.Or(o.Sources, &Sources{})
	l := &Ledger{options: o, watchers: watchers{firstAdded: make(chan struct{})}, onChange: func(Change) {}, onJob: func(Job) {}}
	l.clock.read = o.Sources.now
	l.calendar.Store(utcCalendar())
	return l
}

// Now is the time as the rules see it.
func (l *Ledger) Now() time.Time {
	now, _ := l.clock.now()
	return now
}

// Consume sets the functions that get each change and job that this process commits. They must
// not block. Call it before the first update.
func (l *Ledger) Consume(onChange func(Change), onJob func(Job)) {
	l.onChange, l.onJob = onChange, onJob
}

// Update runs work in a transaction, which is durable once Update returns nil.
// Work may run more than once, so it must change nothing outside the transaction.
func (l *Ledger) Update(ctx context.Context, work func(*Tx)) error {
	var tx *Tx
	err := l.options.Store.Update(ctx, func(db *store.Tx) error {
		tx = l.begin(db, nil)
		work(tx)
		tx.flush()
		tx.tellOtherProcesses()
		return tx.err
	})
	switch {
	case err == nil:
		for _, do := range tx.onCommit {
			do(tx.cache)
		}
		for _, c := range tx.changes {
			l.publish(c)
		}
		for _, j := range tx.jobs {
			l.onJob(j)
		}
	case errors.Is(err, store.ErrUnknownOutcome): // a job that was saved is started by its timer
		for _, c := range tx.changes {
			l.publish(Change{Kind: GameChanged, Game: c.Game, Match: c.Match, Place: c.Place, Version: UnknownVersion})
		}
	}
	return err
}

func (l *Ledger) publish(c Change) {
	if c.Game != 0 {
		l.onChange(c)
	}
	l.watchers.tell(c)
}

// View runs work once, on a consistent state. It must not change the records that it reads.
func (l *Ledger) View(ctx context.Context, work func(*Tx)) error { return l.ViewFrom(ctx, nil, work) }

// ViewFrom does what View does, but uses the cached records of a commit, and reads only the other records from the store.
func (l *Ledger) ViewFrom(ctx context.Context, committed *Records, work func(*Tx)) error {
	return l.options.Store.View(ctx, func(db *store.Tx) error {
		tx := l.begin(db, committed)
		work(tx)
		return tx.err
	})
}

// Detached returns a transaction that holds one player and must read nothing else. It is used to draw
// a game that is not stored.
func (l *Ledger) Detached(p *store.Player) *Tx {
	tx := l.begin(nil, nil)
	tx.cache.players.put(p.ID, p)
	return tx
}

// Sweep drops the records that have expired, unless the clock is suspect.
func (l *Ledger) Sweep(ctx context.Context) error {
	now, suspect := l.clock.now()
	if suspect {
		return nil
	}
	return l.options.Store.Sweep(ctx, now)
}
