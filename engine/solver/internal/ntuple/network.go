// Package ntuple values 4×4 positions with an n-tuple network, and trains one.
//
// A tuple is a fixed group of cells. Each way to fill it has a weight, and a board's
// value is the sum of the weights that it shows, over all its rotations and reflections.
// There are six tuples:
//
//	outer axe   inner axe   outer block   inner block   edge      corner
//	x x x x     . . . .     x x x .       . . . .       x x x x   x x . .
//	x x . .     x x x x     x x x .       x x x .       . . . .   x x . .
//	. . . .     x x . .     . . . .       x x x .       . . . .   . . . .
//
// The last two show nothing that the others do not, but they are learned much sooner.
package ntuple

import (
	"math"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
)

const (
	// Move is the value of one more move: a network predicts how many moves a game has left.
	Move = 8
	// Blocked is below the value of every board.
	Blocked = math.MinInt32
)

const (
	views    = 8
	tuples   = 6
	features = views * tuples

	// The four large tuples would need 2²⁶ weights, most of them never seen, so they are
	// hashed into shared groups. A group holds the fillings that differ only in the lowest
	// bit of each tile. Those turn up together, which saves many cache misses.
	groupBits = 6
	groups    = (6<<20-2*smallTable)>>groupBits - 1 // 12 MiB in all, less room for a header

	smallTable  = 1 << 16
	edgeTable   = groups << groupBits
	cornerTable = edgeTable + smallTable
	slots       = cornerTable + smallTable
)

// A Network is a table of weights.
type Network [slots]int16

// Value predicts how long a game will last from a board that waits for its new tile.
func (n *Network) Value(b bitboard.Board) int32 {
	var at places
	at.find(b)
	return n.sum(&at)
}

// Values returns the [Network.Value] of each board that b was pushed to, and [Blocked]
// for each that is still b.
func (n *Network) Values(b bitboard.Board, slides *bitboard.Slides) (values [engine.Directions]int32) {
	// Finding every place before reading any lets the cache misses overlap.
	var at [engine.Directions]places
	for d, slid := range slides {
		if slid != b {
			at[d].find(slid)
		}
	}
	for d, slid := range slides {
		values[d] = Blocked
		if slid != b {
			values[d] = n.sum(&at[d])
		}
	}
	return values
}

func (n *Network) sum(at *places) int32 {
	var sum int32
	for view := range views {
		p := at.view(view)
		sum += int32(n[p[0]]) + int32(n[p[1]]) + int32(n[p[2]]) + int32(n[p[3]]) + int32(n[p[4]]) + int32(n[p[5]])
	}
	return sum
}

// places says where in a network the weights of one board are.
type places [features]uint32

func (at *places) view(i int) *[tuples]uint32 { return (*[tuples]uint32)(at[i*tuples:]) }

func (at *places) find(b bitboard.Board) {
	t := b.Transpose()
	bm, tm := b.Mirror(), t.Mirror()
	for i, v := range &[views]bitboard.Board{b, bm, b.Flip(), bm.Flip(), t, tm, t.Flip(), tm.Flip()} {
		outer, inner := uint64(v), uint64(v>>16)
		p := at.view(i)
		p[0] = axe(outer, 0x9e3779b97f4a7c15)
		p[1] = axe(inner, 0xc2b2ae3d27d4eb4f)
		p[2] = block(outer, 0xd6e8feb86659fd93)
		p[3] = block(inner, 0xa0761d6478bd642f)
		p[4] = edgeTable + uint32(outer&0xffff)
		p[5] = cornerTable + uint32(outer&0xff|outer>>8&0xff00)
	}
}

// In axe and block, the second product gathers the lowest bit of each cell at the top of the word.

func axe(b, salt uint64) uint32 {
	return place(b&0xee_eeee*salt, b&0x11_1111*0x0408_1200_0000_0000)
}

func block(b, salt uint64) uint32 {
	return place(b&0x0eee_0eee*salt, b&0x0111_0111*0x0410_0820_0000_0000)
}

func place(hash, gathered uint64) uint32 {
	group := hash >> 32 * groups >> 32
	return uint32(group<<groupBits | gathered>>(64-groupBits))
}
