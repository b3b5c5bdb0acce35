package art

import (
	"math"
	"slices"
	"strconv"

	"chat2048/engine"
	"chat2048/render/internal/canvas"
)

// A Lettering is a way to fit a number on a tile. The smaller a tile will be
// seen, the more of it the number takes.
type Lettering uint8

// The letterings, for a board, a miniature and an emoji.
const (
	Regular Lettering = iota
	Small
	Tiny
)

// maxDigits is the longest number that is written out; longer ones are powers of two.
const maxDigits = 6

// number returns a tile's number, centred in a box.
func (l Lettering) number(t engine.Tile, box canvas.Box) canvas.Shape {
	limit := [...]struct {
		lineDigits           int
		digit, width, height float64 // parts of the box's width
	}{
		Regular: {5, 0.39, 0.82, 0.54},
		Small:   {5, 0.46, 0.9, 0.76},
		Tiny:    {3, 0.62, 0.92, 0.84},
	}[l]

	s, columns := layOut(t, limit.lineDigits)
	bounds := s.Bounds()
	// Numbers of one length get one size, however narrow their digits.
	const usualDigitWidth = 0.86
	width := max(bounds.W, usualDigitWidth*float64(columns))
	// Whole pixels for a digit's height and top keep its level edges sharp.
	scale := math.Floor(box.W * min(limit.digit, limit.width/width, limit.height/bounds.H))
	center := box.Center()
	center.X -= bounds.Center().X * scale
	center.Y = math.Round(center.Y-scale/2) + scale/2
	return s.Place(center, scale)
}

// layOut returns a tile's number in digits of height 1 about the origin, on one
// line or two, and how many digits wide it is.
func layOut(t engine.Tile, lineDigits int) (s canvas.Shape, columns int) {
	text := strconv.FormatInt(t.Value(), 10)
	switch half := len(text) / 2; {
	case len(text) <= lineDigits:
		return canvas.Digits(text), len(text)
	case len(text) <= maxDigits:
		upper := canvas.Digits(text[:half]).Place(canvas.Point{Y: -0.6}, 1)
		lower := canvas.Digits(text[half:]).Place(canvas.Point{Y: 0.6}, 1)
		return slices.Concat(upper, lower), len(text) - half
	default:
		base := canvas.Digits("2").Place(canvas.Point{X: -0.55, Y: 0.2}, 1)
		exponent := canvas.Digits(strconv.Itoa(int(t))).Place(canvas.Point{X: 0.47, Y: -0.15}, 0.65)
		return slices.Concat(base, exponent), 2
	}
}
