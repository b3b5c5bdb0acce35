package solver

import (
	"context"
	"errors"
	"math/bits"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
	"chat2048/engine/solver/internal/heuristic"
	"chat2048/engine/solver/internal/ntuple"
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

// A judge values one board, and those near it.
type judge interface {
	search(ctx context.Context, budget Budget) (analysis, error)
	// searchAll also follows the moves that are clearly worse.
	searchAll(ctx context.Context, budget Budget) (analysis, error)
	// newTiles values, at a glance, each board that a new tile can make after a legal move.
	newTiles(d engine.Direction) []outcome
}

// An outcome is a new tile and the worth of the board that it makes, in units of slack.
type outcome struct {
	tile  engine.Tile
	worth float64
}

// judgeOf returns a network where one applies, and the heuristic elsewhere.
func (s *Solver) judgeOf(b engine.Board, r engine.Rules) (judge, error) {
	if b.Size() == 0 || b.Top() > engine.MaxTile {
		return nil, errors.New("no game has such a board")
	}
	if packed, fits := bitboard.PackSmall(b); fits { // no 2048 fits, so the rules are all one
		return learnedJudge(s.small, packed, smallSlack)
	}
	if packed, fits := bitboard.Pack(b); fits && r == engine.Classic {
		return learnedJudge(s.large, packed, largeSlack)
	}
	model := heuristic.New(b, r)
	// The heuristic sees danger only a few moves off, so crowding counts against strength
	// too: a full board has at most half.
	cells := expectimax.Value(b.Cells())
	filled := cells - expectimax.Value(bits.OnesCount64(model.Empty(b)))
	full := model.Ceiling() + model.Ceiling()*filled*filled/(cells*cells)
	return modelJudge[engine.Board]{model, b, scale{full: full, slack: heuristicSlack}}, nil
}

func learnedJudge(load func() (*ntuple.Network, error), b bitboard.Board, slack expectimax.Value) (judge, error) {
	network, err := load()
	if err != nil {
		return nil, err
	}
	return modelJudge[bitboard.Board]{network, b, scale{network.Fresh(), slack, true}}, nil
}

type modelJudge[B comparable] struct {
	model expectimax.Model[B]
	board B
	scale scale
}

func (j modelJudge[B]) search(ctx context.Context, budget Budget) (analysis, error) {
	values, err := expectimax.Search(ctx, j.model, j.board, int(budget))
	return analysis{values, j.scale}, err
}

func (j modelJudge[B]) searchAll(ctx context.Context, budget Budget) (analysis, error) {
	values, err := expectimax.SearchAll(ctx, j.model, j.board, int(budget))
	return analysis{values, j.scale}, err
}

// newTiles lists a 2 and then a 4 for each empty cell in turn.
func (j modelJudge[B]) newTiles(d engine.Direction) []outcome {
	var moves expectimax.Moves[B]
	j.model.Moves(j.board, &moves)
	pushed := moves.After[d]
	empty := j.model.Empty(pushed)
	outcomes := make([]outcome, 0, 2*bits.OnesCount64(empty))
	for ; empty != 0; empty &= empty - 1 {
		for _, tile := range [...]engine.Tile{1, 2} {
			j.model.Moves(j.model.Place(pushed, bits.TrailingZeros64(empty), tile), &moves)
			outcomes = append(outcomes, outcome{tile, ratio(max(moves.Values.Best(), 0), j.scale.slack)})
		}
	}
	return outcomes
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
