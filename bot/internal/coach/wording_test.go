package coach_test

import (
	"strings"
	"testing"
	"unicode/utf16"

	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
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
	v := voice(t, "en")
	for want, h := range map[string]solver.Hint{
		"💡 The only move is ⬇️":                             {Choices: choices()[:1], Alike: 1},
		"💡 Best move: ⬇️\n⬇️ ⬅️ hardly differ here.":        {Choices: choices()[:2], Alike: 2},
		"💡 Best move: ⬇️\nHow close the others are: ⬅️ 99%": {Choices: choices()[:2], Alike: 1},
		"💡 Best move: ⬇️\n⬇️ ⬅️ hardly differ here.\n⬆️ lets the 1024 out of its corner.\nHow close the others are: ➡️ 40% · ⬆️ 10%": {
			Choices: choices(), Alike: 2, Rival: engine.Up, Flaw: solver.Flaw{Kind: solver.LeavesCorner, Tile: 10},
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
		for kind := solver.RisksEnd; kind <= solver.Crowds; kind++ {
			for alike := 1; alike < 4; alike++ {
				text := coach.Hint(v, solver.Hint{Choices: choices(), Alike: alike, Flaw: solver.Flaw{Kind: kind, Tile: 17, Figure: 100, Instead: 90}})
				if len(utf16.Encode([]rune(text))) > 200 || strings.ContainsAny(text, "‹<") || strings.Count(text, "\n") != min(alike+1, 3) {
					t.Errorf("%s, flaw %d:\n%s", language, kind, text)
				}
			}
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
