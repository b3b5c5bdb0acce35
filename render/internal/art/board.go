package art

import (
	"image"

	"chat2048/engine"
	"chat2048/render/internal/canvas"
)

const (
	// Side is the width and height of a board's picture. As a multiple of 16 it
	// suits the video that Telegram makes of a GIF.
	Side = cellsSide + 2*Margin
	// Margin is the bare board around the cells.
	Margin = 8
	// cellsSide can be divided by every size of board.
	cellsSide = 480
)

// A Mark says what the last move did to a tile.
type Mark uint8

// The marks, and their number.
const (
	Unmarked Mark = iota
	Spawned
	Merged
	Marks
)

// A Position is a board with a mark for each cell.
type Position struct {
	Board engine.Board
	Marks [engine.MaxCells]Mark
}

// After returns the position that a move leaves.
func After(s engine.Step) Position {
	p := Position{Board: s.After}
	for cell := range s.After.Cells() {
		switch {
		case cell == s.Spawned:
			p.Marks[cell] = Spawned
		case s.Slide.Merged&(1<<cell) != 0:
			p.Marks[cell] = Merged
		}
	}
	return p
}

// Pitch returns the side of a cell, with its half of the gaps around it.
func Pitch(size int) int { return cellsSide / size }

// Corner returns the top left corner of a cell in a board's picture.
func Corner(size, cell int) image.Point {
	return image.Pt(cell%size, cell/size).Mul(Pitch(size)).Add(image.Pt(Margin, Margin))
}

// DrawMiniature draws a small board in a square box.
func (th *Theme) DrawMiniature(c canvas.Canvas, box canvas.Box, b engine.Board) {
	const halfGap = 2
	c.Fill(canvas.Rounded(box, 10), th.Board)
	size, center := b.Size(), box.Center()
	pitch := int(box.W-2*halfGap) / size
	c = c.At(image.Pt(int(center.X)-size*pitch/2, int(center.Y)-size*pitch/2))
	tile := canvas.Box{W: float64(pitch), H: float64(pitch)}.Inset(halfGap)
	for cell := range b.Cells() {
		th.DrawTile(c.At(image.Pt(cell%size, cell/size).Mul(pitch)), tile, b.At(cell), Small)
	}
}
