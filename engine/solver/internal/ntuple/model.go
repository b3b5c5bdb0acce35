package ntuple

import (
	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
)

// A Model lets a search play on bitboards and ask a network about them. Its values
// count the moves that are left, in units of [expectimax.Move]. It is safe for concurrent use.
type Model struct {
	network *Network
	rows    *bitboard.Rows
}

// NewModel builds the row tables to go with a network.
func NewModel(n *Network) *Model { return &Model{n, bitboard.NewRows()} }

// Moves pushes b in every direction.
func (m *Model) Moves(b bitboard.Board, into *expectimax.Moves[bitboard.Board]) {
	slides := (*bitboard.Slides)(&into.After)
	m.rows.Slide(b, slides)
	for d, v := range m.network.Values(b, slides) {
		into.Values[d] = searchValue(v)
	}
}

func searchValue(v int32) expectimax.Value {
	if v == Blocked {
		return expectimax.Blocked
	}
	return expectimax.Value(max(v, 0)) * (expectimax.Move / Move)
}

// Empty returns a bit for each empty cell.
func (*Model) Empty(b bitboard.Board) uint64 { return uint64(b.Empty()) }

// Place puts a tile in the cell that a bit of Empty stands for.
func (*Model) Place(b bitboard.Board, bit int, t engine.Tile) bitboard.Board {
	return b | bitboard.Board(t)<<bit
}

// Margin is about as much as a glance may be wrong by.
func (*Model) Margin(best expectimax.Value) expectimax.Value { return best/128 + 25*expectimax.Move }

// Cost is 1: a bitboard is the measure of a node.
func (*Model) Cost() int { return 1 }

// Fresh returns the value of a game that has just begun.
func (m *Model) Fresh() expectimax.Value {
	const twoInCorner = 1
	return searchValue(m.network.Value(twoInCorner)) + expectimax.Move
}
