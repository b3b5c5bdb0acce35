//go:build exact

// Package exact solves classic 3×3: it knows the points that perfect play still scores,
// on average, from every position that a game can reach. Tests measure the solver by it.
//
// A push keeps the sum of the tiles, and a new tile adds 2 or 4. So positions fall into
// layers by that sum. They are listed from the first layer on, and valued from the last back.
package exact

import (
	"maps"
	"math/bits"
	"slices"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
)

// A Solution takes about 400 MB.
type Solution struct {
	// Positions counts the boards on which a player is to move or has lost. Rotations
	// and reflections count as one.
	Positions int
	// Layers is indexed by half the sum of the tiles.
	Layers []Layer

	rows *bitboard.SmallRows
}

// A Layer holds the boards of one sum that wait for a new tile, in order, and their values.
type Layer struct {
	Boards []bitboard.Board
	Values []float32
}

type boardSet map[bitboard.Board]struct{}

// Solve takes about a minute.
func Solve() *Solution {
	s := &Solution{rows: bitboard.NewSmallRows()}
	s.list()
	s.value()
	return s
}

func (s *Solution) list() {
	toMove := map[int]boardSet{}
	reach := func(b bitboard.Board, _ float64) {
		layer := b.Sum() / 2
		if toMove[layer] == nil {
			toMove[layer] = boardSet{}
		}
		toMove[layer][canonical(b)] = struct{}{}
	}
	openings(reach)
	for layer := 0; len(toMove) > 0; layer++ {
		pushed := boardSet{}
		for b := range toMove[layer] {
			var slides bitboard.Slides
			s.rows.Slide(b, &slides)
			for _, slid := range slides {
				if slid != b {
					pushed[canonical(slid)] = struct{}{}
				}
			}
		}
		s.Positions += len(toMove[layer])
		delete(toMove, layer)
		s.Layers = append(s.Layers, Layer{slices.Clip(slices.Sorted(maps.Keys(pushed))), make([]float32, len(pushed))})
		for b := range pushed {
			newTiles(b, reach)
		}
	}
}

func (s *Solution) value() {
	for _, layer := range slices.Backward(s.Layers) {
		known := map[bitboard.Board]float64{}
		for i, b := range layer.Boards {
			var mean float64
			newTiles(b, func(next bitboard.Board, chance float64) {
				next = canonical(next)
				value, ok := known[next]
				if !ok {
					value = s.best(next)
					known[next] = value
				}
				mean += chance * value
			})
			layer.Values[i] = float32(mean)
		}
	}
}

// MeanScore returns the average score of perfect play.
func (s *Solution) MeanScore() (mean float64) {
	openings(func(b bitboard.Board, chance float64) { mean += chance * s.best(b) })
	return mean
}

// Moves returns the points that each move leads to, its own included, or -1 if it is
// blocked. The board must be one that a game can reach.
func (s *Solution) Moves(b engine.Board) [engine.Directions]float64 {
	packed, _ := bitboard.PackSmall(b)
	return s.moves(packed)
}

func (s *Solution) best(b bitboard.Board) float64 {
	values := s.moves(b)
	return max(slices.Max(values[:]), 0)
}

func (s *Solution) moves(b bitboard.Board) (values [engine.Directions]float64) {
	var slides bitboard.Slides
	s.rows.Slide(b, &slides)
	layer := &s.Layers[b.Sum()/2]
	for d, slid := range slides {
		values[d] = -1
		if slid != b {
			i, found := slices.BinarySearch(layer.Boards, canonical(slid))
			if !found {
				panic("no game reaches this board")
			}
			values[d] = float64(earned(slid)-earned(b)) + float64(layer.Values[i])
		}
	}
	return values
}

// openings visits each way to deal the first two tiles.
func openings(visit func(b bitboard.Board, chance float64)) {
	newTiles(0, func(one bitboard.Board, first float64) {
		newTiles(one, func(two bitboard.Board, second float64) { visit(two, first*second) })
	})
}

// newTiles visits each way to add a tile.
func newTiles(b bitboard.Board, visit func(b bitboard.Board, chance float64)) {
	empty := b.Empty() & bitboard.SmallCells
	cells := float64(bits.OnesCount64(uint64(empty)))
	for ; empty != 0; empty &= empty - 1 {
		two := empty & -empty
		visit(b|two, 0.9/cells)
		visit(b|2*two, 0.1/cells)
	}
}

// earned returns the points that it takes to make a board's tiles from 2s.
func earned(b bitboard.Board) (points int64) {
	for ; b != 0; b >>= 4 {
		points += (int64(b.At(0)) - 1) * b.At(0).Value()
	}
	return points
}

func canonical(b bitboard.Board) bitboard.Board {
	views := b.SmallViews()
	return slices.Min(views[:])
}
