// Package typed reads what players type after a command.
package typed

import (
	"strings"
	"unicode"

	"chat2048/engine"
)

// Words splits arguments at spaces and commas.
func Words(args string) []string {
	return strings.FieldsFunc(args, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;，、", r) })
}

// Moves reads a run of moves such as "ldru", "L D R U", "left, down" or arrows.
// If a word is no move, it returns that word and no moves.
func Moves(args string) (moves []engine.Direction, bad string) {
	for _, word := range Words(args) {
		if d, ok := Direction(word); ok {
			moves = append(moves, d)
			continue
		}
		for _, r := range word {
			if unicode.Is(unicode.Variation_Selector, r) {
				continue
			}
			d, ok := shorthand(unicode.ToLower(r))
			if !ok {
				return nil, word
			}
			moves = append(moves, d)
		}
	}
	return moves, ""
}

// Direction reads a direction's name, in any letter case.
func Direction(word string) (engine.Direction, bool) {
	for d := range engine.Directions {
		if strings.EqualFold(word, d.String()) {
			return d, true
		}
	}
	return 0, false
}

func shorthand(r rune) (engine.Direction, bool) {
	for d, signs := range [...]string{engine.Left: "l←⬅◀", engine.Right: "r→➡⮕▶", engine.Up: "u↑⬆", engine.Down: "d↓⬇"} {
		if strings.ContainsRune(signs, r) {
			return engine.Direction(d), true
		}
	}
	return 0, false
}

// Size reads a board's size, written as "5" or "5x5".
func Size(word string) (int, bool) {
	side, other, square := strings.Cut(strings.ReplaceAll(strings.ToLower(word), "×", "x"), "x")
	if len(side) != 1 || square && other != side {
		return 0, false
	}
	size := int(side[0]) - '0'
	return size, size >= engine.MinSize && size <= engine.MaxSize
}

// Rules reads the name of a rule set, in any letter case.
func Rules(word string) (engine.Rules, bool) {
	for _, r := range []engine.Rules{engine.Classic, engine.Capped} {
		if strings.EqualFold(word, r.String()) {
			return r, true
		}
	}
	return 0, false
}

// Plain makes a name or a quoted word fit into one line of a message: it drops
// characters that break the line or turn the text around, and cuts it to limit characters.
func Plain(text string, limit int) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
	text = strings.TrimSpace(text)
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
