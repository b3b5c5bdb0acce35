package art

import (
	"math"
	"slices"
	"strconv"

	"chat2048/engine"
	"chat2048/render/internal/canvas"
)

// Proportions of a tile, as parts of its side.
const (
	cornerRadius = 0.13
	lipHeight    = 0.05
)

// DrawCell draws a cell from the canvas's origin. It leaves the cell's outermost pixels alone.
func (th *Theme) DrawCell(c canvas.Canvas, pitch int, t engine.Tile, m Mark) {
	side := float64(pitch)
	halfGap := math.Round(1 + side*0.04)
	box := canvas.Box{W: side, H: side}.Inset(halfGap)
	radius := box.W * cornerRadius
	if t == 0 {
		c.Fill(canvas.Rounded(box, radius), th.Empty)
		return
	}
	switch m {
	case Merged:
		c.Fill(canvas.Rounded(box.Inset(1-halfGap), radius+halfGap-1), th.Mark)
	case Spawned:
		c.Fill(dottedRing(box.Inset(halfGap/4), halfGap*0.45), th.Mark)
		box = box.Inset(math.Round(side * 0.07))
	default:
	}
	top, ink := th.drawBlank(c, box, t), th.Face(t).Ink
	c.Fill(boardNumber(t, top), ink)
	if m == Merged {
		spark := canvas.Point{X: top.Right() - top.W*0.14, Y: top.Y + top.W*0.14}
		c.Fill(canvas.Star(4, 0.36).Place(spark, top.W*0.095), ink)
	}
}

// dottedRing returns dots of a radius along a square with round corners.
func dottedRing(box canvas.Box, radius float64) canvas.Shape {
	const spaces, cornerPull = 8, 0.035
	var edge canvas.Shape
	for i := range spaces {
		dot := canvas.Point{X: float64(i)/spaces - 0.5, Y: -0.5}
		if i == 0 {
			dot = canvas.Point{X: dot.X + cornerPull, Y: dot.Y + cornerPull}
		}
		edge = append(edge, canvas.Circle(dot, radius/box.W)...)
	}
	return slices.Concat(edge, edge.Turn(90), edge.Turn(180), edge.Turn(270)).Place(box.Center(), box.W)
}

// DrawIcon draws a tile that fills a box, with a number that can be read when it is very small.
func (th *Theme) DrawIcon(c canvas.Canvas, box canvas.Box, t engine.Tile) {
	if t == 0 {
		c.Fill(canvas.Rounded(box, box.W*cornerRadius), th.Empty)
		return
	}
	c.Fill(iconNumber(t, th.drawBlank(c, box, t)), th.Face(t).Ink)
}

// drawBlank draws a tile with no number, and returns its top surface.
func (th *Theme) drawBlank(c canvas.Canvas, box canvas.Box, t engine.Tile) canvas.Box {
	f, radius := th.Face(t), box.W*cornerRadius
	lip := math.Round(box.W * lipHeight)
	// The lip starts below the upper corners, so that it does not tint their edges.
	c.Fill(canvas.Rounded(canvas.Box{X: box.X, Y: box.Y + box.H/2, W: box.W, H: box.H / 2}, radius), f.Lip())
	box.H -= lip
	c.Fill(canvas.Rounded(box, radius), f.Fill)
	return box
}

func boardNumber(t engine.Tile, top canvas.Box) canvas.Shape {
	return fit(number(t, 5), top, 0.39, 0.82, 0.54)
}

func iconNumber(t engine.Tile, top canvas.Box) canvas.Shape {
	return fit(number(t, 3), top, 0.62, 0.9, 0.84)
}

// number lays out a tile's number in digits of height 1 about the origin: on
// one line if it has no more digits than given, on two if it has up to six, and
// otherwise as a power of two.
func number(t engine.Tile, lineDigits int) canvas.Shape {
	text := strconv.FormatInt(t.Value(), 10)
	switch {
	case len(text) <= lineDigits:
		return canvas.Digits(text)
	case len(text) <= 6:
		upper, lower := canvas.Digits(text[:len(text)/2]), canvas.Digits(text[len(text)/2:])
		return slices.Concat(upper.Place(canvas.Point{Y: -0.6}, 1), lower.Place(canvas.Point{Y: 0.6}, 1))
	default:
		base, exponent := canvas.Digits("2"), canvas.Digits(strconv.Itoa(int(t)))
		return slices.Concat(base.Place(canvas.Point{X: -0.55, Y: 0.1}, 1), exponent.Place(canvas.Point{X: 0.42, Y: -0.3}, 0.65))
	}
}

// fit centres a number in a box, as large as three limits allow: on the height
// of a digit, and on the width and height of the whole, each a part of the box's width.
func fit(s canvas.Shape, box canvas.Box, digit, width, height float64) canvas.Shape {
	bounds := s.Bounds()
	// Whole pixels for a digit's height and top keep its level edges sharp.
	scale := math.Floor(box.W * min(digit, width/bounds.W, height/bounds.H))
	center := box.Center()
	center.X -= bounds.Center().X * scale
	center.Y = math.Round(center.Y-scale/2) + scale/2
	return s.Place(center, scale)
}
