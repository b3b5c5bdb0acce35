package render

import (
	"image/color"

	"chat2048/engine"
)

// BoardColor returns the colour between a theme's cells, for those who draw a board by themselves.
func (r *Renderer) BoardColor(t Theme) color.RGBA { return r.set(t).Theme.Board }

// TileColors returns the colours of a tile's face, its number and its shaded lower edge.
// The empty cell has one colour for all three.
func (r *Renderer) TileColors(t Theme, tile engine.Tile) (fill, ink, edge color.RGBA) {
	theme := r.set(t).Theme
	if tile == 0 {
		return theme.Empty, theme.Empty, theme.Empty
	}
	face := theme.Face(tile)
	return face.Fill, face.Ink, face.Lip()
}
