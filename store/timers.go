package store

import (
	"slices"
	"time"

	"chat2048/store/internal/backend"
)

func timerKey(kind TimerKind, subject string) key { return key{int64(kind), subject} }

// Timer returns a timer.
func (tx *Tx) Timer(kind TimerKind, subject string) (*Timer, error) {
	return timers.get(tx, timerKey(kind, subject))
}

// Timers returns up to limit timers of a kind in the order of their subjects, starting after the
// subject `after` if that is not empty.
func (tx *Tx) Timers(kind TimerKind, after string, limit int) ([]Timer, error) {
	if limit <= 0 {
		return nil, nil
	}
	q := timers.where("", int64(kind))
	q.Limit = limit
	if after != "" {
		q.After = key{after}
	}
	return timers.list(tx, q)
}

// SetTimer sets a timer, in place of any of the same kind and subject.
func (tx *Tx) SetTimer(t Timer) error { return timers.put(tx, timerKey(t.Kind, t.Subject), &t) }

// CancelTimer deletes a timer, if it is set.
func (tx *Tx) CancelTimer(kind TimerKind, subject string) error {
	return timers.delete(tx, timerKey(kind, subject))
}

// DueTimers returns up to limit timers that are due by now, earliest first.
func (tx *Tx) DueTimers(now time.Time, limit int) ([]Timer, error) {
	if limit <= 0 {
		return nil, nil
	}
	due, err := timers.list(tx, backend.Query{Table: timers.Table, By: byDue, Before: key{now.Add(time.Microsecond)}, Limit: limit})
	return slices.DeleteFunc(due, func(t Timer) bool { return t.Due.After(now) }), err
}
