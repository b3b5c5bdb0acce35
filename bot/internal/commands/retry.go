package commands

import (
	"context"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/views"
	"chat2048/store"
)

// retry lets a player try a review's mistakes again. The review's button opens a message of
// the player's own, and each press on that message edits it.
func retry(t *turn, d button.Data) delivery.Answer {
	r, ok := views.ParseRetry(d)
	if !ok {
		return t.tell("button.unknown")
	}
	return onStudied(func(t *turn, g *store.Game) delivery.Answer {
		if refusal := refuseStudyHere(t, g, views.LinkReview); refusal != nil {
			return refusal
		}
		switch refusal := play.Retry(t.Tx, t.actor, g); {
		case refusal != nil:
			return t.refuse(refusal)
		case g.Position.Moves < r.LastMove():
			return t.tell("retry.outdated")
		case !t.coach.Hints.Open(t.actor.Player.ID):
			return t.tell("job.busy")
		}
		task := delivery.Task{Pool: t.coach.Hints, Player: t.actor.Player.ID, Private: true, Slot: t.slot("retry"), Work: retryWork(t, g, r)}
		if d.Action == button.RetryStep {
			task.Concludes = task.Slot
		}
		return task
	})(t, d)
}

func retryWork(t *turn, g *store.Game, r views.Retry) func(context.Context) (chat.View, error) {
	show := r.Show(t.Speaker, g)
	return func(ctx context.Context) (chat.View, error) {
		var recording coach.Recording
		err := t.games.View(ctx, func(tx *ledger.Tx) { recording = coach.ReadRecording(tx, g.ID, r.LastMove()) })
		mistake, current := r.Turn(recording)
		if err != nil || !current {
			return chat.View{Text: t.Say("retry.outdated")}, err
		}
		var verdict coach.Verdict
		if r.Tried != nil {
			verdict, err = t.coach.Retry(ctx, t.Voice, g.Rules, mistake, *r.Tried)
		}
		return show(mistake, verdict), err
	}
}
