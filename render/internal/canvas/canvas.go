// Package canvas draws filled shapes and text in true colour.
package canvas

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"
)

// A Canvas is a picture to draw on, with an origin. Its copies share the picture,
// and only one goroutine may use them.
type Canvas struct {
	Image *image.RGBA
	// Shades is the number of steps, at most 255, from a shape's outside to its inside.
	Shades  int
	origin  image.Point
	stencil *stencil
}

// New returns a canvas of one colour, with all 255 shades.
func New(width, height int, background color.RGBA) Canvas {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.NewUniform(background), image.Point{}, draw.Src)
	return Canvas{Image: img, Shades: 255, stencil: new(stencil)}
}

// At returns the same picture with its origin moved to p. A shape gives the
// same pixels whatever the origin.
func (c Canvas) At(p image.Point) Canvas {
	c.origin = c.origin.Add(p)
	return c
}

// Fill paints a shape. What falls outside the picture is left out.
func (c Canvas) Fill(s Shape, paint color.RGBA) {
	mask, corner := c.stencil.cut(s)
	corner = corner.Add(c.origin)
	visible := mask.Rect.Add(corner).Intersect(c.Image.Rect)
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		row := mask.Pix[mask.PixOffset(visible.Min.X-corner.X, y-corner.Y):][:visible.Dx()]
		for i, coverage := range row {
			switch x, shade := visible.Min.X+i, (int(coverage)*c.Shades+127)/255; shade {
			case 0:
			case c.Shades:
				c.Image.SetRGBA(x, y, paint)
			default:
				c.Image.SetRGBA(x, y, Mix(c.Image.RGBAAt(x, y), paint, shade, c.Shades))
			}
		}
	}
}

// Mix returns the colour that lies step out of steps along the way from a to b.
func Mix(a, b color.RGBA, step, steps int) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8((int(a)*(steps-step) + int(b)*step + steps/2) / steps) }
	return color.RGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}

// A stencil is the memory that one shape after another is rasterized in.
type stencil struct {
	rasterizer vector.Rasterizer
	mask       image.Alpha
}

// cut returns how much of each pixel a shape covers, and where that mask belongs.
func (st *stencil) cut(s Shape) (*image.Alpha, image.Point) {
	box := s.Bounds()
	left, top := math.Floor(box.X), math.Floor(box.Y)
	width, height := int(math.Ceil(box.Right()-left)), int(math.Ceil(box.Bottom()-top))
	r, mask := &st.rasterizer, &st.mask
	r.Reset(width, height)
	r.DrawOp = draw.Src
	for _, outline := range s {
		r.MoveTo(float32(outline[0].X-left), float32(outline[0].Y-top))
		for _, p := range outline[1:] {
			r.LineTo(float32(p.X-left), float32(p.Y-top))
		}
		r.ClosePath()
	}
	mask.Pix = slices.Grow(mask.Pix[:0], width*height)[:width*height]
	mask.Stride, mask.Rect = width, r.Bounds()
	if !mask.Rect.Empty() {
		r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	}
	return mask, image.Pt(int(left), int(top))
}
