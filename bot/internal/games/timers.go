package games

import (
	"context"
	"strconv"

	"golang.org/x/sync/errgroup"

	"chat2048/store"
)

// RunTimers does the timed work that is due. A timer is taken in the transaction that does
// its work, so that happens once, however many processes look and whenever one dies.
func (s *Service) RunTimers(ctx context.Context) error {
	const page = 512
	var due []store.Timer
	err := s.View(ctx, func(tx *Tx) {
		var err error
		due, err = tx.db.DueTimers(tx.Now, page)
		tx.check(err)
	})
	if err != nil {
		return err
	}
	var timers errgroup.Group // side by side, they share commits
	timers.SetLimit(16)
	for _, timer := range due {
		timers.Go(func() error { return s.Update(ctx, func(tx *Tx) { tx.takeTimer(timer) }) })
	}
	return timers.Wait()
}

func (tx *Tx) takeTimer(timer store.Timer) {
	taken, err := tx.db.TakeTimer(timer.Kind, timer.Subject, tx.Now)
	if tx.check(err); !taken {
		return
	}
	id, _ := strconv.ParseUint(timer.Subject, 10, 63) // a chat's timer has no number, and needs none
	switch timer.Kind {
	case store.RoundTimer:
		tx.closeRound(tx.Game(store.GameID(id)))
	case store.DuelTimer:
		tx.expireDuel(tx.Duel(store.DuelID(id)))
	case store.SummaryTimer:
		tx.endDay(tx.Chat(timer.Place.Chat))
	}
}

// Sweep drops the records that have expired.
func (s *Service) Sweep(ctx context.Context) error { return s.store.Sweep(ctx, s.Now()) }
