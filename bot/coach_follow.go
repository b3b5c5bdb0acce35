package bot

import (
	"cmp"
	"context"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/coaching"
	"chat2048/engine"
	"chat2048/engine/solver"
)

// Players that do not ask the coach agree with it at up to 68% of their choices, and one that
// asks at nine moves in ten at over 90%. docs/coach.md has the measurements.
const (
	followingPercent = 85
	// followingChoices is the fewest choices at which chance cannot take a player that far.
	followingChoices = 100
	comparedTurns    = 500
	// A glance clears most games. One that follows the coach falls below it less than once in a thousand.
	glancedTurns, glancePercent = 40, 60
)

// followsCoach reports whether a game's moves agree with the coach's too often for a person.
func followsCoach(ctx context.Context, coach *solver.Solver, s story) (bool, error) {
	turns, _ := coaching.Turns(s.opening, s.moves)
	if len(turns) < followingChoices {
		return false, nil
	}
	agreed, choices, err := agreementAtLeisure(ctx, coach, s.game.Rules, turns, glancedTurns)
	if err != nil || choices >= glancedTurns*3/4 && 100*agreed < glancePercent*choices {
		return false, err
	}
	agreed, choices, err = agreementAtLeisure(ctx, coach, s.game.Rules, turns, min(len(turns), comparedTurns))
	return choices >= followingChoices && 100*agreed >= followingPercent*choices, err
}

// agreementAtLeisure compares n evenly spread turns, and rests after each. So it takes a
// tenth of a core, a few milliseconds at a time, and no player's move waits for it.
func agreementAtLeisure(ctx context.Context, coach *solver.Solver, r engine.Rules, turns []solver.Turn, n int) (agreed, choices int, _ error) {
	for i := range n {
		began := time.Now()
		agrees, chose, err := coach.Agreement(ctx, r, turns[i*len(turns)/n:][:1])
		if err = cmp.Or(err, backoff.Sleep(ctx, 9*time.Since(began))); err != nil {
			return 0, 0, err
		}
		agreed, choices = agreed+agrees, choices+chose
	}
	return agreed, choices, nil
}
