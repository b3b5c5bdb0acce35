// Package games decides who may do what to which game, and what it counts for. It has no words and no messages.
//
// All of it happens in a [Tx]. An action takes an [Actor], and returns its result or a [Refusal],
// after which nothing has changed. The transaction lists each [Change] that it makes, and once it is
// committed the [Service] passes those to its consumer and to whoever watches the game.
// How the kinds of game differ is in one table, that of [TermsOf].
package games

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"chat2048/store"
)

// Options configure a [Service]. Only Store is required.
type Options struct {
	Store   *store.Store
	Log     *slog.Logger
	Sources *Sources
}

// A Service runs transactions on the games in one store. It is safe for concurrent use.
type Service struct {
	store    *store.Store
	log      *slog.Logger
	sources  *Sources
	clock    clock
	calendar atomic.Pointer[calendar]
	consume  func(Change)
	watchers watchers
	leavers  singleflight.Group
	// mended is when RunTimers last looked for timers that were set under a wrong clock.
	mended time.Time
}

// New returns a service whose changes nobody consumes yet.
func New(o Options) *Service {
	s := &Service{
		store: o.Store, log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), sources: cmp.Or(o.Sources, &Sources{}),
		clock: clock{tell: time.Now}, consume: func(Change) {}, watchers: watchers{wanted: make(chan struct{})},
	}
	s.calendar.Store(utcCalendar())
	if s.sources.Clock != nil {
		s.clock.tell = s.sources.Clock
	}
	return s
}

// Now is the time as the rules see it.
func (s *Service) Now() time.Time {
	now, _ := s.clock.now()
	return now
}

// Consume has each change that this process commits passed to consume, which must not block.
// Call it before the first update.
func (s *Service) Consume(consume func(Change)) { s.consume = consume }

// Update runs work in a transaction, which is durable once Update returns nil.
// Work may run more than once, so it must change nothing outside the transaction.
func (s *Service) Update(ctx context.Context, work func(*Tx)) error {
	var tx *Tx
	err := s.store.Update(ctx, func(db *store.Tx) error {
		tx = s.begin(db, nil)
		work(tx)
		tx.flush()
		tx.tellPeers()
		return tx.err
	})
	switch {
	case err == nil:
		for _, do := range tx.onCommit {
			do(tx.held)
		}
		for _, c := range tx.changes {
			s.publish(c)
		}
	case errors.Is(err, store.ErrUnknownOutcome):
		for _, c := range tx.changes {
			if !c.IsOwed() { // what is owed has its timer, if it was saved
				s.publish(Change{Kind: GameChanged, Game: c.Game, Place: c.Place, Version: UnknownVersion})
			}
		}
	}
	return err
}

func (s *Service) publish(c Change) {
	if s.consume(c); !c.IsOwed() {
		s.watchers.tell(c)
	}
}

// View runs work once, on a consistent state. It must not change the records that it reads.
func (s *Service) View(ctx context.Context, work func(*Tx)) error { return s.ViewFrom(ctx, nil, work) }

// ViewFrom is View for work that may take records from a commit, and so need not read them again.
func (s *Service) ViewFrom(ctx context.Context, committed *Records, work func(*Tx)) error {
	return s.store.View(ctx, func(db *store.Tx) error {
		tx := s.begin(db, committed)
		work(tx)
		return tx.err
	})
}
