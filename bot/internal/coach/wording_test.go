package coach_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

func voice(t *testing.T, language string) words.Voice {
	t.Helper()
	catalog, err := words.Load()
	if err != nil {
		t.Fatal(err)
	}
	return catalog.Voice("/", language)
}

func choices() []solver.Choice {
	return []solver.Choice{
		{Direction: engine.Down, Closeness: 1}, {Direction: engine.Left, Closeness: 0.99},
		{Direction: engine.Right, Closeness: 0.4}, {Direction: engine.Up, Closeness: 0.1},
	}
}

func TestHint(t *testing.T) {
	v, corner := voice(t, "en"), solver.Flaw{Kind: solver.LeavesCorner, Tile: 10}
	for want, h := range map[string]solver.Hint{
		"💡 The only move is ⬇️":                      {Choices: choices()[:1], Alike: 1},
		"💡 Best move: ⬇️\n⬇️ ⬅️ hardly differ here.": {Choices: choices()[:2], Alike: 2},
		"💡 Best move: ⬇️\nClose: ⬅️ · Worse: ➡️ ⬆️":  {Choices: choices(), Alike: 1},
		"💡 Best move: ⬇️\nLoses for certain: ⬇️ ⬅️":  {Choices: choices()[:2], Alike: 1, Fatal: []engine.Direction{engine.Down, engine.Left}},
		"💡 Best move: ⬇️\n➡️ lets the 1024 out of its corner.\n⬇️ ⬅️ hardly differ here.\nLoses for certain: ⬆️": {
			Choices: choices(), Alike: 2, Rival: engine.Right, Flaw: corner, Fatal: []engine.Direction{engine.Up},
		},
		"💡 Best move: ⬇️\nIt is worth taking the 1024 out of its corner.\n⬇️ lines up two 16s to merge, and ⬅️ does not.": {
			Choices: choices()[:2], Alike: 1, Rival: engine.Left, Flaw: solver.Flaw{Kind: solver.MissesLineUp, Tile: 4}, Despite: corner,
		},
		"💡 Best move: ⬇️\nIt is worth its 10% risk of the end at once.\nThe gain shows only several moves later.\nClose: ⬅️": {
			Choices: choices()[:2], Alike: 1, Rival: engine.Left, Despite: solver.Flaw{Kind: solver.RisksEnd, Figure: 10},
		},
	} {
		if got := coach.Hint(v, h); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestEveryHintFitsAToast(t *testing.T) {
	for _, language := range words.Languages() {
		v := voice(t, language)
		for kind := range solver.Crowds + 1 {
			for _, despite := range []solver.FlawKind{0, solver.RisksEnd, solver.LeavesCorner} {
				for alike := 1; alike < 3; alike++ {
					text := coach.Hint(v, solver.Hint{
						Choices: choices(), Alike: alike, Fatal: []engine.Direction{engine.Up}, Rival: engine.Right,
						Flaw: solver.Flaw{Kind: kind, Tile: 14, Figure: 95, Instead: 90}, Despite: solver.Flaw{Kind: despite, Tile: 14, Figure: 90},
					})
					if length := len(utf16.Encode([]rune(text))); length > 200 || strings.ContainsAny(text, "‹<") {
						t.Errorf("%s, flaw %d, length %d:\n%s", language, kind, length, text)
					}
				}
			}
		}
	}
}

func TestAHabitTakesThreeGamesAndHalfOfTheLastTen(t *testing.T) {
	for games, want := range map[string]string{
		"":                                       "",
		"risk risk":                              "",
		"risk risk - risk":                       "in 3 of the last 4 reviewed games: risking the end",
		"risk risk risk - - - -":                 "",
		"risk risk+merge merge+risk merge merge": "in 4 of the last 5 reviewed games: missing a merge",
		"room room room room room room room - - - - - - order - -": "",
	} {
		var reviewed []store.Skill
		for game := range strings.FieldsSeq(games) {
			var skill store.Skill
			for habit := range strings.FieldsFuncSeq(game, func(c rune) bool { return c == '+' || c == '-' }) {
				skill.Habits = append(skill.Habits, store.Habit(habit))
			}
			reviewed = append(reviewed, skill)
		}
		if got := coach.Habit(voice(t, "en"), reviewed); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", games, got, want)
		}
	}
}

func TestAMistakeHasAReasonOnlyIfOneHolds(t *testing.T) {
	v, m := voice(t, "en"), solver.Mistake{Move: 1200, Played: engine.Up, Better: engine.Left, Cost: 0.256}
	if got, want := coach.Mistake(v, solver.Report{}, m), "Move 1,200: played ⬆️, better was ⬅️\nIt made the position about 26% weaker."; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	m.Flaw = solver.Flaw{Kind: solver.RisksEnd, Figure: 90}
	got := coach.Mistake(v, solver.Report{Trained: true}, m)
	if !strings.HasSuffix(got, "a 90% chance, against 0% for ⬅️.\nOn average, that cuts the rest of the game by 26%.") {
		t.Errorf("got\n%s", got)
	}
	m.Flaw.Figure, m.Cost = 100, 1
	if got := coach.Mistake(v, solver.Report{}, m); !strings.HasSuffix(got, "whatever tile comes.\nThat gave up the rest of the game.") {
		t.Errorf("got\n%s", got)
	}
}

func TestEachEndingHasItsSentence(t *testing.T) {
	v := voice(t, "en")
	for ending, want := range map[solver.Ending]string{
		{}:                                      "",
		{Cause: solver.LostByMistake, Move: 50}: "last move",
		{Cause: solver.LostByMistake, Move: 42}: "move 42, and was over at move 50",
		{Cause: solver.LostForRoom, Move: 31}:   "out of room: by move 31",
		{Cause: solver.LostBySlips, Move: 31}:   "weaker moves, from move 31",
		{Cause: solver.LostByTiles, Move: 31}:   "Bad tiles",
	} {
		got := coach.Ending(v, solver.Report{Verdicts: make([]solver.Verdict, 50), Ending: ending})
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%+v: got %q, want %q", ending, got, want)
		}
	}
}
