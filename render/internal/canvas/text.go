package canvas

import (
	_ "embed" // for the fonts
	"errors"
	"fmt"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// The fonts are cut down with `pyftsubset --no-hinting --layout-features=`, and are under the licence in OFL.txt.
var (
	// rubik is Rubik SemiBold, with `--unicodes=20-7e,a1-ff,401,410-44f,451`: digits, Latin and Russian.
	//
	//go:embed rubik.ttf
	rubik []byte
	// notoSans is Noto Sans SC SemiBold, with `--text` set to the Chinese catalog's chart labels.
	//
	//go:embed noto-sans-sc.ttf
	notoSans []byte
)

// A glyph is a character that stands on the origin, at a size where capitals and digits have height 1.
type glyph struct {
	shape   Shape
	advance float64
}

// digits are kept, since every tile has some.
var digits = sync.OnceValue(func() (digits [10]glyph) {
	for d := range digits {
		digits[d], _ = glyphOf(rune('0' + d))
	}
	return digits
})

// Digits returns a row of digits of height 1, centred on the origin. Any other
// character leaves a thin space.
func Digits(text string) Shape {
	const thinSpace = 0.25
	return row(text, func(c rune) glyph {
		if c < '0' || c > '9' {
			return glyph{advance: thinSpace}
		}
		return digits()[c-'0']
	})
}

// Text returns a line whose capitals have height 1, centred on the origin. It leaves out what the fonts lack.
func Text(text string) Shape {
	return row(text, func(c rune) glyph {
		g, _ := glyphOf(c)
		return g
	})
}

// CanDraw reports whether the fonts have a character.
func CanDraw(c rune) bool {
	_, found := glyphOf(c)
	return found
}

func row(text string, glyphFor func(rune) glyph) Shape {
	var s Shape
	x := 0.0
	for _, c := range text {
		g := glyphFor(c)
		s = append(s, g.shape.Place(Point{X: x}, 1)...)
		x += g.advance
	}
	return s.Place(Point{-s.Bounds().Center().X, 0.5}, 1)
}

// glyphOf reads a character from the first font that has it.
func glyphOf(c rune) (g glyph, found bool) {
	for _, ttf := range [...][]byte{rubik, notoSans} {
		g, found, err := readGlyph(ttf, c)
		if err != nil {
			panic(fmt.Sprintf("canvas: an embedded font is damaged: %v", err))
		}
		if found {
			return g, true
		}
	}
	return g, false
}

func readGlyph(ttf []byte, c rune) (g glyph, found bool, err error) {
	f, err := sfnt.Parse(ttf)
	if err != nil {
		return g, false, err
	}
	index, err := f.GlyphIndex(nil, c)
	if index == 0 {
		return g, false, err
	}
	em := fixed.I(int(f.UnitsPerEm()))
	metrics, noMetrics := f.Metrics(nil, em, font.HintingNone)
	advance, noAdvance := f.GlyphAdvance(nil, index, em, font.HintingNone)
	segments, noOutline := f.LoadGlyph(nil, index, em, nil)
	scale := 1 / float64(metrics.CapHeight)
	return glyph{flatten(segments).Place(Point{}, scale), float64(advance) * scale}, true, errors.Join(noMetrics, noAdvance, noOutline)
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
