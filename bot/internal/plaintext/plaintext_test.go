package plaintext_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/plaintext"
)

// marked reads angle brackets as the marks around a player's text.
func marked(text string) string {
	return strings.NewReplacer("<", chat.PlayerTextStart, ">", chat.PlayerTextEnd).Replace(text)
}

func TestSpansTellWhatAPlayerWrote(t *testing.T) {
	for text, want := range map[string]string{
		"plain":     "plain",
		"a <b> <c>": "a <[b]> <[c]>",
		"<a<b>c>d":  "<[a<b>c]>d",
		">a<b":      ">a<[b]",
	} {
		var got strings.Builder
		for span, byPlayer := range plaintext.Spans(marked(text)) {
			if byPlayer {
				span = "[" + span + "]"
			}
			got.WriteString(span)
		}
		if got.String() != marked(want) {
			t.Errorf("%q is split as %q, want %q", text, got.String(), want)
		}
	}
}

func TestCutFitsAndLeavesNoIsolateOpen(t *testing.T) {
	text := marked("a🎲 <דנה🎲> and <b<c>d> won")
	whole := len(utf16.Encode([]rune(text)))
	for limit := 1; limit <= whole; limit++ {
		kept, ending := plaintext.Cut(text, limit, utf16.RuneLen)
		got := kept + ending
		units := len(utf16.Encode([]rune(got)))
		if units > limit || units < limit-1 || !strings.HasPrefix(text, kept) || (ending == "") != (limit == whole) ||
			strings.Count(got, chat.PlayerTextStart) != strings.Count(got, chat.PlayerTextEnd) {
			t.Errorf("a limit of %d gives %q", limit, got)
		}
	}
}
