package bot

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"unicode/utf16"

	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/render"
	"chat2048/store"
)

func playedBy(t *testing.T, coach *solver.Solver, size int, p solver.Player) story {
	t.Helper()
	opening, err := engine.New(size, engine.Classic, engine.Seed{1})
	if err != nil {
		t.Fatal(err)
	}
	_, moves, err := coach.Play(t.Context(), opening, p)
	if err != nil {
		t.Fatal(err)
	}
	s := story{game: &store.Game{}, opening: opening}
	for _, d := range moves {
		s.moves = append(s.moves, store.Move{Direction: d})
	}
	return s
}

func TestOnlyALongGameOfTheCoachsMovesFollowsIt(t *testing.T) {
	coach := solver.New()
	for p, want := range map[solver.Player]bool{
		{Strategy: solver.Search, Budget: solver.PlayBudget, MaxMoves: 130}: true,
		{Strategy: solver.Search, Budget: solver.PlayBudget, MaxMoves: 30}:  false,
		{Strategy: solver.Search, Budget: 1, MaxMoves: 130}:                 false,
		{Strategy: solver.Corner, MaxMoves: 130}:                            false,
	} {
		synctest.Test(t, func(t *testing.T) { // whose clock spares it the rests
			if got, err := followsCoach(t.Context(), coach, playedBy(t, coach, 4, p)); got != want || err != nil {
				t.Errorf("%+v: got %t, %v", p, got, err)
			}
		})
	}
}

func TestTheLongestReviewFitsACaption(t *testing.T) {
	coach, renderer := solver.New(), render.New()
	s := playedBy(t, coach, 3, solver.Player{Strategy: solver.Random})
	for i := range s.moves {
		s.moves[i].Mover = i % 12
		s.names = append(s.names, fmt.Sprintf("%032d", i))
	}
	report, err := s.studied(t.Context(), coach)
	if err != nil {
		t.Fatal(err)
	}
	m := solver.Mistake{Move: 99_999, Board: s.opening.Board, Cost: 0.5, Flaw: solver.Flaw{Kind: solver.RisksEndNext, Figure: 100, Instead: 90}}
	report.Mistakes, report.Ending = []solver.Mistake{m, m, m}, solver.Ending{Cause: solver.LostForRoom, Move: 99_999}
	catalog, err := words.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range words.Languages() {
		l := lesson{s, report, catalog.Voice("/", language)}
		view := l.illustrated(renderer, render.Classic)
		if caption := view.Title + "\n" + view.Text; len(utf16.Encode([]rune(caption))) > 1024 || !strings.Contains(caption, s.names[0]) {
			t.Errorf("%s: the caption is too long, or names nobody:\n%s", language, caption)
		}
		if text := l.plain().Text; !strings.Contains(text, s.names[9]) || strings.Contains(text, s.names[10]) {
			t.Errorf("%s: want ten players without a picture:\n%s", language, text)
		}
	}
}
