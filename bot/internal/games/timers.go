package games

import (
	"context"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"chat2048/store"
)

const (
	timerPage = 512
	// mendEvery bounds how long a timer stays that another process has set under a wrong clock.
	mendEvery = time.Hour
)

// A timerRule says what a kind of timer does.
type timerRule struct {
	// fire does the work, once the timer has been taken.
	fire func(*Tx, store.Timer)
	// latest returns the latest time for which a timer can rightly be set now.
	latest func(*Tx) time.Time
	// mend deals with one that is set for later. It has been taken too.
	mend func(*Tx, store.Timer)
}

func timerRules() []timerRule {
	within := func(d time.Duration) func(*Tx) time.Time {
		return func(tx *Tx) time.Time { return tx.Now.Add(d + clockJump) }
	}
	byEndOf := func(days store.Day) func(*Tx) time.Time {
		return func(tx *Tx) time.Time { return tx.EndOf(tx.Today() + days).Add(timerSpread) }
	}
	closeRound := func(tx *Tx, t store.Timer) { tx.closeRound(Actor{}, tx.Game(numberOf[store.GameID](t))) }
	return []timerRule{
		store.RoundTimer: {closeRound, within(RoundLength), closeRound},
		store.DuelTimer: {
			func(tx *Tx, t store.Timer) { tx.expireDuel(tx.Duel(numberOf[store.DuelID](t))) },
			within(duelLife),
			func(tx *Tx, t store.Timer) { tx.renewDuel(tx.Duel(numberOf[store.DuelID](t))) },
		},
		store.SummaryTimer:  {(*Tx).endDay, byEndOf(0), (*Tx).endDay},
		store.OwedTimer:     {(*Tx).oweStill, within(checkEvery), func(tx *Tx, t store.Timer) { tx.owe(changeOf(t)) }},
		store.ReminderTimer: {(*Tx).remind, byEndOf(1), (*Tx).remind},
		store.CardTimer:     {(*Tx).tickCard, within(time.Hour + timerSpread), (*Tx).tickCard},
	}
}

func numberOf[ID store.GameID | store.DuelID](t store.Timer) ID {
	n, _ := strconv.ParseUint(t.Subject, 10, 63) // zero names nothing
	return ID(n)
}

// RunTimers does the timed work that is due. A timer is taken in the transaction that does its
// work, so that happens once, however many processes look and whenever one dies. While the clock
// is doubted only votes are closed, and afterwards the timers that were set meanwhile are mended.
// Call it every second or so, from one goroutine.
func (s *Service) RunTimers(ctx context.Context) error {
	if _, doubted := s.clock.now(); doubted {
		return s.checkTimers(ctx, store.RoundTimer)
	}
	if s.clock.recovered() {
		s.mended = time.Time{}
	}
	if time.Since(s.mended) >= mendEvery {
		for kind := range timerRules() {
			if err := s.checkTimers(ctx, store.TimerKind(kind)); err != nil {
				return err
			}
		}
		s.mended = time.Now()
	}
	_, err := s.takeTimers(ctx, func(tx *Tx) ([]store.Timer, error) { return tx.db.DueTimers(tx.Now, timerPage) })
	return err
}

// checkTimers goes through all the timers of a kind, however far off they are.
func (s *Service) checkTimers(ctx context.Context, kind store.TimerKind) error {
	for after := ""; ; {
		page, err := s.takeTimers(ctx, func(tx *Tx) ([]store.Timer, error) { return tx.db.Timers(kind, after, timerPage) })
		if err != nil || len(page) < timerPage {
			return err
		}
		after = page[len(page)-1].Subject
	}
}

// takeTimers takes those of the listed timers that are due or wrongly set, and returns all.
func (s *Service) takeTimers(ctx context.Context, list func(*Tx) ([]store.Timer, error)) (all []store.Timer, err error) {
	var ripe []store.Timer
	err = s.View(ctx, func(tx *Tx) {
		listed, err := list(tx)
		tx.check(err)
		for _, t := range listed {
			if all = append(all, t); tx.workOf(t) != nil {
				ripe = append(ripe, t)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	var timers errgroup.Group // side by side, they share commits
	timers.SetLimit(16)
	for _, t := range ripe {
		timers.Go(func() error { return s.Update(ctx, func(tx *Tx) { tx.takeTimer(t.Kind, t.Subject) }) })
	}
	return all, timers.Wait()
}

// workOf returns what is to be done about a timer now, or nil.
func (tx *Tx) workOf(t store.Timer) func(*Tx, store.Timer) {
	switch rule := timerRules()[t.Kind]; {
	case !t.Due.After(tx.Now):
		return rule.fire
	case t.Due.After(rule.latest(tx)):
		return rule.mend
	}
	return nil
}

func (tx *Tx) takeTimer(kind store.TimerKind, subject string) {
	t, err := tx.db.Timer(kind, subject)
	if tx.check(err); t == nil {
		return
	}
	if work := tx.workOf(*t); work != nil {
		tx.check(tx.db.CancelTimer(kind, subject))
		work(tx, *t)
	}
}

// Sweep drops the records that have expired, unless the clock is doubted.
func (s *Service) Sweep(ctx context.Context) error {
	now, doubted := s.clock.now()
	if doubted {
		return nil
	}
	return s.store.Sweep(ctx, now)
}
