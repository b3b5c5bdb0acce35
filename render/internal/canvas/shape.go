package canvas

import "math"

// A Point is a place in pixels; Y grows downward.
type Point struct{ X, Y float64 }

// A Box is an upright rectangle, from its top left corner.
type Box struct{ X, Y, W, H float64 }

// Right returns the X of the right edge.
func (b Box) Right() float64 { return b.X + b.W }

// Bottom returns the Y of the bottom edge.
func (b Box) Bottom() float64 { return b.Y + b.H }

// Center returns the middle of the box.
func (b Box) Center() Point { return Point{b.X + b.W/2, b.Y + b.H/2} }

// Inset returns the box with every edge moved inward by d.
func (b Box) Inset(d float64) Box { return Box{b.X + d, b.Y + d, b.W - 2*d, b.H - 2*d} }

// A Shape is some closed outlines, none of them empty. Those that run the same
// way round add up, and one that runs the other way cuts a hole.
type Shape [][]Point

// Bounds returns the smallest box that holds the shape.
func (s Shape) Bounds() Box {
	if len(s) == 0 {
		return Box{}
	}
	low, high := s[0][0], s[0][0]
	for _, outline := range s {
		for _, p := range outline {
			low = Point{min(low.X, p.X), min(low.Y, p.Y)}
			high = Point{max(high.X, p.X), max(high.Y, p.Y)}
		}
	}
	return Box{low.X, low.Y, high.X - low.X, high.Y - low.Y}
}

// Place returns the shape scaled about the origin, with the origin then moved to a point.
func (s Shape) Place(at Point, scale float64) Shape {
	return s.each(func(p Point) Point { return Point{at.X + p.X*scale, at.Y + p.Y*scale} })
}

// Turn returns the shape turned clockwise about the origin.
func (s Shape) Turn(degrees float64) Shape {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return s.each(func(p Point) Point { return Point{p.X*cos - p.Y*sin, p.X*sin + p.Y*cos} })
}

func (s Shape) each(move func(Point) Point) Shape {
	moved := make(Shape, len(s))
	for i, outline := range s {
		moved[i] = make([]Point, len(outline))
		for j, p := range outline {
			moved[i][j] = move(p)
		}
	}
	return moved
}

// curveSteps is the number of straight pieces that stand for a quarter circle or a curve of a digit.
const curveSteps = 8

// Rounded returns a box with round corners. The radius shrinks to fit.
func Rounded(b Box, radius float64) Shape {
	radius = min(radius, b.W/2, b.H/2)
	in := b.Inset(radius)
	outline := make([]Point, 0, 4*(curveSteps+1))
	for quarter, c := range []Point{{in.Right(), in.Bottom()}, {in.X, in.Bottom()}, {in.X, in.Y}, {in.Right(), in.Y}} {
		for step := range curveSteps + 1 {
			sin, cos := math.Sincos((float64(quarter) + float64(step)/curveSteps) * math.Pi / 2)
			outline = append(outline, Point{c.X + radius*cos, c.Y + radius*sin})
		}
	}
	return Shape{outline}
}

// Circle returns a disc.
func Circle(center Point, radius float64) Shape {
	return Rounded(Box{X: center.X, Y: center.Y}.Inset(-radius), radius)
}

// Line returns a stroke through some points, with round ends and joints.
func Line(width float64, points ...Point) Shape {
	var s Shape
	for i, to := range points {
		from := points[max(i-1, 0)]
		length := math.Hypot(to.X-from.X, to.Y-from.Y)
		degrees := math.Atan2(to.Y-from.Y, to.X-from.X) * 180 / math.Pi
		s = append(s, Rounded(Box{W: length}.Inset(-width/2), width).Turn(degrees).Place(from, 1)...)
	}
	return s
}

// Star returns a star about the origin, with one tip straight up. The tips lie
// at distance 1, and the notches between them at distance waist.
func Star(tips int, waist float64) Shape {
	outline := make([]Point, 2*tips)
	for i := range outline {
		radius := [...]float64{1, waist}[i%2]
		sin, cos := math.Sincos(float64(i) * math.Pi / float64(tips))
		outline[i] = Point{radius * sin, -radius * cos}
	}
	return Shape{outline}
}
