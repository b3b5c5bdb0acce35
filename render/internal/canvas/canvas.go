// Package canvas draws filled shapes and digits in true colour.
package canvas

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// Shades is the number of steps from a shape's outside to its inside. With so
// few, every blend that a board needs fits in one palette.
const Shades = 7

// A Canvas is a picture to draw on, with an origin.
type Canvas struct {
	Image  *image.RGBA
	origin image.Point
}

// New returns a canvas of one colour.
func New(width, height int, background color.RGBA) Canvas {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.NewUniform(background), image.Point{}, draw.Src)
	return Canvas{Image: img}
}

// At returns the same picture with its origin moved to p. A shape gives the
// same pixels whatever the origin.
func (c Canvas) At(p image.Point) Canvas {
	c.origin = c.origin.Add(p)
	return c
}

// Fill paints a shape. What falls outside the picture is left out.
func (c Canvas) Fill(s Shape, paint color.RGBA) {
	mask, corner := rasterize(s)
	corner = corner.Add(c.origin)
	visible := mask.Rect.Add(corner).Intersect(c.Image.Rect)
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		row := mask.Pix[mask.PixOffset(visible.Min.X-corner.X, y-corner.Y):][:visible.Dx()]
		for i, coverage := range row {
			switch x, shade := visible.Min.X+i, (int(coverage)*Shades+127)/255; shade {
			case 0:
			case Shades:
				c.Image.SetRGBA(x, y, paint)
			default:
				c.Image.SetRGBA(x, y, Mix(c.Image.RGBAAt(x, y), paint, shade, Shades))
			}
		}
	}
}

// Mix returns the colour that lies step out of steps along the way from a to b.
func Mix(a, b color.RGBA, step, steps int) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8((int(a)*(steps-step) + int(b)*step + steps/2) / steps) }
	return color.RGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}

// rasterize returns how much of each pixel a shape covers, and where that mask belongs.
func rasterize(s Shape) (*image.Alpha, image.Point) {
	box := s.Bounds()
	left, top := math.Floor(box.X), math.Floor(box.Y)
	r := vector.NewRasterizer(int(math.Ceil(box.Right()-left)), int(math.Ceil(box.Bottom()-top)))
	r.DrawOp = draw.Src
	for _, outline := range s {
		r.MoveTo(float32(outline[0].X-left), float32(outline[0].Y-top))
		for _, p := range outline[1:] {
			r.LineTo(float32(p.X-left), float32(p.Y-top))
		}
		r.ClosePath()
	}
	mask := image.NewAlpha(r.Bounds())
	if !mask.Rect.Empty() {
		r.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	}
	return mask, image.Pt(int(left), int(top))
}
