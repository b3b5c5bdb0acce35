package render_test

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"testing"
	"time"

	"pgregory.net/rapid"

	"chat2048/engine"
	"chat2048/render"
	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
)

// A failer is a test, a benchmark or one case of a property.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A look is a theme as callers name it, with the colours behind it.
type look struct {
	name   string
	theme  render.Theme
	colors *art.Theme
}

func looks() []look {
	return []look{
		{"classic", render.Classic, art.Classic()},
		{"dark", render.Dark, art.Dark()},
		{"colorblind", render.ColorBlind, art.ColorBlind()},
	}
}

func board(tb testing.TB, values ...int64) engine.Board {
	tb.Helper()
	b, err := engine.BoardOf(values...)
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

func play(tb testing.TB, b engine.Board, d engine.Direction) engine.Step {
	tb.Helper()
	_, step, moved := engine.Game{Board: b}.Play(d)
	if !moved {
		tb.Fatalf("%s is blocked on\n%s", d, render.Text(b))
	}
	return step
}

// winningMove makes the 2048 on a crowded board.
func winningMove(tb testing.TB) engine.Step {
	tb.Helper()
	return play(tb, board(tb,
		0, 2, 0, 4,
		4, 8, 8, 2,
		128, 64, 32, 16,
		1024, 1024, 512, 256,
	), engine.Left)
}

func newGame(t failer, size int) engine.Game {
	t.Helper()
	g, err := engine.New(size, engine.Classic, engine.Seed{3})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return g
}

// cornerMoves plays toward the bottom left until the game ends or has so many moves.
func cornerMoves(g engine.Game, limit int) ([]engine.Direction, []engine.Step) {
	return patternMoves(g, limit, engine.Left, engine.Down)
}

// patternMoves repeats a pattern, with any other move in place of a blocked one.
func patternMoves(g engine.Game, limit int, pattern ...engine.Direction) (moves []engine.Direction, steps []engine.Step) {
	for len(moves) < limit && !g.Over() {
		for _, d := range []engine.Direction{pattern[len(moves)%len(pattern)], engine.Left, engine.Down, engine.Right, engine.Up} {
			if next, step, moved := g.Play(d); moved {
				g, moves, steps = next, append(moves, d), append(steps, step)
				break
			}
		}
	}
	return moves, steps
}

// anyStep draws a move on a board of any size, with gaps, pairs and tiles up to the largest.
func anyStep(t *rapid.T) engine.Step {
	g := newGame(t, rapid.IntRange(engine.MinSize, engine.MaxSize).Draw(t, "size"))
	tile := rapid.OneOf(rapid.IntRange(0, 2), rapid.IntRange(0, int(engine.MaxTile)-1))
	for cell := range g.Board.Cells() {
		g.Board = g.Board.With(cell, engine.Tile(tile.Draw(t, "tile")))
	}
	// A tile in the middle with a gap on every side can always move.
	middle, d := g.Board.Size()+1, engine.Direction(rapid.IntRange(0, int(engine.Directions)-1).Draw(t, "direction"))
	g.Board = g.Board.With(middle, max(g.Board.At(middle), 1)).With(middle+d.Stride(g.Board.Size()), 0)
	_, step, _ := g.Play(d)
	return step
}

// plainDrawing draws every cell afresh on one true-colour canvas.
func plainDrawing(th *art.Theme, p art.Position) *image.RGBA {
	c, size := canvas.New(art.Side, art.Side, th.Board), p.Board.Size()
	for cell := range p.Board.Cells() {
		th.DrawCell(c.At(art.Corner(size, cell)), art.Pitch(size), p.Board.At(cell), p.Marks[cell])
	}
	return c.Image
}

func toRGBA(img image.Image) *image.RGBA {
	rgba := image.NewRGBA(img.Bounds())
	draw.Draw(rgba, rgba.Rect, img, rgba.Rect.Min, draw.Src)
	return rgba
}

func decodePNG(t failer, data []byte) *image.RGBA {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatalf("decoding a PNG: %v", err)
	}
	return toRGBA(img)
}

// A movie is a decoded GIF.
type movie struct{ *gif.GIF }

func decodeGIF(t failer, data []byte) movie {
	t.Helper()
	g, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatalf("decoding a GIF: %v", err)
	}
	for i, delay := range g.Delay {
		if delay < 2 {
			t.Fatalf("frame %d lasts %d ticks, which browsers stretch to 10", i, delay)
		}
	}
	return movie{g}
}

// screens yields what a viewer sees at each frame, in an image that it reuses.
func (m movie) screens(yield func(int, *image.RGBA) bool) {
	screen := image.NewRGBA(image.Rect(0, 0, m.Config.Width, m.Config.Height))
	for i, frame := range m.Image {
		paste(screen, frame)
		if !yield(i, screen) {
			return
		}
	}
}

// paste draws a frame over a screen, many times faster than image/draw does.
func paste(screen *image.RGBA, frame *image.Paletted) {
	var colors [256][4]byte
	for i, c := range frame.Palette {
		r, g, b, a := c.RGBA()
		colors[i] = [4]byte{byte(r), byte(g), byte(b), byte(a)}
	}
	for y := range frame.Rect.Dy() {
		to := screen.Pix[screen.PixOffset(frame.Rect.Min.X, frame.Rect.Min.Y+y):]
		for x, index := range frame.Pix[y*frame.Stride:][:frame.Rect.Dx()] {
			if c := colors[index]; c[3] != 0 {
				*(*[4]byte)(to[4*x:]) = c
			}
		}
	}
}

func (m movie) duration() (total time.Duration) {
	for _, delay := range m.Delay {
		total += time.Duration(delay) * 10 * time.Millisecond
	}
	return total
}

// wantBookends checks that a movie opens and closes on one picture.
func (m movie) wantBookends(t failer, want *image.RGBA) {
	t.Helper()
	for i, screen := range m.screens {
		if i == 0 || i == len(m.Image)-1 {
			wantSamePixels(t, screen, want)
		}
	}
}

func wantSamePixels(t failer, got, want *image.RGBA) {
	t.Helper()
	if got.Rect != want.Rect {
		t.Fatalf("the picture covers %v, want %v", got.Rect, want.Rect)
	}
	if bytes.Equal(got.Pix, want.Pix) {
		return
	}
	for i := range got.Pix {
		if got.Pix[i] != want.Pix[i] {
			x, y := i%got.Stride/4, i/got.Stride
			t.Fatalf("pixel %d,%d is %v, want %v", x, y, got.RGBAAt(x, y), want.RGBAAt(x, y))
		}
	}
}
