// Package art is what a board looks like: its colours, its layout and its tiles.
package art

import (
	"image/color"

	"chat2048/engine"
	"chat2048/render/internal/canvas"
)

// faceCount gives every tile of a 4×4 board, up to 131072, colours of its own.
const faceCount = 17

// A Theme is a set of colours.
type Theme struct {
	// Board shows between the cells, and Empty in a cell with no tile.
	Board, Empty color.RGBA
	// Mark stands out on Board and Panel, for marks and labels. Muted is for lesser labels.
	Mark, Muted color.RGBA
	// Panel is the ground of a chart, Series its bars and lines, and Best its highest bar.
	Panel, Series, Best color.RGBA
	// Good and Bad are the colours of a review's better and played moves.
	Good, Bad color.RGBA

	faces [faceCount]Face
}

// A Face is the colours of one tile.
type Face struct{ Fill, Ink color.RGBA }

// Lip returns the colour of the tile's shaded lower edge.
func (f Face) Lip() color.RGBA { return canvas.Mix(f.Fill, rgb(0x24101c), 1, 5) }

// Face returns the colours of a tile, which must not be 0. Beyond 131072, those
// of the tiles from 4096 come round again.
func (th *Theme) Face(t engine.Tile) Face { return th.faces[faceIndex(t)] }

func faceIndex(t engine.Tile) int {
	const goal = int(engine.Goal)
	if i := int(t) - 1; i < goal {
		return i
	}
	return goal + (int(t)-1-goal)%(faceCount-goal)
}

// Classic returns the warm colours that people know the game by.
func Classic() *Theme {
	const brown, white = 0x54452f, 0xffffff
	return &Theme{
		Board: rgb(0x7f7062), Empty: rgb(0x988979), Mark: rgb(white), Muted: rgb(0xe6dbcd),
		Panel: rgb(0x52473e), Series: rgb(0xf9a05c), Best: rgb(0xffdd4d), Good: rgb(0x1fa35a), Bad: rgb(0xff6f5e),
		faces: [...]Face{
			face(0xf7f0e6, brown), face(0xf1dfba, brown), face(0xf9b872, brown), face(0xea6f2c, white),
			face(0xec5b4b, white), face(0xd42f2f, white), face(0xfae57f, brown), face(0xfacb35, brown),
			face(0xf0a511, brown), face(0xbf7d04, white), face(0x2f2822, 0xffd60a), face(0x1f9e6b, white),
			face(0x1592b0, white), face(0x3568d4, white), face(0x7a4bd0, white), face(0xc2358c, white),
			face(0x1b2559, 0x9be7ff),
		},
	}
}

// Dark returns colours that brighten as the tiles grow, on a board that suits a dark chat.
func Dark() *Theme {
	const night, white = 0x10121a, 0xffffff
	return &Theme{
		Board: rgb(0x14161f), Empty: rgb(0x242939), Mark: rgb(white), Muted: rgb(0x9aa3bd),
		Panel: rgb(0x1e2230), Series: rgb(0x5b8ff5), Best: rgb(0xffd43b), Good: rgb(0x1fa35a), Bad: rgb(0xf0483e),
		faces: [...]Face{
			face(0x3d455e, 0xe6eaf7), face(0x4a5a94, white), face(0x3574e0, white), face(0x7357e8, white),
			face(0xad45d6, white), face(0xe03e8c, white), face(0xf0524a, white), face(0xff9440, night),
			face(0xa5dd4e, night), face(0x3ddc97, night), face(0xffd43b, night), face(0x3fd5ea, night),
			face(0x9dbcff, night), face(0xd0b0ff, night), face(0xffa9d2, night), face(0xffd0a8, night),
			face(0xf6f8ff, night),
		},
	}
}

// ColorBlind returns colours that differ in lightness and from blue to yellow,
// which the common kinds of colour blindness leave apart.
func ColorBlind() *Theme {
	const black, white = 0x101418, 0xffffff
	return &Theme{
		Board: rgb(0xdfe3e8), Empty: rgb(0xc6ccd4), Mark: rgb(black), Muted: rgb(0x4a535e),
		Panel: rgb(0xf1f3f6), Series: rgb(0x2b8ad0), Best: rgb(0x122b5c), Good: rgb(0x0067b0), Bad: rgb(0xb84a00),
		faces: [...]Face{
			face(white, black), face(0x9fd4f5, black), face(0x3f9fe0, black), face(0x005fa3, white),
			face(0x122b5c, white), face(0xf7ea6a, black), face(0xe69f00, black), face(0xad4500, white),
			face(0x52260a, white), face(0xdb9cc0, black), face(black, 0xf7ea6a), face(0x00755a, white),
			face(0x8fe3c8, black), face(0x5b34b0, white), face(0xffc49b, black), face(0x861650, white),
			face(0xb3a6ff, black),
		},
	}
}

func face(fill, ink uint32) Face { return Face{Fill: rgb(fill), Ink: rgb(ink)} }

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}
