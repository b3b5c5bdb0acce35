package splice

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestTheCodeHasNoGaps(t *testing.T) {
	sum := 0
	for symbol := range symbols {
		sum += 1 << (maxCodeLen - codeLen(symbol))
	}
	if sum != 1<<maxCodeLen {
		t.Errorf("the codes fill %d of %d", sum, 1<<maxCodeLen)
	}
}

func TestAnyPatchesDecodeToTheirPixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns, margin := rapid.IntRange(1, 3).Draw(t, "columns"), rapid.IntRange(0, 116).Draw(t, "margin")
		pitch, longestRun := rapid.IntRange(1, 256).Draw(t, "pitch"), rapid.IntRange(1, 2000).Draw(t, "longest run")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		side := columns*pitch + 2*margin
		e, want := NewEncoder(side, make([]color.RGBA, 256)), image.NewPaletted(image.Rect(0, 0, side, side), nil)

		patches := make([]*Patch, columns*columns)
		for i := range patches {
			corner := image.Pt(margin+i%columns*pitch, margin+i/columns*pitch)
			square := want.SubImage(image.Rect(0, 0, pitch, pitch).Add(corner)).(*image.Paletted)
			var index uint8
			for p := range pitch * (pitch - 1) {
				if random.IntN(longestRun) == 0 {
					index = uint8(random.IntN(256))
				}
				square.Pix[p/pitch*square.Stride+p%pitch] = index
			}
			patches[i] = e.Compress(square)
		}

		got, err := png.Decode(bytes.NewReader(e.Encode(columns, patches)))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got.(*image.Paletted).Pix, want.Pix) {
			t.Fatal("the pixels differ")
		}
	})
}
