package bot

import (
	"context"

	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
)

// This file passes on what a commit leaves to be done, whether a press, a timer or the app made it.

// redraw has a game's board redrawn after a change.
func (b *Bot) redraw(c ledger.Change) {
	if p := b.platformOf(c.Place.Chat); p != nil {
		p.courier.Redraw(c)
	}
}

// startJob hands a job to its worker. Unless the worker completes the job, the job's timer starts it again.
func (b *Bot) startJob(job ledger.Job) {
	switch p := b.platformOf(job.Place.Chat); {
	case job.Kind == ledger.DeletePlayer:
		b.workers.Go(func(ctx context.Context) {
			if err := b.games.RunDeletion(ctx, job.Player); err != nil && ctx.Err() == nil {
				b.log.Warn("a deletion has to wait", "error", err)
			}
		})
	case job.Kind == ledger.RateDaily, job.Kind == ledger.CheckFairness:
		b.coach.Queue(job)
	case p == nil:
	case job.Kind == ledger.CheckMembers:
		b.memberChecks.Push(job, func(ctx context.Context) {
			if err := p.checkMembers(ctx, job); err != nil && ctx.Err() == nil {
				b.log.Warn("a check of a group's members has to wait", "chat", job.Place.Chat, "error", err)
			}
		})
	default:
		p.courier.Announce(job, func(tx *ledger.Tx) *delivery.Announcement { return p.Announcement(tx, job) })
	}
}

// startSlowJobs starts the pending jobs whose timers are far off, so that jobs left over from a
// shutdown need not wait for their timers.
func (b *Bot) startSlowJobs(ctx context.Context) error {
	var pending []ledger.Job
	err := b.games.View(ctx, func(tx *ledger.Tx) { pending = tx.PendingJobs() })
	for _, job := range pending {
		if job.IsSlow() {
			b.startJob(job)
		}
	}
	return err
}
