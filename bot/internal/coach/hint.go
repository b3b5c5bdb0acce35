package coach

import (
	"slices"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine/solver"
)

// Hint names the best move of a board that has one, says why, and how the others compare.
// It fits in a toast.
func Hint(v words.Voice, h solver.Hint) string {
	best := h.Choices[0].Direction
	if len(h.Choices) == 1 {
		return v.Say("hint.only", arrow("Arrow", best))
	}
	arrows := map[string][]string{} // by the key of the words that go with them
	for i, c := range h.Choices {
		key := "hint.worse"
		switch {
		case slices.Contains(h.Fatal, c.Direction):
			key = "hint.fatal"
		case i < h.Alike:
			key = "hint.alike"
		case h.Flaw.Kind != 0 && c.Direction == h.Rival: // the reason names it
			continue
		case c.Closeness >= solver.ClearlyWorse:
			key = "hint.close"
		}
		arrows[key] = append(arrows[key], chat.Arrow(c.Direction))
	}
	say := func(key string) string { return v.Say(key, words.Text("Arrows", strings.Join(arrows[key], " "))) }
	var alike string
	if len(arrows["hint.alike"]) > 1 {
		alike = say("hint.alike")
	}
	var others []string
	for _, key := range [...]string{"hint.close", "hint.worse", "hint.fatal"} {
		if len(arrows[key]) > 0 {
			others = append(others, say(key))
		}
	}
	return lines(v.Say("hint.best", arrow("Arrow", best)), hintReason(v, h), alike, strings.Join(others, " · "))
}

// hintReason never leaves advice unexplained that goes against the coach's own teaching.
func hintReason(v words.Voice, h solver.Hint) string {
	reason := flaw(v, h.Flaw, h.Rival, h.Choices[0].Direction)
	switch {
	case h.Despite.Kind == 0:
		return reason
	case reason == "":
		reason = v.Say("hint.deep")
	}
	if h.Despite.Kind == solver.RisksEnd {
		return lines(v.Say("hint.despite_risk", words.Number("Figure", h.Despite.Figure)), reason)
	}
	return lines(v.Say("hint.despite_corner", tile(h.Despite.Tile)), reason)
}
