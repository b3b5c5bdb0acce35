// Package bitboard plays classic 4×4 and 3×3 in one machine word.
package bitboard

import (
	"math/bits"

	"chat2048/engine"
)

const (
	// Size is the side of the largest board that fits.
	Size = 4
	// MaxTile is the largest tile that fits in a cell. Two of them do not merge.
	MaxTile engine.Tile = 15

	cells    = Size * Size
	cellBits = 4
	lowBits  = 0x1111_1111_1111_1111
)

// A Board holds cell i of an [engine.Board] in bits 4i to 4i+3.
type Board uint64

// Pack converts a board. It reports false for another size, and for tiles that a move
// could merge into one larger than [MaxTile].
func Pack(b engine.Board) (Board, bool) {
	if b.Size() != Size || b.Top() > MaxTile {
		return 0, false
	}
	var packed Board
	largest := 0
	for cell := range cells {
		packed |= Board(b.At(cell)) << (cell * cellBits)
		if b.At(cell) == MaxTile {
			largest++
		}
	}
	return packed, largest < 2
}

// At returns the tile in a cell.
func (b Board) At(cell int) engine.Tile { return engine.Tile(b>>(cell*cellBits)) & MaxTile }

// Empty returns the lowest bit of every empty cell. One such bit times a tile is that
// tile in that cell.
func (b Board) Empty() Board {
	b |= b >> 2
	b |= b >> 1
	return ^b & lowBits
}

// Transpose swaps rows and columns.
func (b Board) Transpose() Board {
	swap := (b ^ b>>12) & 0x0000_f0f0_0000_f0f0
	b ^= swap | swap<<12
	swap = (b ^ b>>24) & 0x0000_0000_ff00_ff00
	return b ^ (swap | swap<<24)
}

// Mirror swaps left and right.
func (b Board) Mirror() Board {
	b = b&0x0f0f_0f0f_0f0f_0f0f<<4 | b>>4&0x0f0f_0f0f_0f0f_0f0f
	return b&0x00ff_00ff_00ff_00ff<<8 | b>>8&0x00ff_00ff_00ff_00ff
}

// Flip swaps top and bottom.
func (b Board) Flip() Board {
	b = Board(bits.RotateLeft64(uint64(b), 32))
	return b&0x0000_ffff_0000_ffff<<16 | b>>16&0x0000_ffff_0000_ffff
}
