// Package engine holds the rules of 2048. It does no I/O and reads no clock.
//
// A [Board] and a [Game] are values: a move returns the next one and leaves the
// old one as it was. A game is decided wholly by its size, rules, seed and moves.
package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// The sides that a board may have.
const (
	MinSize     = 3
	DefaultSize = 4
	MaxSize     = 6
)

// MaxCells is the number of cells on the largest board.
const MaxCells = MaxSize * MaxSize

// A Tile is the base-2 logarithm of a tile's number: 1 is a 2, and 11 is a 2048.
// Zero is an empty cell.
type Tile uint8

const (
	// Goal is the 2048 tile.
	Goal Tile = 11
	// MaxTile is the largest tile that fits on the largest board.
	MaxTile Tile = MaxCells + 1
)

// Value returns the number on the tile, or 0 for an empty cell.
func (t Tile) Value() int64 {
	if t == 0 {
		return 0
	}
	return 1 << t
}

// A Board is a square of tiles. Cells are numbered row by row from the top left.
// Boards can be compared with ==.
type Board struct {
	size  uint8
	cells [MaxCells]Tile
}

// BoardOf builds a board from its numbers, row by row, with 0 for an empty cell.
func BoardOf(values ...int64) (Board, error) {
	b, err := boardWithCells(len(values))
	if err != nil {
		return Board{}, err
	}
	for i, v := range values {
		if v == 0 {
			continue
		}
		if v < 2 || v&(v-1) != 0 || v > MaxTile.Value() {
			return Board{}, fmt.Errorf("%d is not a tile: want 0 or a power of two from 2 to %d", v, MaxTile.Value())
		}
		b.cells[i] = Tile(bits.TrailingZeros64(uint64(v)))
	}
	return b, nil
}

func boardWithCells(n int) (Board, error) {
	size := int(math.Sqrt(float64(n)))
	if size*size != n || size < MinSize || size > MaxSize {
		return Board{}, fmt.Errorf("a board has 9, 16, 25 or 36 cells, not %d", n)
	}
	return Board{size: uint8(size)}, nil
}

// Size returns the length of the board's side.
func (b Board) Size() int { return int(b.size) }

// Cells returns the number of cells.
func (b Board) Cells() int { return int(b.size) * int(b.size) }

// At returns the tile in a cell.
func (b Board) At(cell int) Tile { return b.cells[cell] }

// With returns the board with one cell replaced.
func (b Board) With(cell int, t Tile) Board {
	b.cells[cell] = t
	return b
}

// Top returns the largest tile.
func (b Board) Top() Tile { return slices.Max(b.cells[:]) }

// MarshalBinary gives one byte for each cell, its [Tile]. The zero Board gives none.
func (b Board) MarshalBinary() ([]byte, error) {
	data := make([]byte, b.Cells())
	for i := range data {
		data[i] = byte(b.cells[i])
	}
	return data, nil
}

// UnmarshalBinary reads what [Board.MarshalBinary] wrote.
func (b *Board) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		*b = Board{}
		return nil
	}
	read, err := boardWithCells(len(data))
	if err != nil {
		return err
	}
	for i, t := range data {
		if Tile(t) > MaxTile {
			return errors.New("a tile is larger than any game can make")
		}
		read.cells[i] = Tile(t)
	}
	*b = read
	return nil
}

// MarshalJSON gives the board's numbers, row by row.
func (b Board) MarshalJSON() ([]byte, error) {
	values := make([]int64, b.Cells())
	for i := range values {
		values[i] = b.cells[i].Value()
	}
	return json.Marshal(values)
}

// UnmarshalJSON reads what [Board.MarshalJSON] wrote.
func (b *Board) UnmarshalJSON(data []byte) error {
	var values []int64
	err := json.Unmarshal(data, &values)
	*b = Board{}
	if err == nil && len(values) > 0 {
		*b, err = BoardOf(values...)
	}
	return err
}
