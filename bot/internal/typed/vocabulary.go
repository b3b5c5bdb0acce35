// Package typed reads what players type, and makes it safe to show.
package typed

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"chat2048/engine"
)

// A Vocabulary gives the meaning of the words that players may type, in any language. A meaning is
// the English word. Letter case, accents and the width of characters make no difference.
type Vocabulary map[string]string

// Filler is the meaning of a word that only goes with another, as in "this week" or "size:5".
const Filler = "filler"

// Add teaches the vocabulary some words, separated by spaces.
func (v Vocabulary) Add(meaning, words string) {
	for word := range strings.FieldsSeq(words) {
		v[fold(word)] = meaning
	}
}

func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mark, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
}

// A Word is one of a command's arguments.
type Word struct {
	Typed string
	// Meaning is the folded word itself if the vocabulary does not have it.
	Meaning string
}

// times matches the sign between the two numbers of a size such as 5x5. It includes the Cyrillic х.
const times = `[xXхХｘＸ×*＊✕✖]`

var (
	spacedSize = regexp.MustCompile(`(\p{Nd})\s*(` + times + `)\s*(\p{Nd})`)
	sizeWord   = regexp.MustCompile(`^(\d)(?:` + times + `(\d))?$`)
)

// Words splits a command's arguments into words. It leaves out fillers, unless all the words are fillers.
func (v Vocabulary) Words(args string) []Word {
	var all []Word
	for _, typed := range strings.FieldsFunc(spacedSize.ReplaceAllString(args, "$1$2$3"), isSeparator) {
		w := Word{typed, fold(typed)}
		if meaning, known := v[w.Meaning]; known {
			w.Meaning = meaning
		}
		if w.Meaning != "" {
			all = append(all, w)
		}
	}
	if meant := slices.DeleteFunc(slices.Clone(all), func(w Word) bool { return w.Meaning == Filler }); len(meant) > 0 {
		return meant
	}
	return all
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(",;:=.，；：＝、。", r)
}

// Moves reads a run of moves such as "ldru", "L D R U", "left, down", "左下" or arrows. If a word is not a move, it returns
// no moves, and bad is that word. If the word is mostly moves, bad is only its first wrong letter.
func (v Vocabulary) Moves(args string) (moves []engine.Direction, bad string) {
	for _, word := range v.Words(args) {
		if d, ok := Direction(word.Meaning); ok {
			moves = append(moves, d)
			continue
		}
		for _, r := range word.Meaning {
			if d, ok := v.shorthand(r); ok {
				moves = append(moves, d)
			} else if !unicode.Is(unicode.Han, r) || v[string(r)] != Filler {
				if v.LooksLikeMoves(word.Typed) {
					return nil, string(r)
				}
				return nil, word.Typed
			}
		}
	}
	return moves, ""
}

func (v Vocabulary) shorthand(r rune) (engine.Direction, bool) {
	for d, signs := range [...]string{engine.Left: "l←⬅◀", engine.Right: "r→➡⮕▶", engine.Up: "u↑⬆", engine.Down: "d↓⬇"} {
		if strings.ContainsRune(signs, r) {
			return engine.Direction(d), true
		}
	}
	return Direction(v[string(r)])
}

// Direction reads a direction's English name.
func Direction(meaning string) (engine.Direction, bool) {
	for d := range engine.Directions {
		if meaning == d.String() {
			return d, true
		}
	}
	return 0, false
}

// Size reads a board's size, written as "5" or "5x5".
func Size(meaning string) (int, bool) {
	sides := sizeWord.FindStringSubmatch(meaning)
	if sides == nil || sides[2] != "" && sides[2] != sides[1] {
		return 0, false
	}
	size := int(sides[1][0] - '0')
	return size, size >= engine.MinSize && size <= engine.MaxSize
}

// Rules reads the English name of a rule set.
func Rules(meaning string) (engine.Rules, bool) {
	for _, r := range []engine.Rules{engine.Classic, engine.Capped} {
		if meaning == r.String() {
			return r, true
		}
	}
	return 0, false
}

// LooksLikeMoves reports whether at least three fifths of a text's letters are moves. That tells a typo, such as ldxu,
// from ordinary conversation.
func (v Vocabulary) LooksLikeMoves(text string) bool {
	var letters, moves int
	for _, word := range v.Words(text) {
		_, isMove := Direction(word.Meaning)
		for _, r := range word.Meaning {
			letters++
			if _, ok := v.shorthand(r); ok || isMove {
				moves++
			}
		}
	}
	return letters > 0 && 5*moves >= 3*letters
}
