package art_test

import (
	"image/color"
	"math"
	"testing"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
)

func themes() map[string]*art.Theme {
	return map[string]*art.Theme{"classic": art.Classic(), "dark": art.Dark(), "colorblind": art.ColorBlind()}
}

// contrast is the ratio that WCAG 2 defines, from 1 to 21.
func contrast(a, b color.RGBA) float64 {
	linear := func(channel uint8) float64 {
		v := float64(channel) / 255
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	luminance := func(c color.RGBA) float64 { return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) }
	return (max(luminance(a), luminance(b)) + 0.05) / (min(luminance(a), luminance(b)) + 0.05)
}

func TestContrast(t *testing.T) {
	for name, th := range themes() {
		least := 3.0
		if name == "colorblind" {
			least = 4.5
		}
		for tile := engine.Tile(1); tile <= engine.MaxTile; tile++ {
			if f := th.Face(tile); contrast(f.Ink, f.Fill) < least {
				t.Errorf("%s: the number on %d has %.2f:1, want %.1f:1", name, tile.Value(), contrast(f.Ink, f.Fill), least)
			}
		}
		for what, ratio := range map[string]float64{
			"a mark":        contrast(th.Mark, th.Board),
			"a label":       contrast(th.Muted, th.Panel),
			"a bar":         contrast(th.Series, th.Panel),
			"the best bar":  contrast(th.Best, th.Panel),
			"a played move": contrast(th.Bad, th.Panel),
		} {
			if ratio < 3 {
				t.Errorf("%s: %s has %.2f:1, want 3:1", name, what, ratio)
			}
		}
	}
}

// Up to 2048, a tile and the next are told apart by lightness alone, which every kind of colour blindness leaves.
func TestColorBlindNeighboursDifferInLightness(t *testing.T) {
	th := art.ColorBlind()
	for tile := engine.Tile(1); tile < engine.Goal; tile++ {
		if ratio := contrast(th.Face(tile).Fill, th.Face(tile+1).Fill); ratio < 1.5 {
			t.Errorf("%d and %d have %.2f:1", tile.Value(), 2*tile.Value(), ratio)
		}
	}
}

func TestPaletteLeavesRoomForTransparency(t *testing.T) {
	for name, th := range themes() {
		if colors := th.Palette().Colors; len(colors) > 255 || colors[0] != th.Board {
			t.Errorf("%s has %d colours, starting with %v", name, len(colors), colors[0])
		}
	}
}

// Cells are compressed apart, which needs their edges to be bare.
func TestCellsKeepInsideTheirEdges(t *testing.T) {
	th := art.Classic()
	for size := engine.MinSize; size <= engine.MaxSize; size++ {
		for mark := range art.Marks {
			pitch := art.Pitch(size)
			c := canvas.New(pitch, pitch, th.Board)
			th.DrawCell(c, pitch, engine.Goal, mark)
			for i := range pitch {
				for _, p := range [][2]int{{i, 0}, {i, pitch - 1}, {0, i}, {pitch - 1, i}} {
					if c.Image.RGBAAt(p[0], p[1]) != th.Board {
						t.Fatalf("size %d, mark %d: pixel %v is drawn on", size, mark, p)
					}
				}
			}
		}
	}
}
