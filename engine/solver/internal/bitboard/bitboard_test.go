package bitboard_test

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
)

func unpack(t *testing.T, packed bitboard.Board) engine.Board {
	t.Helper()
	values := make([]int64, 16)
	for cell := range values {
		values[cell] = packed.At(cell).Value()
	}
	b, err := engine.BoardOf(values...)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// someBoards draws each board from a few kinds of tile, so that merges are common.
func someBoards() []bitboard.Board {
	dice := rand.New(rand.NewPCG(1, 2))
	boards := make([]bitboard.Board, 20_000)
	for i := range boards {
		kinds := []int{0, dice.IntN(16), dice.IntN(16), dice.IntN(16), dice.IntN(16)}
		for range 16 {
			boards[i] = boards[i]<<4 | bitboard.Board(kinds[dice.IntN(len(kinds))])
		}
	}
	return boards
}

func TestSlidesAgreeWithTheEngine(t *testing.T) {
	boards := someBoards()
	for row := range bitboard.Board(1 << 16) {
		boards = append(boards, row<<(row%4*16))
	}
	rows := bitboard.NewRows()
	checked := 0
	for _, packed := range boards {
		b := unpack(t, packed)
		again, fits := bitboard.Pack(b)
		if !fits {
			continue
		}
		checked++
		if again != packed {
			t.Fatalf("%016x was packed as %016x", packed, again)
		}
		var slides bitboard.Slides
		rows.Slide(packed, &slides)
		for d := range engine.Directions {
			if got, want := unpack(t, slides[d]), b.Slide(d, engine.Classic).After; got != want {
				t.Fatalf("%016x %s = %v, want %v", packed, d, got, want)
			}
		}
	}
	if checked < len(boards)*9/10 {
		t.Errorf("only %d of %d boards fit", checked, len(boards))
	}
}

func TestSymmetriesAndEmptyCells(t *testing.T) {
	for _, b := range someBoards() {
		empty := 0
		for cell := range 16 {
			row, column, tile := cell/4, cell%4, b.At(cell)
			if b.Transpose().At(column*4+row) != tile || b.Mirror().At(row*4+3-column) != tile || b.Flip().At((3-row)*4+column) != tile {
				t.Fatalf("a reflection of %016x misplaces cell %d", b, cell)
			}
			if (b.Empty().At(cell) == 1) != (tile == 0) {
				t.Fatalf("Empty of %016x is wrong about cell %d", b, cell)
			}
			empty += int(b.Empty().At(cell))
		}
		if got := bits.OnesCount64(uint64(b.Empty())); got != empty {
			t.Fatalf("Empty of %016x has %d bits, want %d", b, got, empty)
		}
	}
}

func TestPackRefusesWhatIsOutOfReach(t *testing.T) {
	one := unpack(t, 0xf)
	small, err := engine.BoardOf(make([]int64, 9)...)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		board engine.Board
		fits  bool
	}{
		"one 32768":  {one, true},
		"two 32768s": {one.With(5, 15), false},
		"a 65536":    {one.With(0, 16), false},
		"3×3":        {small, false},
	} {
		if _, fits := bitboard.Pack(c.board); fits != c.fits {
			t.Errorf("%s: fits = %t", name, fits)
		}
	}
}
