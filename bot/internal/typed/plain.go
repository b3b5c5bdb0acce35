package typed

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"

	"chat2048/bot/internal/chat"
)

// Plain makes a name or a quoted word safe for one line of a message. It drops control characters and characters that
// change the text's direction, and cuts the text to limit characters. It returns "" if nothing visible is left.
func Plain(text string, limit int) string {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), string(r) == chat.MentionMark:
			return -1
		}
		return r
	}, text))
	runes := []rune(text)
	if len(runes) > limit {
		runes = runes[:limit-1]
	}
	switch cut := string(runes); {
	case !strings.ContainsFunc(cut, isVisible):
		return ""
	case cut != text:
		return cut + "…"
	}
	return text
}

func isVisible(r rune) bool {
	const blankBraille, nullNotehead = 0x2800, 0x1D159
	return r != blankBraille && r != nullNotehead &&
		!unicode.In(r, unicode.Space, unicode.Mark, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point)
}

// Isolate encloses a player's text in [chat.PlayerTextStart] and [chat.PlayerTextEnd], if it needs them.
func Isolate(text string) string {
	if !strings.ContainsFunc(text, needsIsolating) {
		return text
	}
	return chat.PlayerTextStart + text + chat.PlayerTextEnd
}

func needsIsolating(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	class := properties.Class()
	return r != ' ' && class != bidi.EN && (class != bidi.L || !unicode.IsLetter(r))
}
