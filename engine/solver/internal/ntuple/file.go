package ntuple

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"

	"chat2048/engine/solver/internal/bitboard"
)

// A weights file is a magic, the seed and the number of games that made it as 64-bit
// numbers, and then the weights. All are little-endian.
const (
	largeMagic = "2048nt01"
	smallMagic = "2048nt31"
	headerSize = len(largeMagic) + 8 + 8
)

// Weights returns the network as it stands, as a weights file.
func (t *Trainer) Weights() []byte {
	data := append(make([]byte, 0, t.network.fileSize()), t.network.magic...)
	data = binary.LittleEndian.AppendUint64(data, t.seed)
	data = binary.LittleEndian.AppendUint64(data, t.games)
	for _, w := range t.network.weights {
		data = binary.LittleEndian.AppendUint16(data, uint16(w))
	}
	return data
}

// SizeOf returns the side of the board that a weights file is for, or 0 if it is no such file.
func SizeOf(data []byte) int {
	switch {
	case bytes.HasPrefix(data, []byte(smallMagic)):
		return bitboard.SmallSize
	case bytes.HasPrefix(data, []byte(largeMagic)):
		return bitboard.Size
	}
	return 0
}

// Decode reads a weights file.
func Decode(data []byte) (*Network, error) {
	n, err := newNetwork(SizeOf(data), mapHuge)
	if err == nil {
		runtime.AddCleanup(n, unmap, n.weights)
	}
	if err != nil || len(data) != n.fileSize() {
		return nil, errors.New("not a weights file of this version")
	}
	for i := range n.weights {
		n.weights[i] = int16(binary.LittleEndian.Uint16(data[headerSize+2*i:]))
	}
	if s, ok := n.layout.(*small); ok {
		n.layout = &recalling{small: s}
	}
	return n, nil
}

func (n *Network) fileSize() int { return headerSize + 2*len(n.weights) }
