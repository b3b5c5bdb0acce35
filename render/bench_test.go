package render_test

import (
	"bytes"
	"fmt"
	"image/png"
	"testing"

	"chat2048/engine"
	"chat2048/render"
	"chat2048/render/internal/art"
)

// measure times drawing some moves in turn, and reports the mean size of a picture.
func measure(b *testing.B, steps []engine.Step, draw func(engine.Step) []byte) {
	b.Helper()
	b.ReportAllocs()
	drawn, total := 0, 0
	for b.Loop() {
		total += len(draw(steps[drawn%len(steps)]))
		drawn++
	}
	b.ReportMetric(float64(total)/float64(drawn), "B/picture")
}

// crowdedMoves returns the last moves of a game, and a renderer that has seen their tiles.
func crowdedMoves(b *testing.B, size int) (*render.Renderer, []engine.Step) {
	b.Helper()
	r := render.New()
	_, steps := cornerMoves(newGame(b, size), 2000)
	steps = steps[len(steps)-20:]
	for _, s := range steps {
		r.Move(render.Classic, s)
		r.Animation(render.Classic, s)
	}
	return r, steps
}

// BenchmarkPlain is the way to compare with: a 4×4 board drawn afresh, and encoded by image/png.
func BenchmarkPlain(b *testing.B) {
	_, steps := crowdedMoves(b, 4)
	theme := art.Classic()
	measure(b, steps, func(s engine.Step) []byte {
		var out bytes.Buffer
		if err := png.Encode(&out, plainDrawing(theme, art.After(s))); err != nil {
			b.Fatal(err)
		}
		return out.Bytes()
	})
}

func BenchmarkMove(b *testing.B) { benchmarkSizes(b, (*render.Renderer).Move) }

func BenchmarkAnimation(b *testing.B) { benchmarkSizes(b, (*render.Renderer).Animation) }

func benchmarkSizes(b *testing.B, draw func(*render.Renderer, render.Theme, engine.Step) []byte) {
	b.Helper()
	for _, size := range []int{engine.DefaultSize, engine.MaxSize} {
		b.Run(fmt.Sprintf("%dx%d", size, size), func(b *testing.B) {
			r, steps := crowdedMoves(b, size)
			measure(b, steps, func(s engine.Step) []byte { return draw(r, render.Classic, s) })
		})
	}
}

// BenchmarkFirstMove is a picture from a new renderer, which has to draw every tile.
func BenchmarkFirstMove(b *testing.B) {
	measure(b, []engine.Step{winningMove(b)}, func(s engine.Step) []byte { return render.New().Move(render.Classic, s) })
}

func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		render.New()
	}
}

func BenchmarkReplay(b *testing.B) {
	r, start := render.New(), newGame(b, 5)
	moves, steps := cornerMoves(start, 1000)
	measure(b, steps, func(engine.Step) []byte {
		data, err := r.Replay(b.Context(), render.Classic, start, moves)
		if err != nil {
			b.Fatal(err)
		}
		return data
	})
}

func BenchmarkReview(b *testing.B) {
	r, strength, mistakes := render.New(), sampleStrength(), sampleMistakes(b)
	b.ReportAllocs()
	for b.Loop() {
		r.Review(render.Classic, strength, mistakes, render.Labels{X: "Move", Y: "Strength"})
	}
}

func BenchmarkEmoji(b *testing.B) {
	after := winningMove(b).After
	b.ReportAllocs()
	for b.Loop() {
		render.Emoji(after)
	}
}
