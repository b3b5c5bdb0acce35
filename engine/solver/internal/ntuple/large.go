package ntuple

import (
	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
)

const (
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

// large is the network for 4×4. It has six tuples:
//
//	outer axe   inner axe   outer block   inner block   edge      corner
//	x x x x     . . . .     x x x .       . . . .       x x x x   x x . .
//	x x . .     x x x x     x x x .       x x x .       . . . .   x x . .
//	. . . .     x x . .     . . . .       x x x .       . . . .   . . . .
//
// The last two show nothing that the others do not, but they are learned much sooner.
type large struct {
	*bitboard.Rows
	table *[slots]int16
}

func newLarge(table []int16) *Network {
	l := &large{bitboard.NewRows(), (*[slots]int16)(table)}
	return &Network{
		layout: l, weights: l.table[:], cells: bitboard.Board(0).Empty(), magic: largeMagic,
		move:   8,
		margin: 25 * expectimax.Move,
		course: course{lambda: 0.5, rescues: 16, rescueMoves: 100},
	}
}

func (l *large) values(b bitboard.Board, slides *bitboard.Slides) (values [engine.Directions]int32) {
	// Finding every place before reading any lets the cache misses overlap.
	var at [engine.Directions]places
	for d, slid := range slides {
		if slid != b {
			l.find(slid, &at[d])
		}
	}
	for d, slid := range slides {
		values[d] = blocked
		if slid != b {
			values[d] = at[d].sum(l.table[:])
		}
	}
	return values
}

func (*large) find(b bitboard.Board, at *places) {
	t := b.Transpose()
	bm, tm := b.Mirror(), t.Mirror()
	for i, v := range &[views]bitboard.Board{b, bm, b.Flip(), bm.Flip(), t, tm, t.Flip(), tm.Flip()} {
		outer, inner := uint64(v), uint64(v>>16)
		p := (*[tuples]uint32)(at[i*tuples:])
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
