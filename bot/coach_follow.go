package bot

import (
	"context"

	"chat2048/bot/internal/coaching"
	"chat2048/engine/solver"
)

// Players that do not ask the coach agree with it at up to 68% of their choices, and one that
// asks at nine moves in ten at over 90%. docs/coach.md has the measurements.
const (
	followingPercent = 85
	// followingChoices is the fewest choices at which chance cannot take a player that far.
	followingChoices = 100
)

// followsCoach reports whether a game's moves agree with the coach's too often for a person.
// It takes about half a second at most.
func followsCoach(ctx context.Context, coach *solver.Solver, s story) (bool, error) {
	turns, _ := coaching.Turns(s.opening, s.moves)
	agreed, choices, err := coach.Agreement(ctx, s.game.Rules, turns)
	return choices >= followingChoices && 100*agreed >= followingPercent*choices, err
}
