// Package sprite draws each kind of cell once, and makes boards out of the results.
package sprite

import (
	"image"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
	"chat2048/render/internal/splice"
)

// keptSprites bounds the cells that are kept as pixels, which take 6 to 26 KB each.
const keptSprites = 96

// A Set holds one theme's cells. It draws each when first asked, and is safe for concurrent use.
type Set struct {
	Theme   *art.Theme
	Palette *art.Palette

	encoder *splice.Encoder
	// A patch takes about 2 KB, so there is room for every one. Goroutines that
	// race to fill a place make equal patches.
	patches [engine.MaxSize - engine.MinSize + 1][engine.MaxTile + 1][art.Marks]atomic.Pointer[splice.Patch]
	// Only animations need pixels.
	sprites *lru.Cache[kind, *image.Paletted]
}

type kind struct {
	size int
	tile engine.Tile
	mark art.Mark
}

// NewSet returns a Set that has drawn nothing yet.
func NewSet(theme *art.Theme) *Set {
	palette := theme.Palette()
	sprites, _ := lru.New[kind, *image.Paletted](keptSprites) // fails only for a size below 1
	return &Set{Theme: theme, Palette: palette, encoder: splice.NewEncoder(art.Side, palette.Colors), sprites: sprites}
}

// PNG returns a picture of a position.
func (s *Set) PNG(p art.Position) []byte {
	var patches [engine.MaxCells]*splice.Patch
	size, cells := p.Board.Size(), p.Board.Cells()
	for cell := range cells {
		patches[cell] = s.patch(kind{size, p.Board.At(cell), p.Marks[cell]})
	}
	return s.encoder.Encode(size, patches[:cells])
}

func (s *Set) patch(k kind) *splice.Patch {
	place := &s.patches[k.size-engine.MinSize][k.tile][k.mark]
	patch := place.Load()
	if patch == nil {
		patch = s.encoder.Compress(s.draw(k))
		place.Store(patch)
	}
	return patch
}

func (s *Set) sprite(k kind) *image.Paletted {
	sprite, ok := s.sprites.Get(k)
	if !ok {
		sprite = s.draw(k)
		s.sprites.Add(k, sprite)
	}
	return sprite
}

func (s *Set) draw(k kind) *image.Paletted {
	pitch := art.Pitch(k.size)
	c := canvas.New(pitch, pitch, s.Theme.Board)
	s.Theme.DrawCell(c, pitch, k.tile, k.mark)
	return s.Palette.Reduce(c.Image, k.tile)
}
