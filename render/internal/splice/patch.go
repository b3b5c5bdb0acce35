package splice

import (
	"bytes"
	"image"
	"slices"

	"chat2048/render/internal/bitio"
)

// A Patch is a square of pixels, already filtered and compressed. It never changes.
type Patch struct {
	rows  []row
	codes []bitio.Code
	// The sum of the filtered bytes, and that sum with each byte weighted by its
	// place in a picture. From these two the Adler-32 follows without the bytes.
	sum, moment int64
}

// A row is a patch's part of a scanline. The zeros at its ends are only counted,
// so that they can make one run with those of its neighbours.
type row struct {
	lead, trail uint16
	from, to    uint16 // the codes for what lies between
}

// Compress makes a patch for this encoder from a square of at most 256 pixels a
// side. Its last row must be all colour 0, which the patch below it counts on.
func (e *Encoder) Compress(img *image.Paletted) *Patch {
	side := img.Rect.Dx()
	p := &Patch{rows: make([]row, side)}
	above, filtered := make([]byte, side), make([]byte, side)
	var codes []bitio.Code
	for y := range side {
		pixels := img.Pix[y*img.Stride:][:side]
		for x := range side {
			filtered[x] = pixels[x] - above[x]
			p.sum += int64(filtered[x])
			p.moment += int64(filtered[x]) * int64(y*e.stride()+x)
		}
		above = pixels

		rest := bytes.TrimLeft(filtered, "\x00")
		middle := bytes.TrimRight(rest, "\x00")
		codes = e.huffman.runs(codes[:0], middle)
		p.rows[y] = row{
			lead: uint16(side - len(rest)), trail: uint16(len(rest) - len(middle)),
			from: uint16(len(p.codes)), to: uint16(len(p.codes) + len(codes)),
		}
		p.codes = append(p.codes, codes...)
	}
	p.codes = slices.Clone(p.codes) // patches are kept, so without spare capacity
	return p
}

func (h *huffman) runs(codes []bitio.Code, data []byte) []bitio.Code {
	for len(data) > 0 {
		n := 1
		for n < len(data) && data[n] == data[0] {
			n++
		}
		codes, data = h.run(codes, data[0], n), data[n:]
	}
	return codes
}
