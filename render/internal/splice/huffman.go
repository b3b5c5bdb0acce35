package splice

import (
	"math/bits"
	"slices"

	"chat2048/render/internal/bitio"
)

// The alphabet of deflate (RFC 1951): 256 bytes, the end of a block, and the lengths of a copy.
const (
	endOfBlock  = 256
	firstLength = 257
	symbols     = 286
	minCopy     = 3
	maxCopy     = 258
	maxCodeLen  = 15
)

// codeLen is the length of a symbol's code. Every picture uses this one code,
// which is what lets patches be compressed apart. It favours what the Up filter
// leaves: zeros, and small steps between the shades of a tile.
//
// Decoders refuse a code with gaps, so 2^-length must sum to exactly 1.
func codeLen(symbol int) uint {
	byStep := [...]uint{2, 3, 4, 6, 8, 8, 11, 11, 11, 11, 11}
	switch step := min(symbol, 256-symbol); {
	case slices.Contains([]int{265, 266, 278, 279, 285}, symbol): // the commonest gaps between edges
		return 6
	case symbol >= firstLength:
		return 7
	case symbol != endOfBlock && step < len(byStep):
		return byStep[step]
	default:
		return 12
	}
}

// huffman holds each symbol's code.
type huffman [symbols]bitio.Code

func newHuffman() *huffman {
	var h huffman
	next := 0
	for length := uint(1); length <= maxCodeLen; length++ {
		for symbol := range symbols {
			if codeLen(symbol) == length {
				h[symbol] = highestFirst(next, length)
				next++
			}
		}
		next *= 2
	}
	return &h
}

func highestFirst(code int, length uint) bitio.Code {
	return bitio.Bits(bits.Reverse64(uint64(code))>>(64-length), length)
}

// blockHeader opens a stream's only block and declares the code.
func blockHeader() []bitio.Code {
	const distances = 2 // only the first is used, but one alone would be a code with a gap
	header := []bitio.Code{
		bitio.Bits(1, 1), // the last block
		bitio.Bits(2, 2), // with a code of its own
		bitio.Bits(symbols-firstLength, 5),
		bitio.Bits(distances-1, 5),
		bitio.Bits(19-4, 4), // all 19 symbols for code lengths follow:
		bitio.Bits(0, 3*3),  // the three that repeat are unused,
	}
	for range maxCodeLen + 1 {
		header = join(header, bitio.Bits(4, 3)) // and each length takes four bits.
	}
	for symbol := range symbols {
		header = join(header, highestFirst(int(codeLen(symbol)), 4))
	}
	for range distances {
		header = join(header, highestFirst(1, 4))
	}
	return header
}

// run adds n of one byte to codes: the byte, then copies of it where those are shorter.
func (h *huffman) run(codes []bitio.Code, b byte, n int) []bitio.Code {
	for done := 0; done < n; {
		length := min(n-done, maxCopy)
		if done > 0 && length >= minCopy && h.copy(length).Len() < uint(length)*h[b].Len() {
			codes = join(codes, h.copy(length))
			done += length
		} else {
			codes = join(codes, h[b])
			done++
		}
	}
	return codes
}

// copy returns the code for a copy from one byte back.
func (h *huffman) copy(length int) bitio.Code {
	oneBack := bitio.Bits(0, 1)
	if length == maxCopy {
		return h[symbols-1].Then(oneBack)
	}
	over := uint(length - minCopy)
	extra := uint(max(bits.Len(over)-3, 0))
	return h[firstLength+4*extra+over>>extra].Then(bitio.Bits(uint64(over&(1<<extra-1)), extra)).Then(oneBack)
}

// join adds c to codes, as part of the last one if there is room.
func join(codes []bitio.Code, c bitio.Code) []bitio.Code {
	if last := len(codes) - 1; last >= 0 && codes[last].Len()+c.Len() <= bitio.MaxBits {
		codes[last] = codes[last].Then(c)
		return codes
	}
	return append(codes, c)
}
