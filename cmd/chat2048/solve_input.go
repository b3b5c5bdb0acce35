package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"chat2048/engine"
)

// A boardReader puts boards together from lines of text. A board is one line, or a row
// on each line, or a list in brackets with a tile on each line.
type boardReader struct {
	tiles []int64
	// width is the number of tiles on the first line of the board that is being read.
	width int
	// brackets counts the square brackets that are still open.
	brackets int
}

// add takes the next line, and reports whether it completes a board.
func (r *boardReader) add(line string) (b engine.Board, complete bool, err error) {
	row, err := tilesOf(line)
	if err != nil {
		return b, false, err
	}
	r.brackets = max(r.brackets+strings.Count(line, "[")-strings.Count(line, "]"), 0)
	if len(r.tiles) == 0 {
		r.width = len(row)
	} else if len(row) > 0 && len(row) != r.width {
		return b, false, fmt.Errorf("this row has %d cells, and the one above has %d", len(row), r.width)
	}
	r.tiles = append(r.tiles, row...)
	inGrid := r.width >= engine.MinSize && r.width <= engine.MaxSize && len(r.tiles) < r.width*r.width
	inList := r.width == 1 && r.brackets > 0 && len(r.tiles) <= engine.MaxCells
	if len(r.tiles) == 0 || inGrid || inList {
		return b, false, nil
	}
	b, err = engine.BoardOf(r.tiles...)
	r.tiles = r.tiles[:0]
	return b, err == nil, err
}

// end returns an error if the input stopped partway through a board.
func (r *boardReader) end() error {
	if len(r.tiles) == 0 {
		return nil
	}
	if _, err := engine.BoardOf(r.tiles...); err != nil && r.width > 1 && len(r.tiles) == r.width {
		return err
	}
	return errors.New("the input ends in the middle of a board")
}

// tilesOf returns the numbers on a line. A table's horizontal rule and a code block's fence have none.
func tilesOf(line string) (tiles []int64, err error) {
	if strings.HasPrefix(line, "```") && !strings.ContainsAny(line, "0123456789.") ||
		strings.Contains(line, "--") && strings.Trim(line, "-+|: \t") == "" {
		return nil, nil
	}
	const emptySquare = "▫" // of the emoji style
	for field := range strings.FieldsFuncSeq(strings.ReplaceAll(line, emptySquare, " . "), separatesTiles) {
		tile, err := tileOf(field)
		if err != nil {
			return nil, err
		}
		tiles = append(tiles, tile)
	}
	return tiles, nil
}

// tileOf reads a number, a mark for an empty cell, or a short number such as 2k.
func tileOf(field string) (int64, error) {
	switch field {
	case ".", "·", "-", "_", "null", "None":
		return 0, nil
	}
	digits, doublings := field, 0
	if unit := strings.IndexByte("kMG", field[len(field)-1]); unit >= 0 {
		digits, doublings = field[:len(field)-1], 10*(unit+1)
	}
	value, err := strconv.ParseInt(digits, 10, 64-doublings)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%.24q is not a tile: want a power of two, or 0 or a dot for an empty cell", field)
	case value != 0 && field[0] == '0' && value&(value-1) != 0:
		return 0, fmt.Errorf("%.24q is not a tile: write 1024, with nothing between the digits", field)
	}
	return value << doublings, nil
}

// separatesTiles reports whether a character may stand between two tiles: white space, punctuation, a square of the
// emoji style, a box-drawing line or an invisible mark.
func separatesTiles(r rune) bool {
	return strings.ContainsRune(",;|/'\"`，、；", r) ||
		r != unicode.ReplacementChar && unicode.In(r, unicode.White_Space, unicode.Ps, unicode.Pe, unicode.So, unicode.Cf, unicode.Variation_Selector)
}
