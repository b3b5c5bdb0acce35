// Package render turns a position into text, emoji, a PNG or a GIF.
//
// Boards hold digits and shapes but no words. A chart's few words come from the caller.
// Every board and step given to this package must have come from the engine: the
// zero [engine.Board] has no picture.
package render

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"sync"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
	"chat2048/render/internal/flipbook"
	"chat2048/render/internal/sprite"
)

// A Theme is a set of colours. An unknown one is drawn as [Classic].
type Theme uint8

// The themes. The bot stores their names, so the numbers may change.
const (
	Classic Theme = iota
	Dark
	ColorBlind
	themes
)

// A Renderer draws pictures, and keeps the tiles that it has drawn: at most 3 MB
// of them for PNGs, and 8 MB for GIFs. It is safe for concurrent use, and the
// caller owns the bytes that it returns.
type Renderer struct {
	sets  [themes]*sprite.Set
	books sync.Pool
}

// New returns a Renderer. It draws nothing until asked.
func New() *Renderer {
	return &Renderer{
		sets: [...]*sprite.Set{
			Classic:    sprite.NewSet(art.Classic()),
			Dark:       sprite.NewSet(art.Dark()),
			ColorBlind: sprite.NewSet(art.ColorBlind()),
		},
		books: sync.Pool{New: func() any { return flipbook.New(art.Side) }},
	}
}

func (r *Renderer) set(t Theme) *sprite.Set {
	if t >= themes {
		t = Classic
	}
	return r.sets[t]
}

// Board returns a square, opaque PNG of a board.
func (r *Renderer) Board(t Theme, b engine.Board) []byte {
	return r.set(t).PNG(art.Position{Board: b})
}

// Move returns a PNG of the board after a move. The new tile is smaller, inside
// a dotted ring, and each merged tile has a solid ring and a spark.
func (r *Renderer) Move(t Theme, s engine.Step) []byte {
	return r.set(t).PNG(art.After(s))
}

// Tile returns a 128×128 PNG of one tile on a clear ground, for use as an emoji.
// Tile 0 is the empty cell.
func (r *Renderer) Tile(t Theme, tile engine.Tile) []byte {
	const side, gap = 128, 3
	c := canvas.New(side, side, color.RGBA{})
	r.set(t).Theme.DrawTile(c, canvas.Box{W: side, H: side}.Inset(gap), tile, art.Tiny)
	return encodePNG(c.Image)
}

// encodePNG is for the pictures that are drawn too seldom to be worth caching.
func encodePNG(img image.Image) []byte {
	var out bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	_ = encoder.Encode(&out, img) // only an empty image or a failing writer is an error
	return out.Bytes()
}
