package solver

import (
	"context"
	"runtime"

	"chat2048/engine"
)

// Agreement compares moves with those that [PlayBudget] gives, at about a millisecond each. It returns
// how many of the turns left a choice, and at how many of those no move was better than the one made.
func (s *Solver) Agreement(ctx context.Context, r engine.Rules, turns []Turn) (agreed, choices int, err error) {
	for _, turn := range turns {
		ranked, err := s.Rank(ctx, turn.Board, r, PlayBudget)
		if err != nil {
			return 0, 0, err
		}
		if len(ranked) == 0 || ranked[0].Value == ranked[len(ranked)-1].Value {
			continue
		}
		choices++
		for _, c := range ranked {
			if c.Direction == turn.Played && c.Value == ranked[0].Value {
				agreed++
			}
		}
		runtime.Gosched()
	}
	return agreed, choices, nil
}
