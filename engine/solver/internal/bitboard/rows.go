package bitboard

import "chat2048/engine"

// Rows holds what every possible row becomes when it is pushed. It takes 256 KiB.
type Rows [1 << (Size * cellBits)]struct{ left, right uint16 }

// NewRows works out the table.
func NewRows() *Rows {
	rows := new(Rows)
	for row := range rows {
		rows[row].left = uint16(pushLeft(Board(row)))
		rows[row].right = uint16(pushLeft(Board(row).Mirror()).Mirror())
	}
	return rows
}

func pushLeft(row Board) Board {
	var pushed Board
	var open engine.Tile // the tile placed last, while it may still take a merge
	placed := 0
	for cell := range Size {
		switch t := row.At(cell); {
		case t == 0:
		case t == open && t < MaxTile:
			pushed += 1 << ((placed - 1) * cellBits)
			open = 0
		default:
			pushed |= Board(t) << (placed * cellBits)
			placed++
			open = t
		}
	}
	return pushed
}

// Slides holds a board as it is after a push in each direction.
type Slides [engine.Directions]Board

// Slide pushes b in every direction. A blocked push gives b.
func (r *Rows) Slide(b Board, to *Slides) {
	to[engine.Left], to[engine.Right] = r.sideways(b)
	up, down := r.sideways(b.Transpose())
	to[engine.Up], to[engine.Down] = up.Transpose(), down.Transpose()
}

func (r *Rows) sideways(b Board) (left, right Board) {
	r0, r1, r2, r3 := &r[uint16(b)], &r[uint16(b>>16)], &r[uint16(b>>32)], &r[uint16(b>>48)]
	return Board(r0.left) | Board(r1.left)<<16 | Board(r2.left)<<32 | Board(r3.left)<<48,
		Board(r0.right) | Board(r1.right)<<16 | Board(r2.right)<<32 | Board(r3.right)<<48
}
