package coach

import (
	"context"

	"chat2048/engine"
	"chat2048/engine/solver"
)

// botBudget is small, since the bots of a race move inside a transaction.
const botBudget solver.Budget = 200

// Advise is the [contest.Advisor] of a race's bots.
func (c *Coach) Advise(b engine.Board) (moves []engine.Direction) {
	choices, err := c.Solver.Rank(context.Background(), b, engine.Classic, botBudget)
	if err != nil {
		c.log.Warn("a bot cannot move", "error", err)
	}
	for _, choice := range choices {
		moves = append(moves, choice.Direction)
	}
	return moves
}
