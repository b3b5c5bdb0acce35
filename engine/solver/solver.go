// Package solver finds good moves in 2048, and judges the moves that were made.
//
// It is shown boards and never a seed, so it knows no more of the next tile than a
// player does. Its effort is a count of nodes and not a time, so the same question gets
// the same answer on every machine.
package solver

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
	"chat2048/engine/solver/internal/ntuple"
)

// The system reads these pages from the binary only when they are first touched.
var (
	//go:embed weights3.bin
	smallWeights []byte
	//go:embed weights.bin
	largeWeights []byte
)

// A Budget is the most nodes that one search may visit. A node is a 3×3 or classic 4×4 board
// whose moves are tried; a board of another kind takes longer and counts as several.
// A search stops short of its budget once one move is clearly the best.
type Budget int

const (
	// PlayBudget averages about a millisecond a move.
	PlayBudget Budget = 5_000
	// HintBudget takes a few tens of milliseconds at most.
	HintBudget Budget = 80_000
)

// A Solver searches for moves. It is safe for concurrent use.
type Solver struct {
	small, large func() (*ntuple.Network, error)
}

// New returns a solver that takes no memory until it first sees a 3×3 or a classic 4×4 board.
func New() *Solver { return &Solver{load(smallWeights), load(largeWeights)} }

// NewWithWeights is like [New], with weights from a [Trainer] in place of the built-in
// ones for their size. If they are damaged, every search that may need them fails.
func NewWithWeights(weights []byte) *Solver {
	switch WeightsSize(weights) {
	case bitboard.SmallSize:
		return &Solver{load(weights), load(largeWeights)}
	case bitboard.Size:
		return &Solver{load(smallWeights), load(weights)}
	}
	return &Solver{load(weights), load(weights)}
}

// A Trainer makes the weights with which a [Solver] values 3×3 or classic 4×4 boards. They
// depend on its seed and the number of games played, and not on the machine.
type Trainer = ntuple.Trainer

// NewTrainer starts from no knowledge of the game, on boards whose side is 3 or 4.
func NewTrainer(size int, seed uint64) (*Trainer, error) { return ntuple.NewTrainer(size, seed) }

// WeightsSize returns the side of the boards that weights were trained for, or 0 if no [Trainer] made them.
func WeightsSize(weights []byte) int { return ntuple.SizeOf(weights) }

func load(weights []byte) func() (*ntuple.Network, error) {
	return sync.OnceValues(func() (*ntuple.Network, error) {
		network, err := ntuple.Decode(weights)
		if err != nil {
			return nil, fmt.Errorf("load the weights: %w", err)
		}
		return network, nil
	})
}

// A Choice is a legal move and what the solver thinks of it.
type Choice struct {
	Direction engine.Direction
	// Value compares the moves of one board: more is better, and 0 is certain defeat.
	// On 3×3 and classic 4×4 it estimates how many more moves the game will last.
	Value float64
	// Closeness is the share of what is at stake that the move keeps: 1 for the best move,
	// and near 0 for the worst unless the moves hardly differ.
	Closeness float64
}

// Rank returns the legal moves, best first. It returns none if the board is stuck.
func (s *Solver) Rank(ctx context.Context, b engine.Board, r engine.Rules, budget Budget) ([]Choice, error) {
	a, err := s.analyse(ctx, b, r, budget)
	if err != nil {
		return nil, err
	}
	return a.choices(), nil
}

func (a analysis) choices() []Choice {
	choices := make([]Choice, 0, engine.Directions)
	for d := range engine.Directions {
		if v := a.values[d]; v != expectimax.Blocked {
			choices = append(choices, Choice{d, ratio(v, expectimax.Move), a.closeness(d)})
		}
	}
	slices.SortStableFunc(choices, func(x, y Choice) int { return cmp.Compare(y.Value, x.Value) })
	return choices
}
