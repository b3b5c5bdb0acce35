package render_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"chat2048/engine"
	"chat2048/render"
)

func TestTextAndEmoji(t *testing.T) {
	b := board(t,
		0, 2, 4, 8,
		16, 32, 64, 128,
		256, 512, 1024, 2048,
		0, 0, 0, 2,
	)
	for got, want := range map[string]string{
		render.Text(b): `
   .    2    4    8
  16   32   64  128
 256  512 1024 2048
   .    .    .    2`,
		render.Emoji(b): `
⬛   . ⬜   2 🟫   4 🟧   8
🟥  16 🟪  32 🟦  64 🟩 128
🟨 256 ⬜ 512 🟫1024 🟧2048
⬛   . ⬛   . ⬛   . ⬜   2`,
	} {
		if "\n"+got != want {
			t.Errorf("got\n%s\nwant%s", got, want)
		}
	}
}

func TestEmojiGivesWayToTextWhereARowWouldWrap(t *testing.T) {
	for size, largest := range map[int]engine.Tile{3: 26, 4: 16, 5: 9, 6: 6} {
		b := newGame(t, size).Board
		if fits := b.With(0, largest); render.Emoji(fits) == render.Text(fits) {
			t.Errorf("size %d has no squares with %d", size, largest.Value())
		}
		if wraps := b.With(0, largest+1); render.Emoji(wraps) != render.Text(wraps) {
			t.Errorf("size %d still has squares with %d", size, 2*largest.Value())
		}
	}
}

func TestTextIsASquareOfAlignedCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := anyStep(t).After
		rows := strings.Split(render.Text(b), "\n")
		for _, row := range rows {
			if len(rows) != b.Size() || len(strings.Fields(row)) != b.Size() || utf8.RuneCountInString(row) != len(rows[0]) {
				t.Fatalf("ragged:\n%s", render.Text(b))
			}
		}
	})
}
