package sprite

import (
	"image"
	"math"

	"chat2048/engine"
	"chat2048/render/internal/art"
)

// Still draws a position over the whole of a frame.
func (s *Set) Still(frame *image.Paletted, p art.Position) {
	clear(frame.Pix)
	size := p.Board.Size()
	for cell := range p.Board.Cells() {
		sprite, corner := s.sprite(kind{size, p.Board.At(cell), p.Marks[cell]}), art.Corner(size, cell)
		for y := range sprite.Rect.Dy() {
			copy(frame.Pix[frame.PixOffset(corner.X, corner.Y+y):], row(sprite, y))
		}
	}
}

// Sliding draws a move's tiles when they have gone a part of their way, from 0 to 1.
func (s *Set) Sliding(frame *image.Paletted, step engine.Step, part float64) {
	resting := step.Before
	for cell := range resting.Cells() {
		if step.Slide.Travel[cell] > 0 {
			resting = resting.With(cell, 0)
		}
	}
	s.Still(frame, art.Position{Board: resting})

	size := resting.Size()
	for cell := range resting.Cells() {
		if travel := int(step.Slide.Travel[cell]); travel > 0 {
			from, to := art.Corner(size, cell), art.Corner(size, cell+travel*step.Direction.Stride(size))
			gone := image.Pt(scale(to.X-from.X, part), scale(to.Y-from.Y, part))
			s.overlay(frame, kind{size: size, tile: step.Before.At(cell)}, from.Add(gone), 1)
		}
	}
}

// Landing draws the board after a move, with the merged tiles and the new one at other sizes than 1.
func (s *Set) Landing(frame *image.Paletted, step engine.Step, merged, spawned float64) {
	s.Still(frame, art.Position{Board: step.Slide.After})
	size, zoom := step.After.Size(), [art.Marks]float64{art.Merged: merged, art.Spawned: spawned}
	for cell, mark := range art.After(step).Marks {
		if mark != art.Unmarked {
			s.overlay(frame, kind{size: size, tile: step.After.At(cell)}, art.Corner(size, cell), zoom[mark])
		}
	}
}

// Progress fills a part, from 0 to 1, of a bar in the margin below the cells.
func (s *Set) Progress(frame *image.Paletted, part float64) {
	const height = 5
	colour, width := s.Palette.Index(s.Theme.Mark), scale(art.Side, part)
	for y := art.Side - height; y < art.Side; y++ {
		bar := row(frame, y)[:width]
		for x := range bar {
			bar[x] = colour
		}
	}
}

// overlay draws a tile without the board around it, zoomed about its centre by at
// most 1.15. A zoomed tile takes the nearest pixel: it is gone before that shows.
func (s *Set) overlay(frame *image.Paletted, k kind, corner image.Point, zoom float64) {
	sprite := s.sprite(k)
	pitch := sprite.Rect.Dx()
	side := scale(pitch, zoom)
	corner = corner.Sub(image.Pt(side-pitch, side-pitch).Div(2))
	var stretched [art.Side]byte
	for y := range side {
		pixels := row(sprite, y*pitch/side)
		if side != pitch {
			pixels = stretch(stretched[:side], pixels)
		}
		if left, tile := trimBoard(pixels); len(tile) > 0 {
			copy(frame.Pix[frame.PixOffset(corner.X+left, corner.Y+y):], tile)
		}
	}
}

func stretch(to, from []byte) []byte {
	const one = 1 << 16
	stride := len(from) * one / len(to)
	for x := range to {
		to[x] = from[x*stride/one]
	}
	return to
}

// trimBoard drops the board's colour from both ends of a row, and says how much went from the left.
func trimBoard(pixels []byte) (left int, tile []byte) {
	right := len(pixels)
	for left < right && pixels[left] == 0 {
		left++
	}
	for left < right && pixels[right-1] == 0 {
		right--
	}
	return left, pixels[left:right]
}

func row(img *image.Paletted, y int) []byte { return img.Pix[y*img.Stride:][:img.Stride] }

func scale(length int, by float64) int { return int(math.Round(float64(length) * by)) }
