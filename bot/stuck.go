package bot

import (
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// This file keeps one game that the database locks or refuses from blocking the other games.
//
// Telegram shows only 100 updates past the first unconfirmed update, so an event that is never confirmed stops
// every player. If the store saves other writes but not this event, the intake tells the player and lets the
// adapter confirm the event. If the whole store is down, events stay unconfirmed, so that the platform keeps them.

const (
	// overdueAfter is how long a commit may keep an adapter from confirming an event.
	// overdueAgainAfter replaces it in a place where an event was overdue within troubleMemory.
	overdueAfter      = 2 * time.Second
	overdueAgainAfter = 250 * time.Millisecond
	// After the intake has given up on a game, it refuses the game's events for refusalTime. Then, for
	// the rest of troubleMemory, their commits get only retryDeadline. Both keep the game's lane
	// free for the other games in the same place.
	refusalTime   = 5 * time.Second
	retryDeadline = time.Second
	troubleMemory = time.Minute
	probeDeadline = 500 * time.Millisecond
	// For settlingTime after an outage, a failure is put down to the outage, and not to the event's game.
	settlingTime = 10 * time.Second
)

var errGameStuck = errors.New("the store has just refused this game")

// A target is what an event writes to: the game of a move, or else only its place.
type target struct {
	place store.Place
	game  store.GameID
}

func (a *arrival) target() target { return target{a.place(), a.intent().Game} }

// storeWorks reports whether the store promptly commits a write that touches no game.
// Once such a write has failed, it reports false for settlingTime.
func (in *intake) storeWorks(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeDeadline)
	defer cancel()
	err := in.ledger.Update(ctx, func(tx *ledger.Tx) { tx.Remember("probe", tx.Now.Add(time.Minute)) })
	if err != nil || ctx.Err() != nil {
		in.lastOutage.Store(new(time.Now()))
	}
	last := in.lastOutage.Load()
	return last == nil || time.Since(*last) >= settlingTime
}

// watch starts the timer after which an unfinished event is overdue. The player is then told that it
// is not saved yet, and the adapter may confirm it. The event stays in its lane, and may still be saved.
func (in *intake) watch(a *arrival) {
	wait := overdueAfter
	if at, ok := in.overdue.Peek(a.place()); ok && time.Since(at) < troubleMemory {
		wait = overdueAgainAfter
	}
	a.overdue = time.AfterFunc(wait, func() {
		in.workers.Go(func(ctx context.Context) {
			if a.finished.Load() || !in.storeWorks(ctx) || a.finished.Swap(true) {
				return
			}
			in.log.Warn("an event is slow to save, so it is confirmed and its player is told", "platform", a.platform.Name, "event", a.ID)
			in.overdue.Add(a.place(), time.Now())
			in.notify(a, in.firstNotice(a, "error.unsaved_yet"))
			a.done <- nil
		})
	})
}

// gaveUpWithin reports whether the intake gave up on the event's game within the last d.
func (in *intake) gaveUpWithin(a *arrival, d time.Duration) bool {
	at, ok := in.gaveUp.Peek(a.target())
	return ok && time.Since(at) < d
}

// isStuck reports whether the intake has just given up on the event's game. If so, it gives up on this event too.
func (in *intake) isStuck(a *arrival) bool {
	stuck := in.gaveUpWithin(a, refusalTime)
	if stuck {
		in.giveUp(a, errGameStuck)
	}
	return stuck
}

// deadlineFor returns how long the commit of a batch may take.
func (in *intake) deadlineFor(batch []*arrival) time.Duration {
	for _, a := range batch {
		if in.gaveUpWithin(a, troubleMemory) {
			return retryDeadline
		}
	}
	return commitDeadline
}

// commitFailed handles a batch that the store did not save.
func (in *intake) commitFailed(ctx context.Context, batch []*arrival, cause error) {
	in.log.Error("could not save events", "events", len(batch), "error", cause)
	switch first := batch[0]; {
	case !in.storeWorks(ctx):
		in.failAll(batch, cause)
	case len(batch) > 1: // Play each event alone, so that only the stuck game's events fail.
		for i := range batch {
			in.apply(ctx, batch[i:i+1])
		}
	case in.unsaved.Contains(first.key()) || in.gaveUpWithin(first, troubleMemory): // This is not the first failure.
		in.gaveUp.Add(first.target(), time.Now())
		in.giveUp(first, cause)
	case first.Redelivered: // One failure may be chance, so the event gets a second delivery.
		in.failAll(batch, cause)
	default: // For the same reason, the failure is dated back, so that the game's next event is not refused.
		in.gaveUp.Add(first.target(), time.Now().Add(-refusalTime))
		in.giveUp(first, cause)
	}
}

// giveUp tells the player that an event was not saved, unless they know already, and lets the adapter confirm it.
func (in *intake) giveUp(a *arrival, cause error) {
	notice := "error.unsaved"
	if errors.Is(cause, store.ErrUnknownOutcome) {
		notice = "error.unknown"
	}
	in.reject(a, "unsaved", in.firstNotice(a, notice), nil)
}
