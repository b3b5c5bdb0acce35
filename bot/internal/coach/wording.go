package coach

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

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

// Heading names the game that a review is of.
func Heading(v words.Voice, r Recording) string {
	size := r.Opening.Board.Size()
	return v.Say("review.game", words.Text("Date", r.Played.Format(time.DateOnly)),
		words.Text("Size", fmt.Sprintf("%d×%d", size, size)), words.Number("Score", r.End().Score))
}

// Summary gives a report's skill and luck with what they mean, and says how the game was lost.
func Summary(v words.Voice, r solver.Report) string {
	return lines(Ratings(v, r.Skill, r.Luck), v.Say("review.scales"), Ending(v, r))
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

// wordsFor returns the key of the sentence for a kind of flaw, and the habit that it counts towards.
func wordsFor(kind solver.FlawKind) (key string, habit store.Habit) {
	row := [...]struct {
		key   string
		habit store.Habit
	}{
		solver.RisksEnd:       {"flaw.risk", "risk"},
		solver.RisksEndNext:   {"flaw.risk_next", "risk"},
		solver.LeavesCorner:   {"flaw.corner", "corner"},
		solver.LeavesEdge:     {"flaw.edge", "corner"},
		solver.MissesMerge:    {"flaw.merge", "merge"},
		solver.MissesChain:    {"flaw.chain", "merge"},
		solver.MissesLineUp:   {"flaw.line_up", "merge"},
		solver.LeavesNoPair:   {"flaw.no_pair", "merge"},
		solver.Wedges:         {"flaw.wedge", "order"},
		solver.WallsIn:        {"flaw.wall", "order"},
		solver.StrandsNewTile: {"flaw.strand", "room"},
		solver.Crowds:         {"flaw.crowd", "room"},
	}[kind]
	return row.key, row.habit
}

// flaw says why one move is worse than another. It is empty if the solver found no reason that can be seen on the board.
func flaw(v words.Voice, f solver.Flaw, worse, better engine.Direction) string {
	key, _ := wordsFor(f.Kind)
	switch {
	case key == "":
		return ""
	case f.Kind == solver.RisksEnd && f.Figure == 100:
		key = "flaw.end"
	}
	return v.Say(key, arrow("Worse", worse), arrow("Better", better), tile(f.Tile), words.Number("Figure", f.Figure), words.Number("Instead", f.Instead))
}

func arrow(blank string, d engine.Direction) words.Arg { return words.Text(blank, chat.Arrow(d)) }

func tile(t engine.Tile) words.Arg { return words.Text("Tile", strconv.FormatInt(t.Value(), 10)) }

// lines joins the lines that are not empty.
func lines(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(line string) bool { return line == "" }), "\n")
}
