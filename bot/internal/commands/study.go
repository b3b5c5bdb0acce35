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
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// Hints, reviews and replays take a while, so each answers with a task. The coach's pool is checked
// first, so that a game is not marked as assisted for help that then does not come.

// hint asks the coach for the best move. Each hint replaces the last one, and its title names the move number.
func hint(t *turn, g *store.Game, c play.Consent) delivery.Answer {
	if !t.coach.Hints.Open(t.actor.Player.ID) {
		return t.tell("job.busy")
	}
	wasAssisted := g.Assisted
	if r := play.Hint(t.Tx, t.actor, g, c); r != nil {
		return askOrRefuse(t, r, g, c, button.Data{Action: button.HintYes})
	}
	position, mark := g.Position, markNotice(t, g, wasAssisted, c)
	return delivery.Task{
		Pool: t.coach.Hints, Player: t.actor.Player.ID, Private: true, Brief: true, Slot: t.slot("hint"), Concludes: concludes(t, c),
		Work: func(ctx context.Context) (chat.View, error) {
			best, err := t.coach.Solver.Hint(ctx, position.Board, g.Rules)
			if err != nil {
				return chat.View{}, err
			}
			return chat.View{Title: t.Say("hint.title", words.Number("Move", position.Moves+1)), Text: mark + coach.Hint(t.Voice, best)}, nil
		},
	}
}

// onStudied makes a button that reviews, replays or shares a game. Its players may do that in any chat.
func onStudied(act gameHandler) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		g, r := play.GameToStudy(t.Tx, t.actor, store.GameID(d.ID))
		if r != nil {
			return t.refuse(r)
		}
		return act(t, g)
	}
}

// refuseStudyHere returns nil if a game's moves may be shown here. Otherwise it says why not, or leads to the private chat.
func refuseStudyHere(t *turn, g *store.Game, link string) delivery.Answer {
	if r := play.MayReplay(t.Tx, t.actor, g); r != nil {
		return t.refuse(r)
	}
	if play.IsSecretIn(g, t.In) && !t.canReplyPrivately() {
		return t.inPrivate(link, ledger.FormatID(g.ID))
	}
	return nil
}

func review(t *turn, g *store.Game, c play.Consent) delivery.Answer {
	if refusal := refuseStudyHere(t, g, views.LinkReview); refusal != nil {
		return refusal
	}
	if !t.coach.Studies.Open(t.actor.Player.ID) {
		return t.tell("job.busy")
	}
	wasAssisted := g.Assisted
	if r := play.Review(t.Tx, t.actor, g, c); r != nil {
		return askOrRefuse(t, r, g, c, button.Data{Action: button.ReviewYes})
	}
	mark := markNotice(t, g, wasAssisted, c)
	s, theme, moves, withPicture := t.Speaker, t.Theme(), g.Position.Moves, t.In.NoPictures == ""
	task := studyTask(t, g, func(ctx context.Context) (chat.View, error) {
		r := views.Review{Voice: s.Voice, Preface: mark}
		err := t.games.View(ctx, func(tx *ledger.Tx) {
			s.Tx, r.Recording = tx, coach.ReadRecording(tx, g.ID, moves)
			for _, credit := range play.Credits(tx, r.Game) {
				r.Names = append(r.Names, s.NameOf(credit.Player))
			}
		})
		if err == nil {
			r.Review, err = t.coach.Review(ctx, r.Recording, t.actor.Player.ID)
		}
		switch {
		case err != nil:
			return chat.View{}, err
		case withPicture:
			return r.Illustrated(s.Renderer, theme), nil
		}
		return r.Plain(), nil
	})
	task.Concludes = concludes(t, c)
	return task
}

func studyTask(t *turn, g *store.Game, work func(context.Context) (chat.View, error)) delivery.Task {
	return delivery.Task{Pool: t.coach.Studies, Player: t.actor.Player.ID, Private: play.IsSecretIn(g, t.In), Work: work}
}

func replay(t *turn, g *store.Game) delivery.Answer {
	if refusal := refuseStudyHere(t, g, views.LinkReplay); refusal != nil {
		return refusal
	}
	moves := g.Position.Moves
	return replayTask(t, g, t.commonSlot("replay "+ledger.FormatID(g.ID)), func(tx *ledger.Tx) (coach.Recording, bool) {
		return coach.ReadRecording(tx, g.ID, moves), true
	})
}

// replayTask answers with an animation of the moves that read returns. That reports false if they are lost.
func replayTask(t *turn, g *store.Game, slot string, read func(*ledger.Tx) (coach.Recording, bool)) delivery.Answer {
	if permission := t.In.NoPictures; permission != "" {
		return t.tell("missing.pictures", words.Text("Permission", permission))
	}
	if !t.coach.Studies.Open(t.actor.Player.ID) {
		return t.tell("job.busy")
	}
	theme := t.Theme()
	task := studyTask(t, g, func(ctx context.Context) (chat.View, error) {
		var r coach.Recording
		var found bool
		if err := t.games.View(ctx, func(tx *ledger.Tx) { r, found = read(tx) }); err != nil || !found {
			return chat.View{Text: t.Say("entries.no_replay")}, err
		}
		return views.Replay(ctx, t.Speaker, theme, r)
	})
	task.Slot = slot
	return task
}
