package render

import (
	"strconv"
	"strings"

	"chat2048/engine"
)

const (
	// phoneColumns is how much of a code block a phone shows without wrapping.
	phoneColumns = 32
	// squareColumns is the width of an emoji in a code block.
	squareColumns = 2
	// minDigits keeps the grid from changing width in a game's first minutes.
	minDigits = 3
)

// Text returns rows of right-aligned numbers, with "." for an empty cell. It is
// meant for a code block, and has neither the fence nor a final newline.
func Text(b engine.Board) string {
	return grid(b, func(engine.Tile) string { return "" })
}

// Emoji is like [Text], with a coloured square before each number. Where a row
// would wrap on a phone, it returns what Text does.
func Emoji(b engine.Board) string {
	if b.Size()*(squareColumns+numberWidth(b)+1)-1 > phoneColumns {
		return Text(b)
	}
	return grid(b, square)
}

// square gives neighbouring numbers different colours, and comes round again at 512.
func square(t engine.Tile) string {
	if t == 0 {
		return "⬛"
	}
	squares := [...]string{"⬜", "🟫", "🟧", "🟥", "🟪", "🟦", "🟩", "🟨"}
	return squares[int(t-1)%len(squares)]
}

func grid(b engine.Board, prefix func(engine.Tile) string) string {
	width := numberWidth(b)
	var out strings.Builder
	out.Grow(b.Cells() * (len("🟨") + width + 1))
	for cell := range b.Cells() {
		switch {
		case cell%b.Size() > 0:
			out.WriteByte(' ')
		case cell > 0:
			out.WriteByte('\n')
		}
		t := b.At(cell)
		number := []byte{'.'}
		if t > 0 {
			number = strconv.AppendInt(make([]byte, 0, 20), t.Value(), 10)
		}
		out.WriteString(prefix(t))
		for range width - len(number) {
			out.WriteByte(' ')
		}
		out.Write(number)
	}
	return out.String()
}

// numberWidth is the columns that each number gets. The largest board is given
// no more than it needs, or its emoji form would never fit.
func numberWidth(b engine.Board) int {
	digits := 1
	for v := b.Top().Value(); v >= 10; v /= 10 {
		digits++
	}
	if b.Size() == engine.MaxSize {
		return max(digits, minDigits-1)
	}
	return max(digits, minDigits)
}
