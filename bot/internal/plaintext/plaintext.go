// Package plaintext splits and shortens a view's text. It respects the marks [chat.PlayerTextStart]
// and [chat.PlayerTextEnd], which enclose what a player wrote.
package plaintext

import (
	"iter"
	"strings"

	"chat2048/bot/internal/chat"
)

// Spans yields the pieces of a text in order, each with whether a player wrote it. The marks themselves belong to the
// neighbouring pieces, not to the player's text.
func Spans(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		if !strings.Contains(text, chat.PlayerTextStart) {
			yield(text, false)
			return
		}
		from, open := 0, 0
		for i := range text {
			was := open
			open = openAfter(text[i:], open)
			if (was == 0) == (open == 0) {
				continue
			}
			to := i
			if was == 0 {
				to += len(chat.PlayerTextStart)
			}
			if !yield(text[from:to], was > 0) {
				return
			}
			from = to
		}
		yield(text[from:], open > 0)
	}
}

// Cut shortens a text to limit, measuring each character with width. If the text fits, kept is all of it.
// Otherwise the caller appends ending: an ellipsis, and the closing mark if the cut fell inside a player's text.
func Cut(text string, limit int, width func(rune) int) (kept, ending string) {
	used, open := 0, 0
	keep, keptOpen := 0, 0
	for i, r := range text {
		if used+1+open <= limit {
			keep, keptOpen = i, open
		}
		used += width(r)
		if used > limit {
			return text[:keep], "…" + strings.Repeat(chat.PlayerTextEnd, keptOpen)
		}
		open = openAfter(text[i:], open)
	}
	return text, ""
}

// openAfter returns how deeply the marks are nested after the first character of rest. open is the depth before it.
func openAfter(rest string, open int) int {
	switch {
	case strings.HasPrefix(rest, chat.PlayerTextStart):
		return open + 1
	case strings.HasPrefix(rest, chat.PlayerTextEnd):
		return max(open-1, 0)
	}
	return open
}

// CutMention splits a text around its first [chat.MentionMark]. It skips any mark inside a player's text.
func CutMention(text string) (before, after string, found bool) {
	at := 0
	for span, byPlayer := range Spans(text) {
		if i := strings.Index(span, chat.MentionMark); i >= 0 && !byPlayer {
			return text[:at+i], text[at+i+len(chat.MentionMark):], true
		}
		at += len(span)
	}
	return text, "", false
}
