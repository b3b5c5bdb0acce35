package render_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"chat2048/engine"
	"chat2048/render"
)

func TestEmojiColoursRiseAndNumbersTouchTheirSquares(t *testing.T) {
	got := render.Emoji(board(t,
		0, 2, 4, 8,
		16, 32, 64, 128,
		256, 512, 1024, 2048,
		4096, 0, 0, 0,
	))
	want := strings.Join([]string{
		"▫️     ⬜2    🟫4    🟪8   ",
		"🟦16   🟩32   🟩64   🟨128 ",
		"🟨256  🟧512  🟧1024 🟥2048",
		"🟥4096 ▫️     ▫️     ▫️    ",
	}, "\n")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEmojiShortensARowBeforeItGivesWayToText(t *testing.T) {
	for want, row := range map[string][]int64{
		"🟥65536 ⬜2     ▫️      ▫️     ":             {65536, 2, 0, 0},
		"🟥128k ⬜2   ▫️    ▫️   ":                    {131072, 2, 0, 0},
		"🟧512 ⬜2   ▫️    ▫️    ▫️   ":               {512, 2, 0, 0, 0},
		"🟥16k 🟥2k  🟧1k  🟧512 ▫️   ":                 {16384, 2048, 1024, 512, 0},
		"🟩64 ⬜2  ▫️   ▫️   ▫️   ▫️  ":               {64, 2, 0, 0, 0, 0},
		"🟨128 ⬜2  ▫️   ▫️   ▫️   ▫️  ":              {128, 2, 0, 0, 0, 0},
		"🟥2k 🟧1k 🟧512 🟨256 🟨128 🟩64":                {2048, 1024, 512, 256, 128, 64},
		"🟥16k🟧1k 🟧512🟨256🟨128⬜2  ":                  {16384, 1024, 512, 256, 128, 2},
		"🟥1G 🟥1M 🟥512k ▫️   ▫️   ▫️  ":              {1 << 30, 1 << 20, 1 << 19, 0, 0, 0},
		"524288 262144 131072      .      .      .": {1 << 19, 1 << 18, 1 << 17, 0, 0, 0},
	} {
		b := board(t, append(row, make([]int64, len(row)*(len(row)-1))...)...)
		if got, _, _ := strings.Cut(render.Emoji(b), "\n"); got != want {
			t.Errorf("%v is %q, want %q", row, got, want)
		}
	}
}

func TestEmojiFitsAPhoneAndCanBeReadBack(t *testing.T) {
	const largest = 16 // 65536, up to which every size keeps its squares
	cell := regexp.MustCompile(`.(\d*)(k?) *`)
	rapid.Check(t, func(t *rapid.T) {
		b := newGame(t, rapid.IntRange(engine.MinSize, engine.MaxSize).Draw(t, "size")).Board
		tile := rapid.IntRange(0, rapid.IntRange(1, largest).Draw(t, "top"))
		for i := range b.Cells() {
			b = b.With(i, engine.Tile(tile.Draw(t, "tile")))
		}
		var values []int64
		var above []int
		for row := range strings.SplitSeq(strings.ReplaceAll(render.Emoji(b), "\ufe0f", ""), "\n") {
			var widths []int
			for _, m := range cell.FindAllStringSubmatch(row, -1) {
				value, _ := strconv.ParseInt(m[1], 10, 64) // no number is 0
				values, widths = append(values, value<<(10*len(m[2]))), append(widths, utf8.RuneCountInString(m[0]))
			}
			if utf8.RuneCountInString(row)+b.Size() > 32 || above != nil && !slices.Equal(widths, above) {
				t.Fatalf("too wide, or ragged:\n%s", render.Emoji(b))
			}
			above = widths
		}
		if read, err := engine.BoardOf(values...); err != nil || read != b {
			t.Fatalf("%s\nreads as %v", render.Emoji(b), values)
		}
	})
}
