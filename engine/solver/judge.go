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
	"chat2048/engine/solver/internal/survival"
)

// A judge values one board, and those near it.
type judge interface {
	search(ctx context.Context, budget Budget) (analysis, error)
	// scrutinise looks much deeper into a move that an analysis finds worse than the best.
	scrutinise(ctx context.Context, a analysis, d engine.Direction) (analysis, error)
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
		network, err := s.small()
		if err != nil {
			return nil, err
		}
		return smallJudge{learnedJudge(network, packed, smallSlack), network}, nil
	}
	if packed, fits := bitboard.Pack(b); fits && r == engine.Classic {
		network, err := s.large()
		if err != nil {
			return nil, err
		}
		return learnedJudge(network, packed, largeSlack), nil
	}
	model := heuristic.New(b, r)
	// The heuristic sees danger only a few moves off, so crowding counts against strength
	// too: a full board has at most half.
	cells := expectimax.Value(b.Cells())
	filled := cells - expectimax.Value(bits.OnesCount64(model.Empty(b)))
	full := model.Ceiling() + model.Ceiling()*filled*filled/(cells*cells)
	return modelJudge[engine.Board]{model, b, scale{full: full, slack: heuristicSlack}}, nil
}

func learnedJudge(n *ntuple.Network, b bitboard.Board, slack expectimax.Value) modelJudge[bitboard.Board] {
	return modelJudge[bitboard.Board]{n, b, scale{n.Fresh(), slack, true}}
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

func (j modelJudge[B]) scrutinise(ctx context.Context, _ analysis, _ engine.Direction) (analysis, error) {
	values, err := expectimax.SearchAll(ctx, j.model, j.board, int(HintBudget))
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

// A smallJudge has a board so small that every line of play can be followed a long way.
type smallJudge struct {
	modelJudge[bitboard.Board]
	network *ntuple.Network
}

// How many moves ahead a smallJudge looks.
const nearHorizon, farHorizon = 14, 22

// scrutinise values the move by how much less likely it is to survive than the best. Against the
// exact solution, that is seldom more than its true cost, and most often the same. It looks
// further if the danger is real, but less than the network thinks.
func (j smallJudge) scrutinise(ctx context.Context, a analysis, d engine.Direction) (analysis, error) {
	best, feared := a.choices()[0].Direction, a.loss(d)
	for _, horizon := range [...]int{nearHorizon, farHorizon} {
		chance, instead := survival.Compare(j.network, j.board, d, best, horizon)
		a.values[d] = a.values[best]
		if chance < instead {
			a.values[d] = a.values[best] * expectimax.Value(chance) / expectimax.Value(instead)
		}
		if !a.matters(d) || a.loss(d) >= feared*3/4 || ctx.Err() != nil {
			break
		}
	}
	return a, ctx.Err()
}
