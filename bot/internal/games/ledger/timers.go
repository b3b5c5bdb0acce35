package ledger

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"chat2048/store"
)

const (
	timerPage = 512
	// timerScanInterval is how often all timers are scanned for any that another process has set under a wrong clock.
	timerScanInterval = time.Hour
	// raceTimerDeadline is how long one race may keep the other races' timers waiting.
	raceTimerDeadline = 2 * time.Second
)

// A TimerRule says what a kind of timer does. A timer is deleted before Fire or Repair is called with it.
type TimerRule struct {
	Fire func(*Tx, store.Timer)
	// Latest returns the latest time for which such a timer can rightly be set now.
	Latest func(*Tx) time.Time
	// Repair handles a timer that is set later than Latest, as happens under a wrong clock. If Repair is
	// nil, Fire is called instead.
	Repair func(*Tx, store.Timer)
}

// Within returns a [TimerRule.Latest] for a timer that is never set further ahead than d.
func Within(d time.Duration) func(*Tx) time.Time {
	return func(tx *Tx) time.Time { return tx.Now.Add(d + clockJump) }
}

// SetTimer sets a timer, in place of any of the same kind and subject.
func (tx *Tx) SetTimer(t store.Timer) { tx.Check(tx.DB.SetTimer(t)) }

// CancelTimer deletes a timer, if it is set.
func (tx *Tx) CancelTimer(kind store.TimerKind, subject string) {
	tx.Check(tx.DB.CancelTimer(kind, subject))
}

// RunTimers fires the timers that are due. A timer is deleted in the transaction that does its work,
// so the work is done once, even if several processes poll or a process dies. While the clock is
// suspect, only rounds of voting are closed. Call it every second or so, from one goroutine.
func (l *Ledger) RunTimers(ctx context.Context) error {
	if _, suspect := l.clock.now(); suspect {
		return l.checkTimers(ctx, store.RoundTimer)
	}
	if l.clock.recovered() || time.Since(l.timersChecked) >= timerScanInterval {
		l.timersChecked = time.Time{}
		for kind := range store.TimerKind(len(l.options.Timers)) {
			if err := l.checkTimers(ctx, kind); err != nil {
				return err
			}
		}
		l.timersChecked = time.Now()
	}
	_, err := l.handleTimers(ctx, func(tx *Tx) ([]store.Timer, error) { return tx.DB.DueTimers(tx.Now, timerPage) })
	return err
}

// RunRaceTimers fires the races' timers alone. A race takes a late timer for an outage, so call it every
// second from a goroutine of its own, where other timers cannot hold it up. Whatever takes too long is
// left to [Ledger.RunTimers].
func (l *Ledger) RunRaceTimers(ctx context.Context) error {
	if _, suspect := l.clock.now(); suspect {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, raceTimerDeadline)
	defer cancel()
	return l.checkTimers(ctx, store.RaceTimer)
}

// checkTimers goes through all the timers of a kind, however far off they are.
func (l *Ledger) checkTimers(ctx context.Context, kind store.TimerKind) error {
	for after := ""; ; {
		page, err := l.handleTimers(ctx, func(tx *Tx) ([]store.Timer, error) { return tx.DB.Timers(kind, after, timerPage) })
		if err != nil || len(page) < timerPage {
			return err
		}
		after = page[len(page)-1].Subject
	}
}

// handleTimers fires or repairs those of the listed timers that need it, and returns the whole list.
func (l *Ledger) handleTimers(ctx context.Context, list func(*Tx) ([]store.Timer, error)) (all []store.Timer, err error) {
	var toHandle []store.Timer
	err = l.View(ctx, func(tx *Tx) {
		var err error
		all, err = list(tx)
		tx.Check(err)
		for _, t := range all {
			if tx.handlerOf(t) != nil {
				toHandle = append(toHandle, t)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	var updates errgroup.Group // updates that run side by side share commits
	updates.SetLimit(16)
	for _, t := range toHandle {
		updates.Go(func() error { return l.Update(ctx, func(tx *Tx) { tx.handleTimer(t.Kind, t.Subject) }) })
	}
	return all, updates.Wait()
}

// handlerOf returns the rule's Fire or Repair if a timer needs it now, and otherwise nil.
func (tx *Tx) handlerOf(t store.Timer) func(*Tx, store.Timer) {
	switch rule := tx.Ledger.options.Timers[t.Kind]; {
	case t.Due.After(tx.Now) && !t.Due.After(rule.Latest(tx)):
		return nil
	case t.Due.After(tx.Now) && rule.Repair != nil:
		return rule.Repair
	default:
		return rule.Fire
	}
}

// handleTimer fires or repairs one timer. It reads the timer again first, since another process may
// have handled it meanwhile.
func (tx *Tx) handleTimer(kind store.TimerKind, subject string) {
	t, err := tx.DB.Timer(kind, subject)
	tx.Check(err)
	if t == nil {
		return
	}
	if handle := tx.handlerOf(*t); handle != nil {
		tx.CancelTimer(kind, subject)
		handle(tx, *t)
	}
}
