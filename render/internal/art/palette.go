package art

import (
	"image"
	"image/color"
	"math"

	"chat2048/engine"
	"chat2048/render/internal/canvas"
)

// shades is the number of steps across an edge in a cell. More do not show on
// digits this bold, and seven make a PNG a fifth larger.
const shades = 3

// A Palette is the colours, fewer than 256, that a theme's boards are stored in.
type Palette struct {
	// Colors starts with the board's own colour.
	Colors []color.RGBA
	// The colours of face i are those from starts[i] to starts[i+1]. As they lie side
	// by side, the edges within a tile are small steps in index, which compress well.
	starts [faceCount + 1]int
}

// Palette returns the theme's colours, and the blends that its edges need.
func (th *Theme) Palette() *Palette {
	p := &Palette{Colors: []color.RGBA{th.Board}}
	p.addRamp(th.Board, th.Mark)
	p.addRamp(th.Board, th.Empty)
	for i, f := range th.faces {
		p.starts[i] = len(p.Colors)
		p.addRamp(th.Board, f.Lip())
		p.addBlends(f.Lip(), f.Fill)
		p.addRamp(th.Board, f.Fill)
		p.addRamp(f.Fill, f.Ink)
	}
	p.starts[faceCount] = len(p.Colors)
	return p
}

func (p *Palette) addBlends(from, to color.RGBA) {
	for step := 1; step < shades; step++ {
		p.Colors = append(p.Colors, canvas.Mix(from, to, step, shades))
	}
}

func (p *Palette) addRamp(from, to color.RGBA) {
	p.addBlends(from, to)
	p.Colors = append(p.Colors, to)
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
		for i := p.starts[faceIndex(t)]; i < p.starts[faceIndex(t)+1]; i++ {
			indexes[p.Colors[i]] = uint8(i)
		}
	}
	indexes[p.Colors[0]] = 0

	reduced := image.NewPaletted(drawing.Rect, nil)
	last, index := p.Colors[0], uint8(0)
	for i := range reduced.Pix {
		pixel := drawing.Pix[4*i:][:4]
		if c := (color.RGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: pixel[3]}); c != last {
			var known bool
			index, known = indexes[c]
			if !known {
				index = p.Index(c)
				indexes[c] = index
			}
			last = c
		}
		reduced.Pix[i] = index
	}
	return reduced
}
