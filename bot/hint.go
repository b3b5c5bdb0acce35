package bot

import (
	"context"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coaching"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (t *turn) askHint(g *store.Game) delivery.Answer { return t.hint(g, false) }

func (t *turn) confirmHint(g *store.Game, _ string) delivery.Answer { return t.hint(g, true) }

// hint's answer gives way to the next, and as a message says which move it is for, so that no two contradict each other.
func (t *turn) hint(g *store.Game, confirmed bool) delivery.Answer {
	player := t.actor.Player.ID
	if !t.platform.hints.Open(player) { // before the game is marked for nothing
		return t.tell("job.busy")
	}
	if r := t.tx.Hint(t.actor, g, confirmed); r != nil {
		return t.askOrRefuse(r, g, "hint.ask", button.HintYes, "")
	}
	coach, v, board, rules := t.platform.solver, t.voice, g.Position.Board, g.Rules
	title := t.say("hint.title", words.Number("Move", g.Position.Moves+1))
	job := delivery.Job{Pool: t.platform.hints, Player: player, Private: true, Brief: true, Slot: t.slot("hint")}
	if confirmed {
		job.Concludes = t.slot("question")
	}
	job.Work = func(ctx context.Context) (chat.View, error) {
		hint, err := coach.Hint(ctx, board, rules)
		if err != nil {
			return chat.View{}, err
		}
		return chat.View{Title: title, Text: coaching.Hint(v, hint)}, nil
	}
	return job
}
