package flipbook

import (
	"bytes"
	stdlzw "compress/lzw"
	"testing"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/sprite"
)

// BenchmarkLZW compresses one frame of a board, with this package's encoder and with the standard one.
func BenchmarkLZW(b *testing.B) {
	board, err := engine.BoardOf(0, 2, 0, 4, 4, 8, 8, 2, 128, 64, 32, 16, 2048, 1024, 512, 256)
	if err != nil {
		b.Fatal(err)
	}
	frame := New(art.Side).Frame
	sprite.NewSet(art.Classic()).Still(frame, art.Position{Board: board})

	b.Run("own", func(b *testing.B) {
		var z lzw
		var out []byte
		for b.Loop() {
			out = z.compress(out[:0], frame.Pix)
		}
		b.ReportMetric(float64(len(out)), "B/frame")
	})
	b.Run("standard", func(b *testing.B) {
		var w stdlzw.Writer
		var out bytes.Buffer
		for b.Loop() {
			out.Reset()
			w.Reset(&out, stdlzw.LSB, pixelBits)
			if _, err := w.Write(frame.Pix); err != nil || w.Close() != nil {
				b.Fatal("compress/lzw failed")
			}
		}
		b.ReportMetric(float64(out.Len()), "B/frame")
	})
}
