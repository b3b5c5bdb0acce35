// Package bitio packs bits lowest first, as both deflate and GIF's LZW do.
package bitio

import "encoding/binary"

// MaxBits is the length of the longest [Code].
const MaxBits = 56

// A Code is a string of bits, with its length in the top byte.
type Code uint64

// Bits returns the code made of the n lowest bits of a value that has no others.
func Bits(value uint64, n uint) Code { return Code(value | uint64(n)<<MaxBits) }

// Len returns the number of bits.
func (c Code) Len() uint { return uint(c >> MaxBits) }

func (c Code) value() uint64 { return uint64(c) & (1<<MaxBits - 1) }

// Then returns c followed by next. Together they must not exceed [MaxBits].
func (c Code) Then(next Code) Code {
	return Bits(c.value()|next.value()<<c.Len(), c.Len()+next.Len())
}

// A Writer appends codes to a slice.
type Writer struct {
	out     []byte
	pending uint64 // the bits that do not yet fill a byte
	n       uint
}

// Append returns a Writer that appends to out.
func Append(out []byte) Writer { return Writer{out: out} }

// Write adds a code.
func (w *Writer) Write(c Code) {
	bits, n := w.pending|c.value()<<w.n, w.n+c.Len()
	// Storing eight bytes and keeping only the full ones spares a branch that cannot be predicted.
	w.out = binary.LittleEndian.AppendUint64(w.out, bits)[:len(w.out)+int(n/8)]
	w.pending, w.n = bits>>(n&56), n%8
}

// Bytes pads the last byte with zeros and returns the slice.
func (w *Writer) Bytes() []byte {
	w.Write(Bits(0, -w.n%8))
	return w.out
}
