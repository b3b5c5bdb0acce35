package bot

import (
	"context"

	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
)

// This file passes on what a commit leaves to be done, whether a press, a timer or the app made it.

// redraw has a game's board follow a change.
func (b *Bot) redraw(c ledger.Change) {
	if p := b.platformOf(c.Place.Chat); p != nil {
		p.courier.Redraw(c)
	}
}

// startJob hands a job to whatever does it. That completes the job, or else it comes here again.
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
	case p != nil:
		p.courier.Announce(job, func(tx *ledger.Tx) *delivery.Announcement { return p.Announcement(tx, job) })
	}
}
