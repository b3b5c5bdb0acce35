package coach

import (
	"context"
	"sync"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// rate works out a finished daily puzzle's skill and luck, and the coach's score on the same tiles.
func (c *Coach) rate(ctx context.Context, job ledger.Job) error {
	var r Recording
	err := c.ledger.View(ctx, func(tx *ledger.Tx) {
		if g := tx.Game(job.Game); contest.AwaitsRating(g) {
			r = ReadRecording(tx, g.ID, g.Position.Moves)
		}
	})
	var report solver.Report
	var score int64
	if err == nil && r.Game != nil {
		report, err = c.study(ctx, r)
		if err == nil {
			score, err = c.puzzleScore.of(ctx, c.Solver, r.Opening)
		}
	}
	if err != nil {
		return err
	}
	return c.ledger.Update(ctx, func(tx *ledger.Tx) {
		contest.Rate(tx, job.Game, store.Rating{Skill: report.Skill, Luck: report.Luck, CoachScore: score}, skillOf(job.Game, report))
		tx.Complete(job)
	})
}

// A scoreCache holds the coach's score on the latest puzzle, since everyone is dealt the same one.
type scoreCache struct {
	mu      sync.Mutex
	opening engine.Game
	score   int64
}

// of has the solver play a game from its opening. Like a player, it sees no tile before it is dealt.
func (c *scoreCache) of(ctx context.Context, s Solver, opening engine.Game) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.opening != opening {
		end, _, err := s.Play(ctx, opening, solver.Player{Strategy: solver.Search, Budget: solver.PlayBudget})
		if err != nil {
			return 0, err
		}
		c.opening, c.score = opening, end.Score
	}
	return c.score, nil
}
