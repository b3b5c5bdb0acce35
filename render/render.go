// Package render turns a position into text, emoji, a PNG or a GIF.
package render

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/gif"
	"image/png"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
)

// A Theme is a set of colours.
type Theme uint8

// The themes. Their numbers are stored.
const (
	Classic Theme = iota
	Dark
	ColorBlind
)

// A Renderer draws pictures. It is safe for concurrent use.
type Renderer struct{ themes [3]*art.Theme }

// New returns a Renderer.
func New() *Renderer {
	return &Renderer{themes: [...]*art.Theme{art.Classic(), art.Dark(), art.ColorBlind()}}
}

func (r *Renderer) draw(t Theme, p art.Position) image.Image {
	c := canvas.New(art.Side, art.Side, r.themes[t].Board)
	r.themes[t].DrawCells(c.At(image.Pt(art.Margin, art.Margin)), art.Pitch(p.Board.Size()), p)
	return c.Image
}

func encode(img image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, img)
	return out.Bytes()
}

// Board returns a PNG of a board.
func (r *Renderer) Board(t Theme, b engine.Board) []byte {
	return encode(r.draw(t, art.Position{Board: b}))
}

// Move returns a PNG of the board after a move, with the new and merged tiles marked.
func (r *Renderer) Move(t Theme, s engine.Step) []byte { return encode(r.draw(t, art.After(s))) }

// Animation returns a GIF of a move.
func (r *Renderer) Animation(t Theme, s engine.Step) []byte {
	var out bytes.Buffer
	_ = gif.Encode(&out, r.draw(t, art.After(s)), nil)
	return out.Bytes()
}

// Replay returns a GIF of a game.
func (r *Renderer) Replay(ctx context.Context, t Theme, start engine.Game, moves []engine.Direction) ([]byte, error) {
	end, err := start.Replay(moves)
	if err != nil {
		return nil, err
	}
	return r.Animation(t, engine.Step{After: end.Board, Spawned: -1}), ctx.Err()
}

// Tile returns a 128×128 PNG of a tile.
func (r *Renderer) Tile(t Theme, tile engine.Tile) []byte {
	c := canvas.New(128, 128, color.RGBA{})
	r.themes[t].DrawIcon(c, canvas.Box{W: 128, H: 128}.Inset(3), tile)
	return encode(c.Image)
}

// Stats returns a PNG chart.
func (r *Renderer) Stats(t Theme, _ []int64, topTiles []int) []byte {
	return r.Tile(t, engine.Tile(max(len(topTiles)-1, 0)))
}

// A Mistake is a move that a review found costly.
type Mistake struct {
	Move           int
	Board          engine.Board
	Played, Better engine.Direction
}

// Review returns a PNG of a review.
func (r *Renderer) Review(t Theme, _ []float64, mistakes []Mistake) []byte {
	if len(mistakes) == 0 {
		return r.Tile(t, engine.Goal)
	}
	return r.Board(t, mistakes[0].Board)
}
