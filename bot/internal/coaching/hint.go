package coaching

import (
	"slices"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine/solver"
)

// Hint names the best move of a board that has one, says why, and how close the others are.
// It fits in a toast.
func Hint(v words.Voice, h solver.Hint) string {
	best := h.Choices[0].Direction
	if len(h.Choices) == 1 {
		return v.Say("hint.only", arrow("Arrow", best))
	}
	var alike, others []string
	for _, c := range h.Choices[:h.Alike] {
		alike = append(alike, chat.Arrow(c.Direction))
	}
	for _, c := range h.Choices[h.Alike:] {
		others = append(others, chat.Arrow(c.Direction)+" "+v.Say("percent", words.Number("Percent", min(99, int(100*c.Closeness)))))
	}
	var tie, rest string
	if len(alike) > 1 {
		tie = v.Say("hint.alike", words.Text("Arrows", strings.Join(alike, " ")))
	}
	if len(others) > 0 {
		rest = v.Say("hint.others", words.Text("Others", strings.Join(others, " · ")))
	}
	return lines(v.Say("hint.best", arrow("Arrow", best)), tie, flaw(v, h.Flaw, h.Rival, best), rest)
}

// lines joins those that are not empty.
func lines(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(line string) bool { return line == "" }), "\n")
}
