package render_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"chat2048/engine"
	"chat2048/render"
)

var update = flag.Bool("update", false, "rewrite the golden files and the pictures in docs/images")

func TestGoldenBoards(t *testing.T) {
	r := render.New()
	for _, l := range looks() {
		var boards []*image.RGBA
		for size := engine.MinSize; size <= engine.MaxSize; size++ {
			// One tile of each kind, up to 131072 on 4×4 and to the largest on 6×6.
			first := map[int]engine.Tile{4: 2, 6: 2}[size]
			step := engine.Step{After: newGame(t, size).Board, Spawned: 2 - int(first)}
			for cell := range step.After.Cells() {
				step.After = step.After.With(cell, first+engine.Tile(cell))
			}
			step.Slide.Merged = 1<<4 | 1<<5 | 1<<(size*size-1)
			boards = append(boards, decodePNG(t, r.Move(l.theme, step)))
		}
		golden(t, fmt.Sprintf("testdata/boards-%s.png", l.name), contactSheet(2, boards))
	}
}

func TestGoldenAnimation(t *testing.T) {
	var frames []*image.RGBA
	for _, screen := range decodeGIF(t, render.New().Animation(render.Classic, winningMove(t))).screens {
		frames = append(frames, toRGBA(screen))
	}
	golden(t, "testdata/animation.png", contactSheet(4, frames))
}

func TestGoldenTiles(t *testing.T) {
	r := render.New()
	var tiles []*image.RGBA
	for _, l := range looks() {
		for _, tile := range []engine.Tile{0, 1, 5, 8, 11, 14, 17, engine.MaxTile} {
			tiles = append(tiles, decodePNG(t, r.Tile(l.theme, tile)))
		}
	}
	golden(t, "testdata/tiles.png", contactSheet(8, tiles))
}

func TestGoldenCharts(t *testing.T) {
	r := render.New()
	scores := []int64{1200, 3400, 2900, 5600, 7100, 3000, 12044, 6800, 15900, 14000, 7200, 20480, 27312, 16000, 900, 23000}
	labels := []render.Labels{
		{Title: "Recent scores", X: "Games, oldest first", Y: "Score"},
		{Title: "Последние результаты", X: "Игры по порядку", Y: "Счёт"},
		{Title: "近期得分", X: "对局（从早到晚）", Y: "得分"},
	}
	for i, l := range looks() {
		stats := r.Stats(l.theme, 4, scores, labels[i])
		review := r.Review(l.theme, sampleStrength(), sampleMistakes(t)[i:], render.Labels{X: "Move", Y: "Strength"})
		golden(t, fmt.Sprintf("testdata/charts-%s.png", l.name), contactSheet(2, []*image.RGBA{decodePNG(t, stats), decodePNG(t, review)}))
	}
}

func TestDocsShowTheThemes(t *testing.T) {
	r := render.New()
	var boards []*image.RGBA
	for _, l := range looks() {
		boards = append(boards, decodePNG(t, r.Move(l.theme, winningMove(t))))
	}
	golden(t, "../docs/images/board-themes.png", contactSheet(3, boards))
}

func TestDocsShowAReplay(t *testing.T) {
	start := engine.Game{Seed: engine.Seed{1}, Board: board(t,
		0, 2, 4, 0,
		8, 0, 0, 0,
		8, 16, 32, 64,
		1024, 512, 256, 128,
	)}
	moves := []engine.Direction{
		engine.Down, engine.Right, engine.Right, engine.Right, engine.Down, engine.Left, engine.Left, engine.Left,
	}
	data, err := render.New().Replay(t.Context(), render.Classic, start, moves)
	if err != nil {
		t.Fatal(err)
	}
	const path = "../docs/images/board.gif"
	got, want := decodeGIF(t, data), decodeGIF(t, stored(t, path, func() []byte { return data }))
	if got.duration() != want.duration() || len(got.Image) != len(want.Image) {
		t.Fatalf("%s has other frames; run go test -update", path)
	}
	wantAlike(t, path, toRGBA(got.Image[0]), toRGBA(want.Image[0]))
}

// contactSheet lays pictures out in rows, on a clear ground.
func contactSheet(columns int, pictures []*image.RGBA) *image.RGBA {
	const gap = 16
	var cell image.Rectangle
	for _, p := range pictures {
		cell = cell.Union(p.Rect)
	}
	width, height, rows := cell.Dx()+gap, cell.Dy()+gap, (len(pictures)+columns-1)/columns
	sheet := image.NewRGBA(image.Rect(0, 0, columns*width-gap, rows*height-gap))
	for i, p := range pictures {
		draw.Draw(sheet, p.Rect.Add(image.Pt(i%columns*width, i/columns*height)), p, image.Point{}, draw.Src)
	}
	return sheet
}

func golden(t *testing.T, path string, got *image.RGBA) {
	t.Helper()
	wantAlike(t, path, got, decodePNG(t, stored(t, path, func() []byte {
		var out bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, got); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	})))
}

// stored returns a file's contents, having replaced them if -update was given.
func stored(t *testing.T, path string, fresh func() []byte) []byte {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, fresh(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// wantAlike lets a few pixels differ, since processors round the edges of shapes differently.
func wantAlike(t *testing.T, path string, got, want *image.RGBA) {
	t.Helper()
	if got.Rect != want.Rect {
		t.Fatalf("%s covers %v and the drawing %v; run go test -update and look at it", path, want.Rect, got.Rect)
	}
	if bytes.Equal(got.Pix, want.Pix) {
		return
	}
	const rounding, strayPixels = 2, 40
	differ := 0
	for i := 0; i < len(got.Pix); i += 4 {
		for channel := i; channel < i+4; channel++ {
			if max(got.Pix[channel], want.Pix[channel])-min(got.Pix[channel], want.Pix[channel]) > rounding {
				differ++
				break
			}
		}
	}
	if differ > strayPixels {
		t.Errorf("%s differs in %d pixels; run go test -update and look at it", path, differ)
	}
}
