package views

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/render"
	"chat2048/store"
)

func TestTheLongestReviewFitsACaption(t *testing.T) {
	search, renderer := solver.New(), render.New()
	var s Review
	s.Opening, _ = engine.New(3, engine.Classic, engine.Seed{1})
	_, moves, _ := search.Play(t.Context(), s.Opening, solver.Player{Strategy: solver.Random})
	for i, d := range moves {
		s.Moves = append(s.Moves, store.Move{Direction: d, Mover: i % 12})
		s.Names = append(s.Names, fmt.Sprintf("%032d", i))
	}
	turns, last := s.Turns()
	report, err := search.Study(t.Context(), engine.Classic, turns, last)
	if err != nil {
		t.Fatal(err)
	}
	m := solver.Mistake{Move: 99_999, Board: s.Opening.Board, Cost: 0.5, Flaw: solver.Flaw{Kind: solver.RisksEndNext, Figure: 100, Instead: 90}}
	report.Mistakes, report.Ending = []solver.Mistake{m, m, m}, solver.Ending{Cause: solver.LostForRoom, Move: 99_999}
	catalog, err := words.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range words.Languages() {
		s.Report, s.Voice = report, catalog.Voice("/", language)
		view := s.Illustrated(renderer, render.Classic)
		if caption := view.Title + "\n" + view.Text; len(utf16.Encode([]rune(caption))) > 1024 || !strings.Contains(caption, s.Names[0]) {
			t.Errorf("%s: the caption is too long, or names nobody:\n%s", language, caption)
		}
		if text := s.Plain().Text; !strings.Contains(text, s.Names[9]) || strings.Contains(text, s.Names[10]) {
			t.Errorf("%s: want ten players without a picture:\n%s", language, text)
		}
	}
}
