package render

import (
	"strconv"
	"strings"

	"chat2048/engine"
)

// minDigits keeps a grid from changing width in a game's first minutes.
const minDigits = 3

// Text returns rows of right-aligned numbers, with "." for an empty cell. It is
// meant for a code block, and has neither the fence nor a final newline.
func Text(b engine.Board) string {
	width := numberWidth(b)
	return grid(b, " ", func(out *strings.Builder, _ int, t engine.Tile) {
		number := "."
		if t > 0 {
			number = fullNumber(t)
		}
		out.WriteString(strings.Repeat(" ", width-len(number)))
		out.WriteString(number)
	})
}

// grid writes a board's cells row by row, with a gap between those of one row.
func grid(b engine.Board, gap string, write func(out *strings.Builder, column int, t engine.Tile)) string {
	const usualCellBytes = 10
	var out strings.Builder
	out.Grow(b.Cells() * usualCellBytes)
	for cell := range b.Cells() {
		column := cell % b.Size()
		switch {
		case column > 0:
			out.WriteString(gap)
		case cell > 0:
			out.WriteByte('\n')
		}
		write(&out, column, b.At(cell))
	}
	return out.String()
}

func fullNumber(t engine.Tile) string { return strconv.FormatInt(t.Value(), 10) }

// numberWidth is the columns that each number gets. The largest board is given
// no more than it needs, or its emoji form would never fit.
func numberWidth(b engine.Board) int {
	digits := len(fullNumber(b.Top()))
	if b.Size() == engine.MaxSize {
		return max(digits, minDigits-1)
	}
	return max(digits, minDigits)
}
