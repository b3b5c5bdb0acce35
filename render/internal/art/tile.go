package art

import (
	"math"
	"slices"

	"chat2048/engine"
	"chat2048/render/internal/canvas"
)

// Proportions of a tile, as parts of its side.
const (
	cornerRadius = 0.11
	lipHeight    = 0.05
)

// DrawCell draws a cell from the canvas's origin. It leaves the cell's outermost pixels alone.
func (th *Theme) DrawCell(c canvas.Canvas, pitch int, t engine.Tile, m Mark) {
	c.Shades = shades
	side := float64(pitch)
	halfGap := math.Round(1 + side*0.04)
	box := canvas.Box{W: side, H: side}.Inset(halfGap)
	switch m {
	case Merged:
		c.Fill(canvas.Rounded(box.Inset(1-halfGap), box.W*cornerRadius+halfGap-1), th.Mark)
		th.DrawTile(c, box, t, Regular)
		spark := canvas.Point{X: box.Right() - box.W*0.135, Y: box.Y + box.W*0.135}
		c.Fill(canvas.Star(4, 0.36).Place(spark, box.W*0.095), th.Face(t).Ink)
	case Spawned:
		c.Fill(dottedRing(box.Inset(halfGap/4), halfGap*0.45), th.Mark)
		th.DrawTile(c, box.Inset(math.Round(side*0.07)), t, Regular)
	default:
		th.DrawTile(c, box, t, Regular)
	}
}

// DrawTile draws a tile, or the empty cell, in a square box.
func (th *Theme) DrawTile(c canvas.Canvas, box canvas.Box, t engine.Tile, l Lettering) {
	radius := box.W * cornerRadius
	if t == 0 {
		c.Fill(canvas.Rounded(box, radius), th.Empty)
		return
	}
	f := th.Face(t)
	// The lip starts below the upper corners, so that it does not tint their edges.
	c.Fill(canvas.Rounded(canvas.Box{X: box.X, Y: box.Y + box.H/2, W: box.W, H: box.H / 2}, radius), f.Lip())
	box.H -= math.Round(box.W * lipHeight)
	c.Fill(canvas.Rounded(box, radius), f.Fill)
	c.Fill(l.number(t, box), f.Ink)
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
