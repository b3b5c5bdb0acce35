package coach

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// Ratings gives a game's skill and luck.
func Ratings(v words.Voice, skill, luck int) string {
	return v.Say("review.ratings", words.Number("Skill", skill), words.Number("Luck", luck))
}

// Summary gives a report's skill and luck, and says how the game was lost.
func Summary(v words.Voice, r solver.Report) string {
	return lines(Ratings(v, r.Skill, r.Luck), Ending(v, r))
}

// Daily gives the lines for a finished daily puzzle, which show no board and no move.
// There are none until it is rated.
func Daily(v words.Voice, r store.Rating) []string {
	if r == (store.Rating{}) {
		return nil
	}
	return []string{Ratings(v, r.Skill, r.Luck), v.Say("coach.score", words.Number("Score", r.CoachScore))}
}

// Ending says in one sentence how a game was lost. It is empty for one that was not.
func Ending(v words.Voice, r solver.Report) string {
	move, after := words.Number("Move", r.Ending.Move), len(r.Verdicts)-r.Ending.Move
	switch r.Ending.Cause {
	case solver.LostByMistake:
		if after == 0 {
			return v.Say("ending.last_move")
		}
		return v.Say("ending.mistake", move, words.Number("Last", len(r.Verdicts)))
	case solver.LostForRoom:
		return v.Say("ending.room", move)
	case solver.LostBySlips:
		return v.Say("ending.slips", move)
	case solver.LostByTiles:
		return v.Say("ending.tiles", move)
	}
	return ""
}

// Mistake says what one of a report's mistakes cost, and why if the board shows it.
func Mistake(v words.Voice, r solver.Report, m solver.Mistake) string {
	key := "mistake.strength"
	switch {
	case m.Cost == 1:
		key = "mistake.all"
	case r.Trained:
		key = "mistake.length"
	}
	return lines(
		v.Say("mistake.move", words.Number("Move", m.Move), arrow("Worse", m.Played), arrow("Better", m.Better)),
		flaw(v, m.Flaw, m.Played, m.Better),
		v.Say(key, words.Number("Percent", min(int(math.Round(100*m.Cost)), 99))))
}

// flaw says why one move is worse than another. It is empty if the solver found no reason that can be seen on the board.
func flaw(v words.Voice, f solver.Flaw, worse, better engine.Direction) string {
	say := func(key string) string {
		return v.Say(key, arrow("Worse", worse), arrow("Better", better), words.Text("Tile", strconv.FormatInt(f.Tile.Value(), 10)),
			words.Number("Figure", f.Figure), words.Number("Instead", f.Instead))
	}
	switch f.Kind {
	case solver.RisksEnd:
		if f.Figure == 100 {
			return say("flaw.end")
		}
		return say("flaw.risk")
	case solver.RisksEndNext:
		return say("flaw.risk_next")
	case solver.LeavesCorner:
		return say("flaw.corner")
	case solver.SplitsPair:
		return say("flaw.pair")
	case solver.WallsIn:
		return say("flaw.wall")
	case solver.Crowds:
		return say("flaw.crowd")
	}
	return ""
}

func arrow(blank string, d engine.Direction) words.Arg { return words.Text(blank, chat.Arrow(d)) }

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

// lines joins the lines that are not empty.
func lines(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(line string) bool { return line == "" }), "\n")
}
