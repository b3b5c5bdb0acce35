package solver

import (
	"context"

	"chat2048/engine"
	"chat2048/engine/solver/internal/expectimax"
)

// A scale is what the values of one kind of board are read by.
type scale struct {
	// full is the value of a position at full strength.
	full expectimax.Value
	// slack is a difference between moves that is too small to matter much.
	slack expectimax.Value
	// learned says that the values are a network's, and so count moves.
	learned bool
}

// The slack of each way to value boards.
const (
	smallSlack     = 2 * expectimax.Move
	largeSlack     = 10 * expectimax.Move
	heuristicSlack = 400
)

// An analysis is the values of a board's moves, and their scale.
type analysis struct {
	values expectimax.Values
	scale
}

func (s *Solver) analyse(ctx context.Context, b engine.Board, r engine.Rules, budget Budget) (analysis, error) {
	j, err := s.judgeOf(b, r)
	if err != nil {
		return analysis{}, err
	}
	return j.search(ctx, budget)
}

// loss is how much less a legal move is worth than the best.
func (a analysis) loss(d engine.Direction) expectimax.Value { return a.values.Best() - a.values[d] }

// cost is the loss as a share of what the best move keeps.
func (a analysis) cost(d engine.Direction) float64 { return ratio(a.loss(d), max(a.values.Best(), 1)) }

// closeness places a legal move between the worst, near 0, and the best, at 1.
func (a analysis) closeness(d engine.Direction) float64 {
	var worstLoss expectimax.Value
	for other := range engine.Directions {
		if a.values[other] != expectimax.Blocked {
			worstLoss = max(worstLoss, a.loss(other))
		}
	}
	stake := worstLoss + a.slack
	return ratio(stake-a.loss(d), stake)
}

// share expresses a value as a part of full strength.
func (a analysis) share(v expectimax.Value) float64 { return min(ratio(v, a.full), 1) }

func ratio(a, b expectimax.Value) float64 { return float64(a) / float64(b) }
