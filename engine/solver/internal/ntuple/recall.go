package ntuple

import (
	"sync/atomic"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
)

const (
	recallBits = 14
	// smallBoardBits is how far a 3×3 board reaches into its word. Its value is kept in the rest.
	smallBoardBits = 44
	valueBits      = 64 - smallBoardBits
)

// recalling is a finished 3×3 network that remembers the boards which it valued last. On so
// small a board most lines of play meet again, so this saves most of a search's time.
type recalling struct {
	*small
	recent [1 << recallBits]atomic.Uint64
}

// values gives 0 for a sum below that, as a search would take it.
func (r *recalling) values(b bitboard.Board, slides *bitboard.Slides) (values [engine.Directions]int32) {
	for d, slid := range slides {
		if slid == b {
			values[d] = blocked
			continue
		}
		slot := &r.recent[uint64(slid)*0x9e3779b97f4a7c15>>(64-recallBits)]
		entry := slot.Load()
		if entry>>valueBits != uint64(slid) {
			var at places
			r.find(slid, &at)
			entry = uint64(slid)<<valueBits | uint64(min(max(at.sum(r.table[:]), 0), 1<<valueBits-1))
			slot.Store(entry)
		}
		values[d] = int32(entry & (1<<valueBits - 1))
	}
	return values
}
