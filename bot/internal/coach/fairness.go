package coach

import (
	"cmp"
	"context"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/engine"
	"chat2048/engine/solver"
)

// Players that do not ask the coach agree with it at up to 68% of their choices, and one that
// asks at nine moves in ten at over 90%. docs/coach.md has the measurements.
const (
	followingPercent = 85
	// followingChoices is the fewest choices over which chance cannot bring a player to that percentage.
	followingChoices = 100
	comparedTurns    = 500
	// A small sample clears most games. One that follows the coach falls below samplePercent less than once in a thousand.
	sampledTurns, samplePercent = 40, 60
)

// checkFairness compares a game that has been ranked with the coach's play.
func (c *Coach) checkFairness(ctx context.Context, job ledger.Job) error {
	var moves int
	var r Recording
	err := c.ledger.View(ctx, func(tx *ledger.Tx) {
		moves = ranking.MovesToCheck(tx, job.Game)
		if moves > 0 {
			r = ReadRanked(tx, job.Game, moves)
		}
	})
	var follows bool
	if err == nil && moves > 0 {
		follows, err = followsCoach(ctx, c.Solver, r)
	}
	if err != nil {
		return err
	}
	return c.ledger.Update(ctx, func(tx *ledger.Tx) { games.CompleteFairnessCheck(tx, job, moves, follows) })
}

// followsCoach reports whether a game's moves agree with the coach's too often for a person.
func followsCoach(ctx context.Context, s Solver, r Recording) (bool, error) {
	turns, _ := r.Turns()
	if len(turns) < followingChoices {
		return false, nil
	}
	agreed, choices, err := throttledAgreement(ctx, s, r.Game.Rules, turns, sampledTurns)
	if err != nil || choices >= sampledTurns*3/4 && 100*agreed < samplePercent*choices {
		return false, err
	}
	agreed, choices, err = throttledAgreement(ctx, s, r.Game.Rules, turns, min(len(turns), comparedTurns))
	return choices >= followingChoices && 100*agreed >= followingPercent*choices, err
}

// throttledAgreement compares n evenly spread turns, and sleeps after each. So it takes a
// tenth of a core, a few milliseconds at a time, and no player's move waits for it.
func throttledAgreement(ctx context.Context, s Solver, r engine.Rules, turns []solver.Turn, n int) (agreed, choices int, _ error) {
	for i := range n {
		began := time.Now()
		agrees, chose, err := s.Agreement(ctx, r, turns[i*len(turns)/n:][:1])
		if err := cmp.Or(err, backoff.Sleep(ctx, 9*time.Since(began))); err != nil {
			return 0, 0, err
		}
		agreed, choices = agreed+agrees, choices+chose
	}
	return agreed, choices, nil
}
