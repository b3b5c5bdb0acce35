package bitboard

import "chat2048/engine"

// A 3×3 board lies in the top left of a [Board], whose last row and column stay empty.
const (
	// SmallSize is the side of that board.
	SmallSize = 3
	// SmallCells has the lowest bit of each of its cells.
	SmallCells Board = 0x0111_0111_0111
	// SmallMaxTile is the largest tile that a game on it can make.
	SmallMaxTile engine.Tile = SmallSize*SmallSize + 1

	rowBits = Size * cellBits
)

// PackSmall converts a 3×3 board. It reports false for another size, and for tiles that
// add up to 2048 or more, which no game reaches.
func PackSmall(b engine.Board) (Board, bool) {
	if b.Size() != SmallSize || b.Top() > SmallMaxTile {
		return 0, false
	}
	var packed Board
	for cell := range b.Cells() {
		packed |= Board(b.At(cell)) << (cell/SmallSize*rowBits + cell%SmallSize*cellBits)
	}
	return packed, packed.Sum() < 2<<SmallMaxTile
}

// Sum adds up the numbers on the tiles.
func (b Board) Sum() (sum int) {
	for ; b != 0; b >>= cellBits {
		sum += 1 << (b & Board(MaxTile)) &^ 1
	}
	return sum
}

// SmallViews returns the rotations and reflections of a 3×3 board.
func (b Board) SmallViews() [8]Board {
	t := b.Transpose()
	bm, tm := b.mirrorSmall(), t.mirrorSmall()
	return [...]Board{b, bm, b.flipSmall(), bm.flipSmall(), t, tm, t.flipSmall(), tm.flipSmall()}
}

func (b Board) mirrorSmall() Board {
	const column = 0xf_000f_000f
	return b&column<<8 | b&(column<<4) | b>>8&column
}

func (b Board) flipSmall() Board { return b&0xfff<<32 | b&0xfff_0000 | b>>32 }

// SmallRows is [Rows] for 3×3. It takes 16 KiB.
type SmallRows [1 << (SmallSize * cellBits)]struct{ left, right uint16 }

// NewSmallRows works out the table.
func NewSmallRows() *SmallRows {
	rows := new(SmallRows)
	for row := range rows {
		rows[row].left = uint16(pushLeft(Board(row)))
		rows[row].right = uint16(pushLeft(Board(row).mirrorSmall()).mirrorSmall())
	}
	return rows
}

// Slide pushes a 3×3 board in every direction. A blocked push gives b.
func (r *SmallRows) Slide(b Board, to *Slides) {
	to[engine.Left], to[engine.Right] = r.sideways(b)
	up, down := r.sideways(b.Transpose())
	to[engine.Up], to[engine.Down] = up.Transpose(), down.Transpose()
}

func (r *SmallRows) sideways(b Board) (left, right Board) {
	r0, r1, r2 := &r[b&0xfff], &r[b>>16&0xfff], &r[b>>32&0xfff]
	return Board(r0.left) | Board(r1.left)<<16 | Board(r2.left)<<32,
		Board(r0.right) | Board(r1.right)<<16 | Board(r2.right)<<32
}
