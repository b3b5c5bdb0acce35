package solver

import (
	"context"

	"chat2048/engine"
)

// FlawOf compares two moves without a search.
var FlawOf = flawOf

// Luck gives [Report.Luck] without a search, so that thousands of games can be rated.
func (s *Solver) Luck(ctx context.Context, turns []Turn, end engine.Game) (int, error) {
	return study{solver: s, rules: end.Rules, turns: turns, last: end.Board}.luck(ctx)
}
