package render_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"chat2048/render"
)

func TestText(t *testing.T) {
	got := render.Text(board(t,
		0, 2, 4, 8,
		16, 32, 64, 128,
		256, 512, 1024, 2048,
		0, 0, 0, 2,
	))
	const want = `
   .    2    4    8
  16   32   64  128
 256  512 1024 2048
   .    .    .    2`
	if "\n"+got != want {
		t.Errorf("got\n%s\nwant%s", got, want)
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
