// Package expectimax looks ahead in 2048: it averages over the new tiles and takes the
// best of the moves. All its arithmetic is on integers, so that a search gives the same
// answer on every machine.
package expectimax

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"chat2048/engine"
)

// A Value says how good a board is. A lost game is worth 0, and nothing is worth less.
type Value int64

const (
	// Move is what staying alive for one more move is worth.
	Move Value = 256
	// Blocked stands in place of the value of a move that cannot be made.
	Blocked Value = -1
)

// Values holds a value for each direction.
type Values [engine.Directions]Value

// Best returns the largest value, which is [Blocked] if there is no move.
func (v Values) Best() Value { return slices.Max(v[:]) }

// Moves holds the board that each push leaves, and its value at a glance.
type Moves[B any] struct {
	After  [engine.Directions]B
	Values Values
}

// A Model is the rules of the game on boards of type B, and an opinion of those boards.
type Model[B comparable] interface {
	// Moves pushes b in every direction.
	Moves(b B, into *Moves[B])
	// Empty returns a bit for each empty cell.
	Empty(b B) uint64
	// Place puts a tile in the cell that a bit of Empty stands for.
	Place(b B, bit int, t engine.Tile) B
	// Margin says how far a move may be behind the best and still deserve a closer look.
	Margin(best Value) Value
	// Cost says how many nodes one board counts as, so that a budget takes a like time in every model.
	Cost() int
}

const (
	maxDepth = 12
	// leastGrowth is a low guess at how many times dearer a pass is than the one before.
	leastGrowth = 4
	// No move is given up at the root until 1/patience of the budget is spent.
	patience = 64
	// maxKnown bounds the memory of a search whose budget is huge.
	maxKnown = 1 << 20
	// nodesPerCheck is how often a search looks whether it was cancelled.
	nodesPerCheck = 4096
)

type search[B comparable] struct {
	model         Model[B]
	cost          int
	nodes, budget int
	nextCheck     int
	cancelled     <-chan struct{}
	stopped       bool
	known         map[B]finding
	// scratch has an entry for each depth, so that no node allocates.
	scratch [maxDepth + 1]Moves[B]
}

type finding struct {
	value Value
	depth int
}

// Search values each move from b. It looks one move further in each pass, until the
// budget of nodes cannot pay for another or one move is clearly the best. The first
// pass, a glance at the four moves, is made whatever the budget.
func Search[B comparable](ctx context.Context, model Model[B], b B, budget int) (Values, error) {
	return run(ctx, model, b, budget, budget/patience)
}

// SearchAll is like [Search], but follows even a move that is clearly worse, and so tells
// by how much.
func SearchAll[B comparable](ctx context.Context, model Model[B], b B, budget int) (Values, error) {
	return run(ctx, model, b, budget, math.MaxInt)
}

// run gives up no move at the root until it has visited the given nodes.
func run[B comparable](ctx context.Context, model Model[B], b B, budget, evenHanded int) (Values, error) {
	s := &search[B]{model: model, cost: model.Cost(), budget: budget, cancelled: ctx.Done(), known: map[B]finding{}}
	root := s.expand(b, 0)
	values := root.Values
	floor, lastPass := Value(0), s.nodes
	for depth := 1; depth <= maxDepth && s.nodes+lastPass*leastGrowth <= budget; depth++ {
		before := s.nodes
		deeper := s.deepen(root, values, floor, depth)
		if s.stopped {
			break
		}
		values, lastPass = deeper, s.nodes-before
		if s.nodes >= evenHanded {
			floor = s.floor(values.Best())
			if contenders(values, floor) < 2 {
				break
			}
		}
	}
	return values, ctx.Err()
}

// deepen values again the moves that reach the floor. The others stay as far behind as they were.
func (s *search[B]) deepen(root *Moves[B], values Values, floor Value, depth int) Values {
	deeper := Values{Blocked, Blocked, Blocked, Blocked}
	for d, v := range values {
		if v >= floor {
			deeper[d] = s.average(root.After[d], depth)
		}
	}
	drift := deeper.Best() - values.Best()
	for d, v := range values {
		if v != Blocked && v < floor {
			deeper[d] = max(v+drift, 0)
		}
	}
	return deeper
}

func (s *search[B]) floor(best Value) Value { return max(best-s.model.Margin(best), 0) }

func contenders(values Values, floor Value) (n int) {
	for _, v := range values {
		if v >= floor {
			n++
		}
	}
	return n
}

// average values a board that waits for its new tile, looking depth moves ahead.
func (s *search[B]) average(b B, depth int) Value {
	if f, ok := s.known[b]; ok && f.depth >= depth {
		return f.value
	}
	empty := s.model.Empty(b)
	var sum Value
	for rest := empty; rest != 0 && !s.stopped; rest &= rest - 1 {
		bit := bits.TrailingZeros64(rest)
		sum += 9 * s.best(s.model.Place(b, bit, 1), depth)
		sum += s.best(s.model.Place(b, bit, 2), max(depth-1, 1)) // a 4 is rare, so it gets less care
	}
	value := sum / Value(10*bits.OnesCount64(empty))
	if len(s.known) < maxKnown {
		s.known[b] = finding{value, depth}
	}
	return value
}

// best values a board on which the player is to move.
func (s *search[B]) best(b B, depth int) Value {
	moves := s.expand(b, depth)
	best := moves.Values.Best()
	if best == Blocked {
		return 0
	}
	if depth > 1 {
		floor := s.floor(best)
		best = 0
		for d, v := range moves.Values {
			if v >= floor {
				best = max(best, s.average(moves.After[d], depth-1))
			}
		}
	}
	return best + Move
}

// expand makes the moves from b and pays for them.
func (s *search[B]) expand(b B, depth int) *Moves[B] {
	moves := &s.scratch[depth]
	s.model.Moves(b, moves)
	s.nodes += s.cost
	if s.nodes > s.budget {
		s.stopped = true
	}
	if s.nodes >= s.nextCheck {
		s.nextCheck += nodesPerCheck
		select {
		case <-s.cancelled:
			s.stopped = true
		default:
		}
	}
	return moves
}
