package art

import (
	"image"
	"image/color"
	"math"

	"chat2048/engine"
	"chat2048/render/internal/canvas"
)

// A Palette is the colours, fewer than 256, that a theme's boards are stored in.
type Palette struct {
	// Colors starts with the board's own colour.
	Colors []color.RGBA
	// shadesAt is where the shades of each face start. They lie side by side, so
	// the edges of a digit are small steps in index, which compress well.
	shadesAt [faceCount]int
}

// Palette returns the theme's colours, and the blends that its edges need.
func (th *Theme) Palette() *Palette {
	p := &Palette{Colors: []color.RGBA{th.Board, th.Empty, th.Mark}}
	p.addBlends(th.Board, th.Empty, 2)
	p.addBlends(th.Board, th.Mark, canvas.Shades-1)
	for i, f := range th.faces {
		p.addBlends(th.Board, f.Fill, 2)
		p.shadesAt[i] = len(p.Colors)
		p.Colors = append(p.Colors, f.Fill)
		p.addBlends(f.Fill, f.Ink, canvas.Shades-1)
		p.Colors = append(p.Colors, f.Ink, f.Lip())
		p.addBlends(f.Fill, f.Lip(), 1)
		p.addBlends(th.Board, f.Lip(), 2)
	}
	return p
}

func (p *Palette) addBlends(a, b color.RGBA, n int) {
	for step := range n {
		p.Colors = append(p.Colors, canvas.Mix(a, b, step+1, n+1))
	}
}

// Index returns the first of the colours that are nearest to c.
func (p *Palette) Index(c color.RGBA) uint8 {
	square := func(a, b uint8) int { return (int(a) - int(b)) * (int(a) - int(b)) }
	nearest, least := 0, math.MaxInt
	for i, have := range p.Colors {
		if d := square(c.R, have.R) + square(c.G, have.G) + square(c.B, have.B); d < least {
			nearest, least = i, d
		}
	}
	return uint8(nearest)
}

// Reduce gives each pixel of a drawing of one tile the nearest colour.
func (p *Palette) Reduce(drawing *image.RGBA, t engine.Tile) *image.Paletted {
	indexes := map[color.RGBA]uint8{}
	if t > 0 {
		// Faces share their inks, and this tile's own copy is the nearest in index.
		first := p.shadesAt[faceIndex(t)]
		for shade, c := range p.Colors[first:][:canvas.Shades+1] {
			indexes[c] = uint8(first + shade)
		}
	}
	indexes[p.Colors[0]] = 0

	reduced := image.NewPaletted(drawing.Rect, nil)
	last, index := p.Colors[0], uint8(0)
	for i := range reduced.Pix {
		pixel := drawing.Pix[4*i:][:4]
		if c := (color.RGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: pixel[3]}); c != last {
			known := false
			if index, known = indexes[c]; !known {
				index = p.Index(c)
				indexes[c] = index
			}
			last = c
		}
		reduced.Pix[i] = index
	}
	return reduced
}
