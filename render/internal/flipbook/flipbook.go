// Package flipbook writes an animated GIF a frame at a time. Unlike image/gif
// it keeps no frame but the last, and stores only what changed since that one.
package flipbook

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
	"time"
)

const (
	// Tick is the unit of a GIF's delays.
	Tick = 10 * time.Millisecond
	// transparent is the one colour that a frame may not use.
	transparent = 255
	pieceBytes  = 128 << 10
	// Pixels are compared a word at a time.
	wordBytes = 8
	everyByte = 0x0101010101010101
)

// A Book is a GIF being written. It can be used for one GIF after another.
type Book struct {
	// Frame is the picture that the next [Book.Show] adds, as indexes into the palette.
	Frame *image.Paletted

	shown      []byte // what a viewer sees after the frames so far
	changes    []byte
	compressed []byte
	sealed     [][]byte // the start of a long GIF, in pieces that are not copied again as it grows
	out        []byte   // the rest
	delayAt    int      // where in out the last frame's delay is
	lzw        lzw
}

// New returns a Book for square pictures, whose side must be a multiple of 8.
func New(side int) *Book {
	return &Book{
		Frame:   image.NewPaletted(image.Rect(0, 0, side, side), nil),
		shown:   make([]byte, side*side),
		changes: make([]byte, side*side),
	}
}

// Start begins a GIF of up to 255 colours, which plays once or for ever.
func (b *Book) Start(palette []color.RGBA, loop bool) {
	const globalPaletteOf256 = 0xf7
	b.sealed = nil
	b.out = appendUint16s(append(b.out[:0], "GIF89a"...), b.Frame.Rect.Dx(), b.Frame.Rect.Dy())
	b.out = append(b.out, globalPaletteOf256, 0, 0)
	for _, c := range palette {
		b.out = append(b.out, c.R, c.G, c.B)
	}
	b.out = append(b.out, make([]byte, 3*(256-len(palette)))...)
	if loop {
		b.out = append(b.out, "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"...)
	}
	fillTransparent(b.shown)
}

// Show adds Frame, to be seen for a time. Browsers stretch less than two ticks to ten.
func (b *Book) Show(d time.Duration) {
	box := b.changedBox()
	if box.Empty() {
		b.Hold(d)
		return
	}
	if len(b.out) > pieceBytes {
		b.sealed, b.out = append(b.sealed, slices.Clone(b.out)), b.out[:0]
	}
	const keepFrameAndUseTransparency = 1<<2 | 1
	b.out = append(b.out, 0x21, 0xf9, 4, keepFrameAndUseTransparency)
	b.delayAt = len(b.out)
	b.out = append(appendUint16s(b.out, int(d/Tick)), transparent, 0)

	b.out = appendUint16s(append(b.out, 0x2c), box.Min.X, box.Min.Y, box.Dx(), box.Dy())
	b.out = append(b.out, 0, pixelBits)
	b.compressed = b.lzw.compress(b.compressed[:0], b.takeChanges(box))
	for block := range slices.Chunk(b.compressed, 255) {
		b.out = append(append(b.out, byte(len(block))), block...)
	}
	b.out = append(b.out, 0)
}

// Hold leaves the last frame up for longer.
func (b *Book) Hold(d time.Duration) {
	delay := b.out[b.delayAt:]
	binary.LittleEndian.PutUint16(delay, binary.LittleEndian.Uint16(delay)+uint16(d/Tick))
}

// Len returns the size of the GIF so far.
func (b *Book) Len() int {
	n := len(b.out)
	for _, piece := range b.sealed {
		n += len(piece)
	}
	return n
}

// Finish returns the GIF.
func (b *Book) Finish() []byte {
	const trailer = 0x3b
	gif := bytes.Join(append(b.sealed, append(b.out, trailer)), nil)
	b.sealed = nil
	return gif
}

// changedBox returns the box, in whole words, outside which Frame is as shown.
func (b *Book) changedBox() image.Rectangle {
	var box image.Rectangle
	side := b.Frame.Stride
	for y := range side {
		now, was := b.Frame.Pix[y*side:][:side], b.shown[y*side:][:side]
		if bytes.Equal(now, was) {
			continue
		}
		left, right := 0, side
		for word(now[left:]) == word(was[left:]) {
			left += wordBytes
		}
		for word(now[right-wordBytes:]) == word(was[right-wordBytes:]) {
			right -= wordBytes
		}
		box = box.Union(image.Rect(left, y, right, y+1))
	}
	return box
}

// takeChanges returns a box of Frame, transparent where it is as shown, and counts it as shown.
func (b *Book) takeChanges(box image.Rectangle) []byte {
	width := box.Dx()
	for y := range box.Dy() {
		start := b.Frame.PixOffset(box.Min.X, box.Min.Y+y)
		now, was, changes := b.Frame.Pix[start:][:width], b.shown[start:][:width], b.changes[y*width:][:width]
		for x := 0; x < width; x += wordBytes {
			pixels := word(now[x:])
			if pixels == word(was[x:]) {
				pixels = transparent * everyByte
			}
			binary.LittleEndian.PutUint64(changes[x:], pixels)
		}
		copy(was, now)
	}
	return b.changes[:width*box.Dy()]
}

func word(pixels []byte) uint64 { return binary.LittleEndian.Uint64(pixels) }

func fillTransparent(pixels []byte) {
	pixels[0] = transparent
	for n := 1; n < len(pixels); n *= 2 {
		copy(pixels[n:], pixels[:n])
	}
}

func appendUint16s(out []byte, values ...int) []byte {
	for _, v := range values {
		out = binary.LittleEndian.AppendUint16(out, uint16(v))
	}
	return out
}
