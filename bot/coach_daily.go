package bot

import (
	"context"
	"sync"

	"chat2048/bot/internal/games"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// rate works out a finished daily puzzle's skill and luck and the coach's score, in the background.
func (f *follower) rate(ctx context.Context, changes []games.Change) {
	c := changes[0] // its lane holds one
	var told story
	err := f.games.View(ctx, func(tx *games.Tx) {
		if g := tx.Game(c.Game); games.AwaitsRating(g) {
			told = readStory(tx, g.ID, g.Position.Moves)
		}
	})
	var rating store.Rating
	if err == nil && told.game != nil {
		rating, err = f.ratingOf(ctx, told)
	}
	if err == nil {
		err = f.games.Update(ctx, func(tx *games.Tx) { tx.Rate(c, rating) })
	}
	if err != nil && ctx.Err() == nil {
		f.log.Warn("a daily puzzle's rating has to wait", "game", c.Game, "error", err)
	}
}

func (f *follower) ratingOf(ctx context.Context, s story) (store.Rating, error) {
	report, err := s.studied(ctx, f.solver)
	if err != nil {
		return store.Rating{}, err
	}
	score, err := f.par.of(ctx, f.solver, s.opening)
	return store.Rating{Skill: report.Skill, Luck: report.Luck, CoachScore: score}, err
}

// par keeps the coach's score on the latest puzzle, since everyone is dealt the same one.
type par struct {
	mu      sync.Mutex
	opening engine.Game
	score   int64
}

// of has the coach play from an opening. It is shown each board in turn, as a player is.
func (p *par) of(ctx context.Context, coach *solver.Solver, opening engine.Game) (int64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.opening != opening {
		end, _, err := coach.Play(ctx, opening, solver.Player{Strategy: solver.Search, Budget: solver.PlayBudget})
		if err != nil {
			return 0, err
		}
		p.opening, p.score = opening, end.Score
	}
	return p.score, nil
}
