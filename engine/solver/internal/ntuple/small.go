package ntuple

import (
	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
)

// smallSlots makes 4 MiB in all, less room for a header.
const smallSlots = 2<<20 - 16

// small is the network for 3×3. Its six tuples are hashed into one table:
//
//	block   stair   axe     hook    edge    corner
//	x x x   x x x   x x x   x x .   x x x   x x .
//	x x x   x x .   x x .   x x .   . . .   x x .
//	. . .   x . .   . . .   . x .   . . .   . . .
//
// What a few cells are worth depends on how near the next large merge is, which they cannot
// show. So the last two have weights of their own for each stage of the sum of the tiles.
type small struct {
	*bitboard.SmallRows
	table *[smallSlots]int16
}

func newSmall(table []int16) *Network {
	s := &small{bitboard.NewSmallRows(), (*[smallSlots]int16)(table)}
	return &Network{
		layout: s, weights: s.table[:], cells: bitboard.SmallCells, magic: smallMagic,
		move:   128,
		margin: 5 * expectimax.Move,
		course: course{lambda: 0.3, optimism: 200, stray: 64, rescues: 1, rescueMoves: 20},
	}
}

func (s *small) values(b bitboard.Board, slides *bitboard.Slides) (values [engine.Directions]int32) {
	var at [engine.Directions]places
	sum := b.Sum() // which no push changes
	for d, slid := range slides {
		if slid != b {
			at[d].findSmall(slid, sum)
		}
	}
	for d, slid := range slides {
		values[d] = blocked
		if slid != b {
			values[d] = at[d].sum(s.table[:])
		}
	}
	return values
}

func (*small) find(b bitboard.Board, at *places) { at.findSmall(b, b.Sum()) }

func (at *places) findSmall(b bitboard.Board, sum int) {
	// A stage is a span of sums. Its number lies above the board's bits.
	stage := func(span int) uint64 { return uint64(sum/span+1) << 44 }
	whole, fine, coarse := stage(2048), stage(8), stage(32)
	for i, view := range b.SmallViews() {
		v := uint64(view)
		at[i] = smallPlace(v&0x0000_0fff_0fff|whole, 0x9e3779b97f4a7c15)
		at[i+views] = smallPlace(v&0x000f_00ff_0fff|whole, 0xc2b2ae3d27d4eb4f)
		at[i+2*views] = smallPlace(v&0x0000_00ff_0fff|whole, 0xd6e8feb86659fd93)
		at[i+3*views] = smallPlace(v&0x00f0_00ff_00ff|whole, 0xa0761d6478bd642f)
		at[i+4*views] = smallPlace(v&0x0000_0000_0fff|fine, 0xe7037ed1a0b428db)
		at[i+5*views] = smallPlace(v&0x0000_00ff_00ff|coarse, 0x8ebc6af09c88c6e3)
	}
}

func smallPlace(filling, salt uint64) uint32 { return uint32(filling * salt >> 32 * smallSlots >> 32) }
