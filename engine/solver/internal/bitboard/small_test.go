package bitboard_test

import (
	"math/rand/v2"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
)

func TestSmallSlidesAgreeWithTheEngine(t *testing.T) {
	dice, rows := rand.New(rand.NewPCG(1, 2)), bitboard.NewSmallRows()
	for range 5000 {
		b, _ := engine.BoardOf(make([]int64, 9)...)
		kinds, sum := []int{0, dice.IntN(8), dice.IntN(8), dice.IntN(8)}, 0
		for cell := range b.Cells() {
			b = b.With(cell, engine.Tile(kinds[dice.IntN(len(kinds))]))
			sum += int(b.At(cell).Value())
		}
		packed, fits := bitboard.PackSmall(b)
		if !fits || packed.Sum() != sum {
			t.Fatalf("%v: fits %t, with the sum %d", b, fits, packed.Sum())
		}
		var slides bitboard.Slides
		rows.Slide(packed, &slides)
		for d := range engine.Directions {
			if want, _ := bitboard.PackSmall(b.Slide(d, engine.Classic).After); slides[d] != want {
				t.Fatalf("%012x %s = %012x, want %012x", packed, d, slides[d], want)
			}
		}
	}
}

func TestPackSmallRefusesWhatNoGameReaches(t *testing.T) {
	for _, tiles := range [][]int64{{1024, 1024, 8: 0}, {65536, 8: 0}, {2, 15: 0}} {
		b, _ := engine.BoardOf(tiles...)
		if _, fits := bitboard.PackSmall(b); fits {
			t.Errorf("%v was packed", tiles)
		}
	}
}
