package engine

// A Direction is the way in which a move pushes the tiles.
type Direction uint8

// The four directions. Their numbers are stored, and `for d := range Directions` visits each.
const (
	Left Direction = iota
	Right
	Up
	Down
	Directions
)

// String returns "left", "right", "up" or "down".
func (d Direction) String() string {
	if d >= Directions {
		return "none"
	}
	return [...]string{"left", "right", "up", "down"}[d]
}

// Stride returns what one cell of travel in this direction adds to a cell's number.
func (d Direction) Stride(size int) int {
	return [...]int{Left: -1, Right: 1, Up: -size, Down: size}[d]
}

// Rules says which tiles merge.
type Rules uint8

// The rule sets. Their numbers are stored.
const (
	// Classic merges any two equal tiles.
	Classic Rules = iota
	// Capped never merges two 2048s.
	Capped
)

// String returns "classic" or "capped".
func (r Rules) String() string {
	if r == Capped {
		return "capped"
	}
	return "classic"
}

func (r Rules) merges(t Tile) bool { return r != Capped || t < Goal }

// A Slide is what pushing the tiles did, before any new tile.
type Slide struct {
	// After is the board that the push leaves.
	After Board
	// Points is the sum of the tiles made by merging.
	Points int64
	// Travel says how many cells the tile in each cell of the old board went.
	Travel [MaxCells]uint8
	// Merged has bit i set if cell i of After was made by merging.
	Merged uint64
	// Moved is false if the push was blocked and changed nothing.
	Moved bool
}

// Slide pushes every tile as far as it goes. It allocates nothing.
func (b Board) Slide(d Direction, r Rules) Slide {
	n := b.Size()
	s := Slide{After: Board{size: b.size}}
	for line := range n {
		wall := [...]int{Left: line * n, Right: line*n + n - 1, Up: line, Down: (n-1)*n + line}[d]
		s.line(&b, wall, -d.Stride(n), r)
	}
	s.Moved = s.After != b
	return s
}

// line slides the cells start, start+stride, … toward start.
func (s *Slide) line(b *Board, start, stride int, r Rules) {
	placed := 0
	var open Tile // the tile placed last, while it may still take a merge
	for i := range b.Size() {
		from := start + i*stride
		t := b.cells[from]
		switch {
		case t == 0:
			continue
		case t == open && r.merges(t):
			to := start + (placed-1)*stride
			s.After.cells[to] = t + 1
			s.Merged |= 1 << to
			s.Points += (t + 1).Value()
			open = 0
		default:
			s.After.cells[start+placed*stride] = t
			placed++
			open = t
		}
		s.Travel[from] = uint8(i - (placed - 1))
	}
}

// Stuck reports whether no move changes the board.
func (b Board) Stuck(r Rules) bool {
	for d := range Directions {
		if b.Slide(d, r).Moved {
			return false
		}
	}
	return true
}
