// Package ntuple values 3×3 and 4×4 positions with n-tuple networks, and trains them.
//
// A tuple is a fixed group of cells. Each way to fill it has a weight, and a board's
// value is the sum of the weights that it shows, over all its rotations and reflections.
// That value predicts how many moves the game has left.
package ntuple

import (
	"fmt"
	"math"
	"runtime"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
)

const (
	views  = 8
	tuples = 6
	// blocked is below the value of every board.
	blocked = math.MinInt32
)

// A Network is the weights for one size of board. It is an [expectimax.Model], and safe
// for concurrent use unless it is being trained.
type Network struct {
	layout
	// weights may be unmapped once the Network is unreachable, so whatever reads them keeps it alive.
	weights []int16
	// cells has the lowest bit of each cell of the board.
	cells bitboard.Board
	// magic opens the network's file.
	magic string
	// move is what one more move is worth in weights. It divides [expectimax.Move].
	move int32
	// margin is about as much as a glance at a nearly lost board may be wrong by.
	margin expectimax.Value
	course course
}

// A layout is the code that differs with the size of the board.
type layout interface {
	// Slide pushes b in every direction.
	Slide(b bitboard.Board, to *bitboard.Slides)
	// find fills in the places of a board.
	find(b bitboard.Board, at *places)
	// values sums the weights of each board that b was pushed to, and gives blocked for
	// each that is still b.
	values(b bitboard.Board, slides *bitboard.Slides) [engine.Directions]int32
}

// places says where in a network the weights of one board are.
type places [views * tuples]uint32

func (at *places) sum(w []int16) (sum int32) {
	for i := range views {
		p := (*[tuples]uint32)(at[i*tuples:])
		sum += int32(w[p[0]]) + int32(w[p[1]]) + int32(w[p[2]]) + int32(w[p[3]]) + int32(w[p[4]]) + int32(w[p[5]])
	}
	return sum
}

func newNetwork(size int, allocate func(length int) []int16) (*Network, error) {
	switch size {
	case bitboard.SmallSize:
		return newSmall(allocate(smallSlots)), nil
	case bitboard.Size:
		return newLarge(allocate(slots)), nil
	}
	return nil, fmt.Errorf("there is no network for size %d, only for 3 and 4", size)
}

// Moves pushes b in every direction.
func (n *Network) Moves(b bitboard.Board, into *expectimax.Moves[bitboard.Board]) {
	slides := (*bitboard.Slides)(&into.After)
	n.Slide(b, slides)
	scale := expectimax.Value(int32(expectimax.Move) / n.move)
	for d, v := range n.values(b, slides) {
		into.Values[d] = expectimax.Blocked
		if v != blocked {
			into.Values[d] = expectimax.Value(max(v, 0)) * scale
		}
	}
	runtime.KeepAlive(n)
}

// Empty returns a bit for each empty cell.
func (n *Network) Empty(b bitboard.Board) uint64 { return uint64(b.Empty() & n.cells) }

// Place puts a tile in the cell that a bit of Empty stands for.
func (*Network) Place(b bitboard.Board, bit int, t engine.Tile) bitboard.Board {
	return b | bitboard.Board(t)<<bit
}

// Margin is about as much as a glance may be wrong by.
func (n *Network) Margin(best expectimax.Value) expectimax.Value { return best/128 + n.margin }

// Cost is 1: a bitboard is the measure of a node.
func (*Network) Cost() int { return 1 }

// Fresh returns the value of a game that has just begun.
func (n *Network) Fresh() expectimax.Value {
	const twoInCorner = 1
	return expectimax.Value(max(n.value(twoInCorner), 0)+n.move) * expectimax.Move / expectimax.Value(n.move)
}

// value predicts how long a game will last from a board that waits for its new tile.
func (n *Network) value(b bitboard.Board) int32 {
	var at places
	n.find(b, &at)
	defer runtime.KeepAlive(n)
	return at.sum(n.weights)
}
