package render

import (
	"slices"
	"strings"

	"chat2048/engine"
)

const (
	// phoneColumns is how much of a code block a phone shows without wrapping.
	phoneColumns = 32
	// squareColumns is the width of an emoji in a code block.
	squareColumns = 2
	// emptySquare is small, to stay quiet on a light ground and a dark one. It has to be an
	// emoji, since nothing else is as wide as one. Without the selector a monospace font
	// draws it, one column wide.
	emptySquare = "▫\ufe0f"
)

// Emoji returns rows of coloured squares, each with its number right against it and the
// padding after. Like [Text], it is meant for a code block.
//
// Where a row would wrap on a phone, 1024 becomes 1k, and then the columns close up. If
// that is not enough, as on a 6×6 board full of huge tiles, it returns what Text does.
func Emoji(b engine.Board) string {
	size := b.Size()
	for _, l := range []emojiLayout{
		{fullNumber, slices.Repeat([]int{numberWidth(b)}, size), " "},
		{shortNumber, shortWidths(b, minDigits), " "},
		{shortNumber, shortWidths(b, minDigits-1), " "},
		{shortNumber, shortWidths(b, minDigits), ""},
	} {
		if l.rowWidth() <= phoneColumns {
			return grid(b, l.gap, l.write)
		}
	}
	return Text(b)
}

// An emojiLayout is one way to set out a board.
type emojiLayout struct {
	number func(engine.Tile) string
	widths []int // of the numbers in each column
	gap    string
}

func (l emojiLayout) rowWidth() int {
	total := len(l.gap) * (len(l.widths) - 1)
	for _, width := range l.widths {
		total += squareColumns + width
	}
	return total
}

func (l emojiLayout) write(out *strings.Builder, column int, t engine.Tile) {
	number := ""
	if t > 0 {
		number = l.number(t)
	}
	out.WriteString(square(t))
	out.WriteString(number)
	out.WriteString(strings.Repeat(" ", l.widths[column]-len(number)))
}

// shortWidths returns the width of each column's longest short number, or least if that is more.
func shortWidths(b engine.Board, least int) []int {
	widths := slices.Repeat([]int{least}, b.Size())
	for cell := range b.Cells() {
		column := cell % b.Size()
		widths[column] = max(widths[column], len(shortNumber(b.At(cell))))
	}
	return widths
}

// shortNumber counts in 1024s, so that the familiar numbers come again: 512, 1k, 2k … 512k, 1M.
func shortNumber(t engine.Tile) string {
	const doublings = 10
	unit := [...]string{"", "k", "M", "G"}[t/doublings]
	if t%doublings == 0 && t > 0 {
		return "1" + unit
	}
	return fullNumber(t%doublings) + unit
}

// square goes from plain, through the rainbow from cold to hot, to red at 2048, and never comes
// round again. There are too few squares for every tile, so the larger and rarer ones share.
func square(t engine.Tile) string {
	squares := [...]string{emptySquare, "⬜", "🟫", "🟪", "🟦", "🟩", "🟩", "🟨", "🟨", "🟧", "🟧", engine.Goal: "🟥"}
	return squares[min(t, engine.Goal)]
}
