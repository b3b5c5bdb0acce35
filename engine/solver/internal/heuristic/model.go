// Package heuristic values boards of any size and rules by a rule of thumb: tiles should
// be few, and each row and column should rise or fall all the way along.
package heuristic

import (
	"math"

	"chat2048/engine"
	"chat2048/engine/solver/internal/expectimax"
)

// What a row or column is charged, and given back.
const (
	perTile     = 270
	perMass     = 11 // times each tile's logarithm to the power 3.5, so that merging pays
	perDisorder = 47 // times the lesser of its rises and its falls, in logarithms to the power 4
	perPair     = 1400
)

// A Model lets a search play by the engine's own rules. It suits the boards near the one
// that it was made for.
type Model struct {
	rules   engine.Rules
	size    int
	ceiling expectimax.Value
	// A search can make tiles larger than any game does, so these cover every Tile that it can reach.
	burden, height [2 * engine.MaxTile]expectimax.Value
}

// New returns a model for a search that starts at b.
func New(b engine.Board, r engine.Rules) *Model {
	m := &Model{rules: r, size: b.Size()}
	for t := 1; t < len(m.height); t++ {
		// A square root is rounded in the same way on every machine; math.Pow is not.
		m.burden[t] = perTile + perMass*expectimax.Value(math.Sqrt(float64(t*t*t)*float64(t*t*t*t)))
		m.height[t] = expectimax.Value(t * t * t * t)
	}
	m.ceiling = 4*perDisorder*m.height[max(b.Top(), 6)] + 2*m.penalty(&b)
	return m
}

// Ceiling returns the value of a board with no fault, which is what losing costs.
func (m *Model) Ceiling() expectimax.Value { return m.ceiling }

// Moves pushes b in every direction.
func (m *Model) Moves(b engine.Board, into *expectimax.Moves[engine.Board]) {
	for d := range engine.Directions {
		slide := b.Slide(d, m.rules)
		into.After[d], into.Values[d] = slide.After, expectimax.Blocked
		if slide.Moved {
			into.Values[d] = max(m.ceiling-m.penalty(&slide.After), 0)
		}
	}
}

func (m *Model) penalty(b *engine.Board) (sum expectimax.Value) {
	var cells [engine.MaxCells]engine.Tile
	for cell := range m.size * m.size {
		cells[cell] = b.At(cell)
	}
	for i := range m.size {
		sum += m.line(cells[i*m.size:], 1) + m.line(cells[i:], m.size)
	}
	return sum
}

func (m *Model) line(cells []engine.Tile, stride int) (sum expectimax.Value) {
	var rises, falls expectimax.Value
	var open engine.Tile // the last tile seen, while it may still take a merge
	previous := m.height[cells[0]]
	for i := range m.size {
		t := cells[i*stride]
		step := m.height[t] - previous
		rises, falls, previous = rises+max(step, 0), falls+max(-step, 0), m.height[t]
		sum += m.burden[t]
		switch {
		case t == 0:
		case t == open && (m.rules != engine.Capped || t < engine.Goal):
			sum -= perPair
			open = 0
		default:
			open = t
		}
	}
	return sum + perDisorder*min(rises, falls)
}

// Empty returns bit i if cell i is empty.
func (*Model) Empty(b engine.Board) (empty uint64) {
	for cell := range b.Cells() {
		if b.At(cell) == 0 {
			empty |= 1 << cell
		}
	}
	return empty
}

// Place puts a tile in a cell.
func (*Model) Place(b engine.Board, cell int, t engine.Tile) engine.Board { return b.With(cell, t) }

// Margin is wide, as a move that looks untidy is often put right by the next.
func (m *Model) Margin(expectimax.Value) expectimax.Value { return m.ceiling / 8 }

// Cost grows with the board.
func (m *Model) Cost() int { return m.size * m.size / 3 }
