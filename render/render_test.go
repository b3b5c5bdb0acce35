package render_test

import (
	"bytes"
	"image"
	"image/color"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"chat2048/engine"
	"chat2048/render"
	"chat2048/render/internal/art"
)

// inPalette gives each pixel of a drawing the standard library's choice of the nearest colour.
func inPalette(drawing *image.RGBA, th *art.Theme) *image.RGBA {
	var palette color.Palette
	for _, c := range th.Palette().Colors {
		palette = append(palette, c)
	}
	nearest := map[color.RGBA]color.RGBA{}
	var from, to color.RGBA
	for y := range drawing.Rect.Dy() {
		for x := range drawing.Rect.Dx() {
			if c := drawing.RGBAAt(x, y); c != from {
				if _, ok := nearest[c]; !ok {
					nearest[c] = palette.Convert(c).(color.RGBA)
				}
				from, to = c, nearest[c]
			}
			drawing.SetRGBA(x, y, to)
		}
	}
	return drawing
}

func TestPicturesMatchAPlainDrawing(t *testing.T) {
	r := render.New()
	rapid.Check(t, func(t *rapid.T) {
		l, step := rapid.SampledFrom(looks()).Draw(t, "look"), anyStep(t)
		plain := func(p art.Position) *image.RGBA { return inPalette(plainDrawing(l.colors, p), l.colors) }
		if rapid.Bool().Draw(t, "marked") {
			wantSamePixels(t, decodePNG(t, r.Move(l.theme, step)), plain(art.After(step)))
		} else {
			wantSamePixels(t, decodePNG(t, r.Board(l.theme, step.After)), plain(art.Position{Board: step.After}))
		}
	})
}

func TestMoveMarksOnlyTheNewAndMergedTiles(t *testing.T) {
	r, step := render.New(), winningMove(t)
	marked, bare := decodePNG(t, r.Move(render.Classic, step)), decodePNG(t, r.Board(render.Classic, step.After))
	for cell := range step.After.Cells() {
		want := cell == step.Spawned || cell == 5 || cell == 12
		if got := !bytes.Equal(cellPixels(marked, 4, cell), cellPixels(bare, 4, cell)); got != want {
			t.Errorf("cell %d is marked: %t, want %t", cell, got, want)
		}
	}
}

func cellPixels(img *image.RGBA, size, cell int) []byte {
	corner, pitch := art.Corner(size, cell), art.Pitch(size)
	var pixels []byte
	for y := range pitch {
		pixels = append(pixels, img.Pix[img.PixOffset(corner.X, corner.Y+y):][:4*pitch]...)
	}
	return pixels
}

func TestA4x4PictureIsAtMost12KB(t *testing.T) {
	r := render.New()
	_, steps := cornerMoves(newGame(t, 4), 1000)
	steps = append(steps, winningMove(t), play(t, board(t,
		2, 4, 4, 2,
		16, 32, 64, 4,
		128, 256, 512, 16,
		8192, 4096, 2048, 1024,
	), engine.Left))
	for _, l := range looks() {
		for _, step := range steps {
			if size := len(r.Move(l.theme, step)); size > 12_000 {
				t.Fatalf("%d bytes in the %s theme for\n%s", size, l.name, render.Text(step.After))
			}
		}
	}
}

func TestAnUnknownThemeIsClassic(t *testing.T) {
	r, b := render.New(), newGame(t, 4).Board
	if !bytes.Equal(r.Board(200, b), r.Board(render.Classic, b)) {
		t.Error("the pictures differ")
	}
}

func TestEveryTileHasItsOwnEmoji(t *testing.T) {
	r, seen := render.New(), map[string]engine.Tile{}
	for tile := range engine.MaxTile + 1 {
		data := r.Tile(render.Classic, tile)
		img := decodePNG(t, data)
		if img.Rect != image.Rect(0, 0, 128, 128) || img.RGBAAt(0, 0).A != 0 || img.RGBAAt(64, 64).A != 0xff {
			t.Errorf("tile %d: want 128×128, clear in the corner and opaque in the middle", tile)
		}
		if other, ok := seen[string(data)]; ok {
			t.Errorf("tiles %d and %d look the same", other, tile)
		}
		seen[string(data)] = tile
	}
}

func TestConcurrentCallersGetWhatALoneOneDoes(t *testing.T) {
	_, steps := cornerMoves(newGame(t, 4), 12)
	pictures := func(r *render.Renderer) (all [][]byte) {
		for _, step := range steps {
			all = append(all, r.Move(render.Dark, step), r.Animation(render.Dark, step))
		}
		return all
	}
	want, shared := pictures(render.New()), render.New()
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for i, got := range pictures(shared) {
				if !bytes.Equal(got, want[i]) {
					t.Errorf("picture %d differs", i)
				}
			}
		})
	}
	callers.Wait()
}
