package engine_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"chat2048/engine"
)

// grid reads a board as it is drawn.
func grid(t testing.TB, drawing string) engine.Board {
	t.Helper()
	var values []int64
	for _, cell := range strings.Fields(strings.ReplaceAll(drawing, ".", "0")) {
		value, err := strconv.ParseInt(cell, 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	b, err := engine.BoardOf(values...)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func valuesOf(b engine.Board) []int64 {
	values := make([]int64, b.Cells())
	for i := range values {
		values[i] = b.At(i).Value()
	}
	return values
}

func TestSlide(t *testing.T) {
	for _, tc := range []struct {
		rule          string
		rules         engine.Rules
		direction     engine.Direction
		before, after string
		points        int64
	}{
		{"a tile merges once in a move", engine.Classic, engine.Left, `
			2 2 4 .
			2 2 2 .
			2 2 2 2
			4 . . 4`, `
			4 4 . .
			4 2 . .
			4 4 . .
			8 . . .`, 24},
		{"merging starts from the wall", engine.Classic, engine.Down, `
			2 4 2
			2 2 .
			2 2 4`, `
			. . .
			2 4 2
			4 4 4`, 8},
		{"a tile between keeps two apart", engine.Classic, engine.Right, `
			2 4 2
			8 . .
			. . .`, `
			2 4 2
			. . 8
			. . .`, 0},
		{"capped rules keep 2048s apart", engine.Capped, engine.Up, `
			.    1024 .
			2048 1024 .
			2048 2048 .`, `
			2048 2048 .
			2048 2048 .
			.    .    .`, 2048},
		{"the largest tiles do not overflow", engine.Classic, engine.Left, `
			68719476736 68719476736 .
			. . .
			. . .`, `
			137438953472 . .
			. . .
			. . .`, 137438953472},
	} {
		t.Run(tc.rule, func(t *testing.T) {
			s := grid(t, tc.before).Slide(tc.direction, tc.rules)
			if s.After != grid(t, tc.after) || s.Points != tc.points || !s.Moved {
				t.Errorf("got %v and %d points", valuesOf(s.After), s.Points)
			}
		})
	}
}

func TestTwo2048sKeepOnlyAClassicBoardAlive(t *testing.T) {
	b := grid(t, `
		2048 2048 2
		2    4    8
		4    8    2`)
	if b.Stuck(engine.Classic) || !b.Stuck(engine.Capped) {
		t.Errorf("stuck: classic %v, capped %v", b.Stuck(engine.Classic), b.Stuck(engine.Capped))
	}
}

func TestSlideAllocatesNothing(t *testing.T) {
	b := grid(t, "2 2 . 4 . 4 . . 8")
	if n := testing.AllocsPerRun(10, func() { b = b.Slide(engine.Left, engine.Classic).After }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// plainSlide is the reference: turn the board until the move is left, merge, close up, and turn it back.
func plainSlide(values []int64, size int, d engine.Direction, r engine.Rules) (after []int64, points int64) {
	rotate := func(times int) {
		for range times {
			turned := make([]int64, len(values))
			for i, v := range values {
				turned[i%size*size+size-1-i/size] = v
			}
			values = turned
		}
	}
	turns := map[engine.Direction]int{engine.Left: 4, engine.Down: 1, engine.Right: 2, engine.Up: 3}[d]
	rotate(turns)
	for row := range slices.Chunk(values, size) {
		for i := range row {
			next := i + 1 + slices.IndexFunc(row[i+1:], func(v int64) bool { return v != 0 })
			if next > i && row[i] == row[next] && (r == engine.Classic || row[i] < 2048) {
				row[i], row[next] = 2*row[i], 0
				points += row[i]
			}
		}
		_ = slices.DeleteFunc(row, func(v int64) bool { return v == 0 }) // it fills the row's end with zeros
	}
	rotate(4 - turns)
	return values, points
}

func anyBoard(t *rapid.T) engine.Board {
	size := rapid.IntRange(engine.MinSize, engine.MaxSize).Draw(t, "size")
	tiles := rapid.SampledFrom([]int64{0, 2, 4, 8, 1024, 2048})
	b, err := engine.BoardOf(rapid.SliceOfN(tiles, size*size, size*size).Draw(t, "tiles")...)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestSlideAgreesWithThePlainWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, r := anyBoard(t), rapid.SampledFrom([]engine.Rules{engine.Classic, engine.Capped}).Draw(t, "rules")
		stuck := true
		for d := range engine.Directions {
			want, points := plainSlide(valuesOf(b), b.Size(), d, r)
			moved := !slices.Equal(want, valuesOf(b))
			if s := b.Slide(d, r); !slices.Equal(valuesOf(s.After), want) || s.Points != points || s.Moved != moved {
				t.Fatalf("%v: got %v and %d points, want %v and %d", d, valuesOf(s.After), s.Points, want, points)
			}
			stuck = stuck && !moved
		}
		if b.Stuck(r) != stuck {
			t.Fatalf("want stuck = %v", stuck)
		}
	})
}

func TestTravelLeadsEachTileToItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := anyBoard(t)
		for d := range engine.Directions {
			s := b.Slide(d, engine.Classic)
			arrived, merged := make([]int64, b.Cells()), uint64(0)
			for cell, v := range valuesOf(b) {
				to := cell + int(s.Travel[cell])*d.Stride(b.Size())
				if v != 0 && arrived[to] != 0 {
					merged |= 1 << to
				}
				arrived[to] += v
			}
			if !slices.Equal(arrived, valuesOf(s.After)) || merged != s.Merged {
				t.Fatalf("%v: travel gives %v and merges %b, not %v and %b", d, arrived, merged, valuesOf(s.After), s.Merged)
			}
		}
	})
}

func BenchmarkSlide(b *testing.B) {
	board := grid(b, "2 2 4 . 8 . 8 2 16 4 4 4 32 64 . 2")
	for d := engine.Left; b.Loop(); d = (d + 1) % engine.Directions {
		board.Slide(d, engine.Classic)
	}
}
