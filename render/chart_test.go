package render_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"chat2048/engine"
	"chat2048/render"
)

func TestChartsTakeOddInput(t *testing.T) {
	r, b := render.New(), newGame(t, 6).Board.With(0, engine.MaxTile)
	labels := render.Labels{Title: strings.Repeat("long ", 99), X: "🙂", Y: " "}
	at := func(moves ...int) (mistakes []render.Mistake) {
		for _, move := range moves {
			mistakes = append(mistakes, render.Mistake{Move: move, Board: b, Played: engine.Up, Better: engine.Left})
		}
		return mistakes
	}
	for name, data := range map[string][]byte{
		"no games":          r.Stats(render.Classic, 4, nil, render.Labels{}),
		"no points":         r.Stats(render.Classic, 4, []int64{0, -4}, labels),
		"huge numbers":      r.Stats(render.Classic, 6, []int64{1 << 50}, labels),
		"too many scores":   r.Stats(render.Classic, 3, slices.Repeat([]int64{100}, 500), labels),
		"no moves":          r.Review(render.Classic, nil, nil, labels),
		"no strength":       r.Review(render.Classic, nil, at(1), labels),
		"one move":          r.Review(render.Classic, []float64{1}, at(1), labels),
		"out of range":      r.Review(render.Classic, []float64{math.NaN(), -1, math.Inf(1)}, at(-5, 99), labels),
		"a very long game":  r.Review(render.Classic, make([]float64, 200_000), at(199_999, 200_000), labels),
		"too many mistakes": r.Review(render.Classic, make([]float64, 9), at(1, 2, 3, 4, 5), labels),
	} {
		if img := decodePNG(t, data); !img.Opaque() || img.Rect.Dx() < 400 {
			t.Errorf("%s: want an opaque picture at least 400 wide, got %v", name, img.Rect)
		}
	}
}

func TestReviewDrawsMistakesInTheOrderOfPlay(t *testing.T) {
	r, strength, mistakes := render.New(), sampleStrength(), sampleMistakes(t)
	given := slices.Clone(mistakes)
	first := r.Review(render.Dark, strength, mistakes, render.Labels{})
	if !slices.Equal(mistakes, given) {
		t.Error("the caller's mistakes were changed")
	}
	slices.Reverse(mistakes)
	if !bytes.Equal(first, r.Review(render.Dark, strength, mistakes, render.Labels{})) {
		t.Error("the picture depends on the order in which mistakes are given")
	}
}

func TestCanDraw(t *testing.T) {
	for label, want := range map[string]bool{"Pontuação, 4×4": true, "Счёт": true, "得分": true, "猫": false, "a🙂": false} {
		if render.CanDraw(label) != want {
			t.Errorf("%q: want %t", label, want)
		}
	}
}

// sampleStrength wavers, dips at move 310, and collapses from move 860.
func sampleStrength() []float64 {
	strength := make([]float64, 930)
	for i := range strength {
		x := float64(i)
		strength[i] = 0.85 + 0.06*math.Sin(x/40) + 0.03*math.Sin(x/7) - 0.4*math.Exp(-(x-325)*(x-325)/400) - max(x-860, 0)/85
	}
	return strength
}

func sampleMistakes(tb testing.TB) []render.Mistake {
	tb.Helper()
	return []render.Mistake{
		{Move: 880, Played: engine.Up, Better: engine.Left, Board: board(tb,
			2, 0, 0, 0,
			4, 8, 8, 2,
			32, 16, 4, 2,
			1024, 512, 256, 64,
		)},
		{Move: 310, Played: engine.Right, Better: engine.Down, Board: board(tb,
			0, 0, 2, 0,
			4, 0, 0, 0,
			8, 16, 2, 0,
			512, 128, 16, 0,
		)},
		{Move: 905, Played: engine.Down, Better: engine.Right, Board: board(tb,
			0, 0, 2, 0, 0, 0,
			2, 8, 2, 4, 0, 0,
			32, 16, 16, 2, 4, 0,
			1024, 64, 256, 8, 2, 0,
			4, 512, 32, 128, 8, 2,
			16384, 8192, 4096, 2048, 64, 4,
		)},
	}
}
