package solver

import (
	"context"
	"errors"
	"math/bits"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
	"chat2048/engine/solver/internal/heuristic"
)

// Differences between moves that are too small to matter much.
const (
	learnedSlack   = 10 * expectimax.Move
	heuristicSlack = 400
)

// An analysis is the values of a board's moves, with the scales to read them by.
type analysis struct {
	values expectimax.Values
	// full is the value of a position at full strength.
	full expectimax.Value
	// slack keeps the worst of some nearly equal moves from looking like a blunder.
	slack expectimax.Value
}

// analyse searches with the network where it applies, and with the heuristic elsewhere.
func (s *Solver) analyse(ctx context.Context, b engine.Board, r engine.Rules, budget Budget) (analysis, error) {
	if b.Size() == 0 || b.Top() > engine.MaxTile {
		return analysis{}, errors.New("no game has such a board")
	}
	if packed, fits := bitboard.Pack(b); fits && r == engine.Classic {
		model, err := s.learned()
		if err != nil {
			return analysis{}, err
		}
		values, err := expectimax.Search(ctx, model, packed, int(budget))
		return analysis{values, model.Fresh(), learnedSlack}, err
	}
	model := heuristic.New(b, r)
	values, err := expectimax.Search(ctx, model, b, int(budget))
	// The heuristic sees danger only a few moves off, so crowding counts against strength
	// too: a full board has at most half.
	cells := expectimax.Value(b.Cells())
	filled := cells - expectimax.Value(bits.OnesCount64(model.Empty(b)))
	full := model.Ceiling() + model.Ceiling()*filled*filled/(cells*cells)
	return analysis{values, full, heuristicSlack}, err
}

// loss is how much less a legal move is worth than the best.
func (a analysis) loss(d engine.Direction) expectimax.Value { return a.values.Best() - a.values[d] }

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
