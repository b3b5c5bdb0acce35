package ntuple

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// A weights file is magic, the seed and the number of games that made it as 64-bit
// numbers, and then the weights. All are little-endian.
const (
	magic      = "2048nt01"
	headerSize = len(magic) + 8 + 8
	fileSize   = headerSize + 2*slots
)

// Encode returns the network as it stands, as a weights file.
func (t *Trainer) Encode() []byte {
	data := append(make([]byte, 0, fileSize), magic...)
	data = binary.LittleEndian.AppendUint64(data, t.seed)
	data = binary.LittleEndian.AppendUint64(data, t.games)
	for _, w := range t.network {
		data = binary.LittleEndian.AppendUint16(data, uint16(w))
	}
	return data
}

// Decode reads a weights file.
func Decode(data []byte) (*Network, error) {
	if len(data) != fileSize || !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("not a weights file of this version")
	}
	n := newHuge[Network]()
	for i := range n {
		n[i] = int16(binary.LittleEndian.Uint16(data[headerSize+2*i:]))
	}
	return n, nil
}
