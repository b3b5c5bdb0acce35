package chart

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
)

// MaxMistakes is the number of boards that fit side by side.
const MaxMistakes = 3

// A Mistake is a position with the move that was played and a better one.
type Mistake struct {
	Move           int
	Board          engine.Board
	Played, Better engine.Direction
}

const (
	chartHeight = 290
	cardGap     = 12
	cardWidth   = (width - 2*margin - (MaxMistakes-1)*cardGap) / MaxMistakes
	cardHeader  = 54
	cardFooter  = 88
	cardHeight  = cardHeader + cardWidth + cardFooter
	// cardsTop leaves room for the lines from the chart to the cards.
	cardsTop = margin + chartHeight + 36
)

// Review charts a game's strength, from 0 to 1, above a card for each of at most [MaxMistakes] mistakes.
func Review(th *art.Theme, strength []float64, mistakes []Mistake) *image.RGBA {
	height := float64(cardsTop + cardHeight + margin)
	if len(mistakes) == 0 {
		height = chartHeight + 2*margin
	}
	s := newSheet(th, height)
	box := s.panel(margin, chartHeight)
	box.Y, box.H = box.Y+6, box.H-6-digitsTall-10
	c := newCurve(s.axis(box, 50, 2), strength)
	s.curve(c)

	mistakes = slices.SortedFunc(slices.Values(mistakes), func(a, b Mistake) int { return cmp.Compare(a.Move, b.Move) })
	left := (width - len(mistakes)*(cardWidth+cardGap) + cardGap) / 2
	var pins []float64
	for i, m := range mistakes {
		card := canvas.Box{X: float64(left + i*(cardWidth+cardGap)), Y: cardsTop, W: cardWidth, H: cardHeight}
		s.card(card, m)
		s.pin(c.at(m.Move), card)
		pins = append(pins, c.x(m.Move))
	}
	s.moveNumbers(c, pins)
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
}

// moveNumbers numbers the moves below a curve, except where a pin's line would cross.
func (s sheet) moveNumbers(c curve, pins []float64) {
	step := int(roundStep(int64(c.moves), 6))
	for move := step; move <= c.moves; move += step {
		at := canvas.Point{X: c.x(move), Y: c.plot.Bottom() + 14 + digitsTall/2}
		label := within(number(int64(move), digitsTall), at, c.plot.Inset(-padding/2))
		clearance := label.Bounds().Inset(-6)
		if !slices.ContainsFunc(pins, func(x float64) bool { return clearance.X < x && x < clearance.Right() }) {
			s.Fill(label, s.Muted)
		}
	}
}

// pin marks a point of the curve, and joins it to its card.
func (s sheet) pin(at canvas.Point, card canvas.Box) {
	const steps = 16
	from, to := canvas.Point{X: at.X, Y: margin + chartHeight - 8}, canvas.Point{X: card.Center().X, Y: card.Y + 4}
	line := []canvas.Point{at}
	for i := range steps + 1 {
		t := float64(i) / steps
		line = append(line, canvas.Point{X: from.X + (to.X-from.X)*(1-math.Cos(t*math.Pi))/2, Y: from.Y + (to.Y-from.Y)*t})
	}
	s.Fill(canvas.Line(3, line...), s.Mark)
	s.Fill(canvas.Circle(at, 11), s.Mark)
	s.Fill(canvas.Circle(at, 8), s.Bad)
	s.Fill(canvas.Circle(to, 5), s.Mark)
}

func (s sheet) card(box canvas.Box, m Mistake) {
	s.Fill(canvas.Rounded(box, 18), s.Panel)
	middle := box.Center().X
	s.Fill(number(int64(m.Move), 24).Place(canvas.Point{X: middle, Y: box.Y + cardHeader/2 + 7}, 1), s.Mark)

	s.DrawMiniature(s.Canvas, canvas.Box{X: box.X, Y: box.Y + cardHeader, W: box.W, H: box.W}.Inset(5), m.Board)

	y := box.Bottom() - cardFooter/2 - 3
	played, better := canvas.Point{X: middle - 50, Y: y}, canvas.Point{X: middle + 42, Y: y}
	s.Fill(arrow(m.Played).Place(played, 22), s.Mark)
	s.Fill(noEntry().Place(played, 32), s.Bad)
	s.Fill(canvas.Circle(better, 36), s.Good)
	s.Fill(arrow(m.Better).Place(better, 24), color.RGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff})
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
