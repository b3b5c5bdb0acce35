package flipbook

import (
	"bytes"
	stdlzw "compress/lzw"
	"image/color"
	"image/gif"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLZWWritesWhatTheStandardLibraryDoes(t *testing.T) {
	z := new(lzw)
	rapid.Check(t, func(t *rapid.T) {
		colours, longestRun := rapid.IntRange(1, 256).Draw(t, "colours"), rapid.IntRange(1, 300).Draw(t, "longest run")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var pixels []byte
		for range 1 + random.IntN(6000) {
			pixels = append(pixels, bytes.Repeat([]byte{byte(random.IntN(colours))}, 1+random.IntN(longestRun))...)
		}

		var want bytes.Buffer
		w := stdlzw.NewWriter(&want, stdlzw.LSB, pixelBits)
		if _, err := w.Write(pixels); err != nil || w.Close() != nil {
			t.Fatal("compress/lzw failed")
		}
		if got := z.compress(nil, pixels); !bytes.Equal(got, want.Bytes()) {
			t.Fatalf("got %d bytes, which differ from compress/lzw's %d", len(got), want.Len())
		}
	})
}

func TestABookStoresOnlyChanges(t *testing.T) {
	b := New(32)
	for _, loop := range []bool{true, false} {
		clear(b.Frame.Pix)
		b.Start([]color.RGBA{{A: 0xff}, {R: 0xff, A: 0xff}}, loop)
		b.Show(2 * Tick)
		b.Frame.SetColorIndex(9, 20, 1)
		b.Show(3 * Tick)
		b.Show(4 * Tick)

		g, err := gif.DecodeAll(bytes.NewReader(b.Finish()))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(g.Delay, []int{2, 7}) || (g.LoopCount == 0) != loop {
			t.Fatalf("got delays %v and loop count %d, want [2 7] and looping %t", g.Delay, g.LoopCount, loop)
		}
		if change := g.Image[1]; len(change.Pix) != wordBytes || change.ColorIndexAt(9, 20) != 1 {
			t.Errorf("the second frame is %v at %v, want one word with the new pixel", change.Pix, change.Rect)
		}
	}
}
