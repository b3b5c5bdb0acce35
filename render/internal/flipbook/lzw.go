package flipbook

import (
	"encoding/binary"
	"math/bits"

	"chat2048/render/internal/bitio"
)

// GIF's LZW, for pixels of eight bits.
const (
	pixelBits = 8
	clearCode = 1 << pixelBits
	endCode   = clearCode + 1
	codeBits  = 12
	lastCode  = 1<<codeBits - 1
	tableBits = codeBits + 2
)

// lzw compresses pixels. It differs from compress/lzw in taking a run of one
// colour in a single step, and a board is mostly such runs. The bytes are the
// same, and BenchmarkLZW compares the time.
type lzw struct {
	// table is a hash table of the phrases, each as its key and then its code. A
	// key is the code of the phrase without its last pixel, then that pixel.
	table [1 << tableBits]uint32
	// runs[c][n] is the code for n+1 pixels of colour c.
	runs   [1 << pixelBits][]uint16
	newest uint32
}

func (z *lzw) reset() {
	clear(z.table[:])
	for c := range z.runs {
		z.runs[c] = append(z.runs[c][:0], uint16(c))
	}
	z.newest = endCode
}

func (z *lzw) code(value uint32) bitio.Code {
	return bitio.Bits(uint64(value), uint(bits.Len32(z.newest)))
}

// compress appends the compressed form of pixels to out.
func (z *lzw) compress(out, pixels []byte) []byte {
	w := bitio.Append(out)
	z.reset()
	w.Write(z.code(clearCode))
	for len(pixels) > 0 {
		phrase, n := z.takePhrase(pixels)
		pixels = pixels[n:]
		w.Write(z.code(phrase))
		z.newest++
		if z.newest == lastCode {
			w.Write(z.code(clearCode))
			z.reset()
		}
	}
	w.Write(z.code(endCode))
	return w.Bytes()
}

// takePhrase returns the code and length of the longest known phrase that pixels
// starts with, and learns the phrase that is one pixel longer, as a decoder will.
func (z *lzw) takePhrase(pixels []byte) (code uint32, n int) {
	colour := pixels[0]
	known := z.runs[colour]
	n = runLength(pixels[:min(len(known)+1, len(pixels))])
	if n > len(known) {
		z.runs[colour] = append(known, uint16(z.newest+1))
		return uint32(known[n-2]), n - 1
	}
	code = uint32(known[n-1])
	for ; n < len(pixels); n++ {
		key := code<<pixelBits | uint32(pixels[n])
		slot := z.find(key)
		if *slot == 0 {
			*slot = key<<codeBits | (z.newest + 1)
			break
		}
		code = *slot & lastCode
	}
	return code, n
}

// find returns the slot that holds a key, or the empty one where it belongs.
func (z *lzw) find(key uint32) *uint32 {
	const goldenRatio = 0x9e3779b1
	for i := key * goldenRatio >> (32 - tableBits); ; i++ {
		if slot := &z.table[i%uint32(len(z.table))]; *slot == 0 || *slot>>codeBits == key {
			return slot
		}
	}
}

// runLength returns how many pixels at the start are of one colour.
func runLength(pixels []byte) int {
	same := uint64(pixels[0]) * everyByte
	n := 0
	for ; n+wordBytes <= len(pixels); n += wordBytes {
		if diff := binary.LittleEndian.Uint64(pixels[n:]) ^ same; diff != 0 {
			return n + bits.TrailingZeros64(diff)/8
		}
	}
	for n < len(pixels) && pixels[n] == pixels[0] {
		n++
	}
	return n
}
