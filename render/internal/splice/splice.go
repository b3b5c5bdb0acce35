// Package splice writes a PNG of a grid from patches that were compressed
// beforehand, without touching a pixel.
//
// This works because nothing in a patch's bits depends on where it goes: the Up
// filter looks only within a column, copies reach only one byte back, and all
// pictures share one Huffman code.
package splice

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/color"
	"sync"

	"chat2048/render/internal/bitio"
)

const (
	signature  = "\x89PNG\r\n\x1a\n"
	zlibHeader = "\x78\x01"
	filterUp   = 2
)

// An Encoder writes square pictures of one size and palette. It is safe for concurrent use.
type Encoder struct {
	side        int
	huffman     *huffman
	fileHeader  []byte
	blockHeader []bitio.Code
	zeros       []bitio.Code // by the length of the run
	buffers     sync.Pool
}

// NewEncoder returns an encoder for pictures of at most 1,000 pixels a side, in opaque colours.
func NewEncoder(side int, palette []color.RGBA) *Encoder {
	e := &Encoder{side: side, huffman: newHuffman(), blockHeader: blockHeader(), zeros: make([]bitio.Code, side+1)}
	e.buffers.New = func() any { return new([]byte) }
	for n := 1; n <= side; n++ {
		e.zeros[n] = e.huffman.run(nil, 0, n)[0]
	}
	e.fileHeader = appendChunk([]byte(signature), "IHDR", func(out []byte) []byte {
		const bitDepth, paletted = 8, 3
		out = binary.BigEndian.AppendUint32(out, uint32(side))
		out = binary.BigEndian.AppendUint32(out, uint32(side))
		return append(out, bitDepth, paletted, 0, 0, 0)
	})
	e.fileHeader = appendChunk(e.fileHeader, "PLTE", func(out []byte) []byte {
		for _, c := range palette {
			out = append(out, c.R, c.G, c.B)
		}
		return out
	})
	return e
}

// stride is the length of a scanline, with the byte that names its filter.
func (e *Encoder) stride() int { return 1 + e.side }

// Encode returns a PNG of columns×columns patches of one size, given row by row.
// They are centred on colour 0, and must leave a margin of whole pixels.
func (e *Encoder) Encode(columns int, patches []*Patch) []byte {
	buffer := e.buffers.Get().(*[]byte)
	defer e.buffers.Put(buffer)

	g := grid{patches: patches, columns: columns, pitch: len(patches[0].rows)}
	g.margin = (e.side - columns*g.pitch) / 2
	out := append((*buffer)[:0], e.fileHeader...)
	out = appendChunk(out, "IDAT", func(out []byte) []byte {
		out = e.appendScanlines(append(out, zlibHeader...), g)
		return binary.BigEndian.AppendUint32(out, e.adler32(g))
	})
	*buffer = appendChunk(out, "IEND", func(out []byte) []byte { return out })
	return bytes.Clone(*buffer)
}

type grid struct {
	patches                []*Patch
	columns, pitch, margin int
}

func (e *Encoder) appendScanlines(out []byte, g grid) []byte {
	w := bitio.Append(out)
	for _, c := range e.blockHeader {
		w.Write(c)
	}
	e.writeBlank(&w, g.margin)
	for first := 0; first < len(g.patches); first += g.columns {
		for y := range g.pitch {
			w.Write(e.huffman[filterUp])
			zeros := g.margin
			for _, p := range g.patches[first : first+g.columns] {
				r := p.rows[y]
				zeros += int(r.lead)
				if r.from == r.to {
					continue
				}
				w.Write(e.zeros[zeros])
				for _, c := range p.codes[r.from:r.to] {
					w.Write(c)
				}
				zeros = int(r.trail)
			}
			w.Write(e.zeros[zeros+g.margin])
		}
	}
	e.writeBlank(&w, g.margin)
	w.Write(e.huffman[endOfBlock])
	return w.Bytes()
}

func (e *Encoder) writeBlank(w *bitio.Writer, scanlines int) {
	for range scanlines {
		w.Write(e.huffman[filterUp])
		w.Write(e.zeros[e.side])
	}
}

// adler32 returns zlib's checksum of the filtered scanlines. Its low half is 1
// plus the sum of the bytes. Its high half is their number plus the sum of each
// byte times its distance from the end.
func (e *Encoder) adler32(g grid) uint32 {
	const modulus = 65521
	side, stride := int64(e.side), int64(e.stride())
	length := side * stride
	low := 1 + filterUp*side
	high := length + filterUp*stride*side*(side+1)/2
	for i, p := range g.patches {
		x, y := g.margin+i%g.columns*g.pitch, g.margin+i/g.columns*g.pitch
		start := int64(y)*stride + 1 + int64(x)
		low += p.sum
		high += p.sum*(length-start) - p.moment
	}
	return uint32(high%modulus<<16 | low%modulus)
}

func appendChunk(out []byte, kind string, appendBody func([]byte) []byte) []byte {
	start := len(out)
	out = appendBody(append(append(out, 0, 0, 0, 0), kind...))
	checked := out[start+4:]
	binary.BigEndian.PutUint32(out[start:], uint32(len(checked)-len(kind)))
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(checked))
}
