package canvas

import (
	_ "embed" // for the font
	"fmt"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// rubik is the ten digits of Rubik SemiBold, under the licence in OFL.txt. They
// were cut from the font by `pyftsubset --text=0123456789 --no-hinting`.
//
//go:embed rubik-digits.ttf
var rubik []byte

// A glyph is a digit of height 1 that stands on the origin.
type glyph struct {
	shape   Shape
	advance float64
}

var glyphs = sync.OnceValue(func() [10]glyph {
	digits, err := readDigits(rubik)
	if err != nil {
		panic(fmt.Sprintf("canvas: the embedded font is damaged: %v", err))
	}
	return digits
})

// Digits returns a row of digits of height 1, centred on the origin. Any other
// character leaves a thin space.
func Digits(text string) Shape {
	const thinSpace = 0.25
	var s Shape
	x := 0.0
	for _, c := range text {
		if c < '0' || c > '9' {
			x += thinSpace
			continue
		}
		g := glyphs()[c-'0']
		s = append(s, g.shape.Place(Point{X: x}, 1)...)
		x += g.advance
	}
	return s.Place(Point{-s.Bounds().Center().X, 0.5}, 1)
}

func readDigits(ttf []byte) (digits [10]glyph, err error) {
	f, err := sfnt.Parse(ttf)
	if err != nil {
		return digits, err
	}
	em := fixed.I(int(f.UnitsPerEm()))
	metrics, err := f.Metrics(nil, em, font.HintingNone)
	if err != nil {
		return digits, err
	}
	scale := 1 / float64(metrics.CapHeight)
	for d := range digits {
		index, err := f.GlyphIndex(nil, rune('0'+d))
		if err != nil {
			return digits, err
		}
		advance, err := f.GlyphAdvance(nil, index, em, font.HintingNone)
		if err != nil {
			return digits, err
		}
		segments, err := f.LoadGlyph(nil, index, em, nil)
		if err != nil {
			return digits, err
		}
		digits[d] = glyph{shape: flatten(segments).Place(Point{}, scale), advance: float64(advance) * scale}
	}
	return digits, nil
}

// flatten turns a TrueType outline, whose curves are all quadratic, into straight pieces.
func flatten(segments sfnt.Segments) Shape {
	point := func(p fixed.Point26_6) Point { return Point{float64(p.X), float64(p.Y)} }
	between := func(a, b Point, t float64) Point { return Point{a.X + (b.X-a.X)*t, a.Y + (b.Y-a.Y)*t} }
	var s Shape
	for _, segment := range segments {
		if segment.Op == sfnt.SegmentOpMoveTo {
			s = append(s, nil)
		}
		outline := &s[len(s)-1]
		if segment.Op != sfnt.SegmentOpQuadTo {
			*outline = append(*outline, point(segment.Args[0]))
			continue
		}
		from, control, to := (*outline)[len(*outline)-1], point(segment.Args[0]), point(segment.Args[1])
		for step := range curveSteps {
			t := float64(step+1) / curveSteps
			*outline = append(*outline, between(between(from, control, t), between(control, to, t), t))
		}
	}
	return s
}
