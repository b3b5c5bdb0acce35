package chart

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
)

// MaxMistakes is the number of boards that fit beside the chart.
const MaxMistakes = 3

// A Mistake is a position with the move that was played and a better one.
type Mistake struct {
	Move           int
	Board          engine.Board
	Played, Better engine.Direction
}

const (
	cardGap    = 12
	cardWidth  = (width - 2*margin - cardGap) / 2
	cardHeader = 72
	cardHeight = cardHeader + cardWidth
)

// Review charts a game's strength, from 0 to 1, and draws a card for each of at most [MaxMistakes] mistakes.
// Two cards to a row keep a 6×6 board legible on a phone. The chart fills what they leave of the first row.
func Review(th *art.Theme, strength []float64, mistakes []Mistake, l Labels) *image.RGBA {
	place := func(i int) canvas.Box {
		return canvas.Box{X: float64(margin + i%2*(cardWidth+cardGap)), Y: float64(margin + i/2*(cardHeight+cardGap)), W: cardWidth, H: cardHeight}
	}
	panel, firstCard := place(0), 1
	if len(mistakes)%2 == 0 {
		panel.W, firstCard = width-2*margin, 2
	}
	s := newSheet(th, place(firstCard+len(mistakes)-1).Bottom()+margin)
	c := newCurve(s.axis(s.panel(panel, l), 50, 2), strength)
	s.curve(c)
	for i, m := range slices.SortedFunc(slices.Values(mistakes), func(a, b Mistake) int { return cmp.Compare(a.Move, b.Move) }) {
		s.card(place(firstCard+i), m)
		s.dot(c.at(m.Move))
	}
	return s.Image
}

// A curve is a game's strength laid over a plot.
type curve struct {
	plot   canvas.Box
	moves  int
	points []canvas.Point
}

// newCurve averages neighbouring moves where there are too many to tell apart. The last
// point is the last value alone, so that a lost game ends at the bottom.
func newCurve(plot canvas.Box, strength []float64) curve {
	const maxPoints = 120
	c := curve{plot: plot, moves: len(strength), points: make([]canvas.Point, min(len(strength), maxPoints))}
	for i := range c.points {
		group := strength[i*c.moves/len(c.points) : (i+1)*c.moves/len(c.points)]
		if i == len(c.points)-1 {
			group = group[len(group)-1:]
		}
		sum := 0.0
		for _, v := range group {
			if v > 0 { // which NaN is not
				sum += min(v, 1)
			}
		}
		c.points[i] = canvas.Point{X: along(plot, i, len(c.points)), Y: plot.Bottom() - plot.H*sum/float64(len(group))}
	}
	return c
}

// along returns the X of the ith of n places that are spread across a plot.
func along(plot canvas.Box, i, n int) float64 {
	return plot.X + plot.W*min(max(float64(i)/float64(max(n-1, 1)), 0), 1)
}

func (c curve) x(move int) float64 { return along(c.plot, move-1, c.moves) }

// at returns the point of the curve at a move.
func (c curve) at(move int) canvas.Point {
	p := canvas.Point{X: c.x(move), Y: c.plot.Bottom()}
	for i, to := range c.points {
		from := c.points[max(i-1, 0)]
		p.Y = to.Y
		if to.X >= p.X {
			if i > 0 {
				p.Y += (from.Y - to.Y) * (to.X - p.X) / (to.X - from.X)
			}
			break
		}
	}
	return p
}

func (s sheet) curve(c curve) {
	if c.moves == 0 {
		return
	}
	floor := []canvas.Point{{X: c.x(c.moves), Y: c.plot.Bottom()}, {X: c.plot.X, Y: c.plot.Bottom()}}
	s.Fill(canvas.Shape{slices.Concat(c.points, floor)}, canvas.Mix(s.Panel, s.Series, 3, 10))
	s.Fill(canvas.Line(4, c.points...), s.Series)
	const tickWidth = 76
	step := int(roundStep(int64(c.moves), int(c.plot.W/tickWidth)))
	for move := step; move <= c.moves; move += step {
		s.tick(c.plot, c.x(move), move)
	}
}

// dot marks a mistake, on the curve and on its card.
func (s sheet) dot(at canvas.Point) {
	s.Fill(canvas.Circle(at, 11), s.Mark)
	s.Fill(canvas.Circle(at, 8), s.Bad)
}

func (s sheet) card(box canvas.Box, m Mistake) {
	s.Fill(canvas.Rounded(box, 18), s.Panel)
	s.DrawMiniature(s.Canvas, canvas.Box{X: box.X, Y: box.Y + cardHeader, W: box.W, H: box.W}.Inset(4), m.Board)

	y := box.Y + cardHeader/2 + 3
	s.dot(canvas.Point{X: box.X + 28, Y: y})
	move := number(int64(m.Move), 22)
	s.Fill(move.Place(canvas.Point{X: box.X + 50 + move.Bounds().W/2, Y: y}, 1), s.Mark)

	played, better := canvas.Point{X: box.Right() - 112, Y: y}, canvas.Point{X: box.Right() - 42, Y: y}
	s.Fill(arrow(m.Played).Place(played, 19), s.Mark)
	s.Fill(noEntry().Place(played, 28), s.Bad)
	s.Fill(canvas.Circle(better, 29), s.Good)
	s.Fill(arrow(m.Better).Place(better, 19), color.RGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff})
}

// arrow returns an arrow that reaches 1 from the origin.
func arrow(d engine.Direction) canvas.Shape {
	right := canvas.Shape{{
		{X: 1}, {X: 0.05, Y: 0.85}, {X: 0.05, Y: 0.3}, {X: -0.9, Y: 0.3},
		{X: -0.9, Y: -0.3}, {X: 0.05, Y: -0.3}, {X: 0.05, Y: -0.85},
	}}
	return right.Turn([...]float64{engine.Right: 0, engine.Down: 90, engine.Left: 180, engine.Up: 270}[d])
}

// noEntry returns a ring of radius 1 with a stroke across it.
func noEntry() canvas.Shape {
	const stroke = 0.12
	hole := canvas.Circle(canvas.Point{}, 1-stroke)
	slices.Reverse(hole[0])
	bar := canvas.Line(stroke, canvas.Point{X: stroke - 1}, canvas.Point{X: 1 - stroke}).Turn(45)
	return slices.Concat(canvas.Circle(canvas.Point{}, 1), hole, bar)
}
