// Package survival works out the chance of staying alive on a 3×3 board, with the best play.
//
// A network underrates boards that its own play avoids, such as those with the largest tile
// in the middle, and a search that trusts it seldom finds the way out of them. Here it only
// says which move to try first, so its taste cannot decide the answer.
package survival

import (
	"cmp"
	"math/bits"
	"slices"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
	"chat2048/engine/solver/internal/ntuple"
)

// A Chance is from 0 to [Certain]. It is an integer so as to be the same on every machine.
type Chance int64

const (
	// Certain is the chance of what cannot fail.
	Certain Chance = 1 << 24
	// safe is so nearly certain that no other move is tried.
	safe = Certain - Certain/500
)

// Compare returns the chance of lasting about so many more moves after each of two legal
// pushes. The time grows from about 20 ms for 14 moves to 300 ms for 22.
func Compare(n *ntuple.Network, b bitboard.Board, first, second engine.Direction, horizon int) (Chance, Chance) {
	var moves expectimax.Moves[bitboard.Board]
	n.Moves(b, &moves)
	l := lookout{n, map[bitboard.Board]Chance{}}
	return l.average(moves.After[first], horizon), l.average(moves.After[second], horizon)
}

// A lookout counts a new 4 as two moves. So the sum of a board's tiles fixes how far it has
// to go, and each board has one answer.
type lookout struct {
	model *ntuple.Network
	known map[bitboard.Board]Chance
}

func (l lookout) average(b bitboard.Board, toGo int) Chance {
	if toGo <= 0 {
		return Certain
	}
	views := b.SmallViews()
	b = slices.Min(views[:])
	if chance, ok := l.known[b]; ok {
		return chance
	}
	empty := l.model.Empty(b)
	var sum Chance
	for rest := empty; rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros64(rest)
		sum += 9*l.best(l.model.Place(b, bit, 1), toGo-1) + l.best(l.model.Place(b, bit, 2), toGo-2)
	}
	chance := sum / Chance(10*bits.OnesCount64(empty))
	l.known[b] = chance
	return chance
}

func (l lookout) best(b bitboard.Board, toGo int) (best Chance) {
	var moves expectimax.Moves[bitboard.Board]
	l.model.Moves(b, &moves)
	order := [...]engine.Direction{engine.Left, engine.Right, engine.Up, engine.Down}
	slices.SortStableFunc(order[:], func(x, y engine.Direction) int { return cmp.Compare(moves.Values[y], moves.Values[x]) })
	for _, d := range order {
		if best >= safe || moves.Values[d] == expectimax.Blocked {
			break
		}
		best = max(best, l.average(moves.After[d], toGo))
	}
	return best
}
