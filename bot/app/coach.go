package app

import (
	"context"

	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// The coach works beside the session, so that no move waits for it.

func (s *session) advise(ctx context.Context, v words.Voice, g *store.Game) message {
	move, text, ok := s.bot.Advise(ctx, s.ticket.Player, v, g)
	if !ok {
		return message{Notice: text}
	}
	return message{Hint: &hint{Move: move.String(), Text: text, Game: nameOf(g.ID), Revision: g.Revision}}
}

func (s *session) study(ctx context.Context, v words.Voice, g *store.Game) message {
	lesson, excuse := s.bot.Study(ctx, s.ticket.Pass, v, g)
	if excuse != "" {
		return message{Notice: excuse}
	}
	return message{Review: reviewOf(g, lesson)}
}

func reviewOf(g *store.Game, lesson swipe.Lesson) *review {
	r := &review{Game: nameOf(g.ID), Revision: g.Revision, Opening: lesson.Steps[0].Before, Summary: lesson.Summary}
	for i, made := range lesson.Steps {
		r.Moves = append(r.Moves, reviewed{step: stepOf(made), Best: lesson.Best[i].String(), Mistake: lesson.Mistakes[i]})
	}
	return r
}
