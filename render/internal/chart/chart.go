// Package chart draws a player's statistics and the review of a game.
package chart

import (
	"image/color"
	"math"
	"strconv"

	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
)

// Lengths in pixels. A phone shows a chart at about half its size.
const (
	width      = 720
	margin     = 20
	padding    = 22
	digitsTall = 18
	tickGap    = 14
)

// A sheet is a chart being drawn.
type sheet struct {
	canvas.Canvas
	*art.Theme
}

func newSheet(th *art.Theme, height float64) sheet {
	return sheet{canvas.New(width, int(height), th.Board), th}
}

// Labels are a chart's words. Any may be empty.
type Labels struct {
	Title string
	// X and Y name the axes.
	X, Y string
}

// panel draws a panel with its labels, and returns the space that is left for a plot and the numbers to its left.
func (s sheet) panel(box canvas.Box, l Labels) canvas.Box {
	const titleTall, lineGap = 24, 20
	s.Fill(canvas.Rounded(box, 18), s.Panel)
	box = box.Inset(padding)
	top := box.Y
	heading := func(text string, tall float64, paint color.RGBA) {
		if text != "" {
			s.Fill(within(label(text, tall, box.W), canvas.Point{X: box.X, Y: top + tall/2}, box), paint)
			top += tall + lineGap
		}
	}
	heading(l.Title, titleTall, s.Mark)
	heading(l.Y, digitsTall, s.Muted)
	s.Fill(label(l.X, digitsTall, box.W).Place(canvas.Point{X: box.Center().X, Y: box.Bottom() - digitsTall/2}, 1), s.Muted)
	top += digitsTall / 2
	return canvas.Box{X: box.X, Y: top, W: box.W, H: box.Bottom() - top - 2*(digitsTall+tickGap)}
}

// label returns a line of text about the origin, made smaller if it would be too wide.
func label(text string, tall, widest float64) canvas.Shape {
	line := canvas.Text(text)
	return line.Place(canvas.Point{}, min(tall, widest/line.Bounds().W))
}

// tick writes a number below a plot.
func (s sheet) tick(plot canvas.Box, x float64, n int) {
	at := canvas.Point{X: x, Y: plot.Bottom() + tickGap + digitsTall/2}
	s.Fill(within(number(int64(n), digitsTall), at, plot.Inset(-padding/2)), s.Muted)
}

// rule draws a faint line across a plot.
func (s sheet) rule(plot canvas.Box, y float64) {
	line := canvas.Box{X: plot.X, Y: math.Round(y) - 1, W: plot.W, H: 2}
	s.Fill(canvas.Rounded(line, 0), canvas.Mix(s.Panel, s.Muted, 1, 5))
}

// axis rules a plot and numbers its left side, in even steps from 0 at the
// bottom. It returns what is left of the box for the data.
func (s sheet) axis(box canvas.Box, step int64, steps int) canvas.Box {
	const gap = 12
	labels := make([]canvas.Shape, steps+1)
	indent := 0.0
	for i := range labels {
		labels[i] = number(step*int64(i), digitsTall)
		indent = max(indent, math.Ceil(labels[i].Bounds().W)+gap)
	}
	plot := canvas.Box{X: box.X + indent, Y: box.Y, W: box.W - indent, H: box.H}
	for i, label := range labels {
		y := math.Round(plot.Bottom() - plot.H*float64(i)/float64(steps))
		s.rule(plot, y)
		s.Fill(label.Place(canvas.Point{X: plot.X - gap - label.Bounds().Right(), Y: y}, 1), s.Muted)
	}
	return plot
}

// bar draws a bar that stands on a baseline, and returns the middle of its top.
func (s sheet) bar(foot canvas.Point, wide, tall float64, paint color.RGBA) canvas.Point {
	const least = 4
	wide, tall = math.Round(wide), math.Round(max(tall, least))
	s.Fill(canvas.Rounded(canvas.Box{X: math.Round(foot.X - wide/2), Y: foot.Y - tall, W: wide, H: tall}, 6), paint)
	return canvas.Point{X: foot.X, Y: foot.Y - tall}
}

// number returns n about the origin. From five digits up they are grouped by
// spaces, which read the same in every language.
func number(n int64, tall float64) canvas.Shape {
	text := strconv.FormatInt(n, 10)
	if len(text) > 4 {
		for i := len(text) - 3; i > 0; i -= 3 {
			text = text[:i] + " " + text[i:]
		}
	}
	return canvas.Digits(text).Place(canvas.Point{}, tall)
}

// within returns a shape about the origin placed at a point, but moved sideways to stay in a box.
func within(s canvas.Shape, at canvas.Point, box canvas.Box) canvas.Shape {
	bounds := s.Bounds()
	at.X = min(max(at.X, box.X-bounds.X), box.Right()-bounds.Right())
	return s.Place(at, 1)
}

// roundStep returns the least of 1, 2, 5, 10, 20… that reaches top in at most so many steps.
func roundStep(top int64, steps int) int64 {
	for power := int64(1); ; power *= 10 {
		for _, factor := range [...]int64{1, 2, 5} {
			if step := factor * power; step > (top-1)/int64(steps) {
				return step
			}
		}
	}
}
