package bot

import (
	"context"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coaching"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/engine/solver"
	"chat2048/store"
)

func (t *turn) askReview(g *store.Game) delivery.Answer { return t.review(g, false) }

func (t *turn) confirmReview(g *store.Game, _ string) delivery.Answer {
	answer := t.review(g, true)
	if job, ok := answer.(delivery.Job); ok {
		job.Concludes = t.slot("question")
		return job
	}
	return answer
}

func (t *turn) review(g *store.Game, sure bool) delivery.Answer {
	if elsewhere := t.divert(g, linkReview); elsewhere != nil {
		return elsewhere
	}
	if !t.platform.studies.Open(t.actor.Player.ID) { // before the game is marked for nothing
		return t.tell("job.busy")
	}
	if r := t.tx.Review(t.actor, g, sure); r != nil {
		return t.askOrRefuse(r, g, "study.ask", button.ReviewYes, "")
	}
	p, theme, v, withPicture := t.platform, t.look().theme, t.voice, t.actor.Chat.NoPictures == ""
	return t.study(g, func(ctx context.Context, s story) (chat.View, error) {
		report, err := s.studied(ctx, p.solver)
		if err != nil {
			return chat.View{}, err
		}
		if err := p.games.Update(ctx, func(tx *games.Tx) { tx.KeepSkill(s.game.ID, len(s.moves), report.Skill) }); err != nil {
			p.courier.Log.Warn("a review's skill was not kept", "game", s.game.ID, "error", err)
		}
		l := lesson{s, report, v}
		if withPicture {
			return l.illustrated(p.renderer, theme), nil
		}
		return l.plain(), nil
	})
}

func (s story) studied(ctx context.Context, coach *solver.Solver) (solver.Report, error) {
	turns, last := coaching.Turns(s.opening, s.moves)
	return coach.Study(ctx, s.game.Rules, turns, last)
}
