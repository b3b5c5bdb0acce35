package views

import (
	"fmt"
	"slices"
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
	s.Game, s.Report = &store.Game{ID: 1<<63 - 1}, report
	s.Ending = solver.Ending{Cause: solver.LostForRoom, Move: 99_999}
	catalog, err := words.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range words.Languages() {
		s.Voice = catalog.Voice("/", language)
		for kind := solver.RisksEnd; kind <= solver.Crowds; kind++ {
			m := solver.Mistake{Move: len(moves), Board: s.Opening.Board, Cost: 0.5, Flaw: solver.Flaw{Kind: kind, Tile: 14, Figure: 95, Instead: 90}}
			s.Mistakes = []solver.Mistake{m, m, m}
			alone := s
			alone.Names, alone.Reviewed = nil, slices.Repeat([]store.Skill{{Habits: []store.Habit{"risk"}}}, 10)
			if view := alone.Plain(); len(utf16.Encode([]rune(view.Title+view.Text))) > 1000 {
				t.Errorf("%s: too long with a habit:\n%s", language, view.Text)
			}
		}
		view := s.Illustrated(renderer, render.Classic)
		if caption := view.Title + "\n" + view.Text; len(utf16.Encode([]rune(caption))) > 1024 || !strings.Contains(caption, s.Names[0]) {
			t.Errorf("%s: the caption is too long, or names nobody:\n%s", language, caption)
		}
		if text := s.Plain().Text; !strings.Contains(text, s.Names[9]) || strings.Contains(text, s.Names[10]) {
			t.Errorf("%s: want ten players without a picture:\n%s", language, text)
		}
	}
}
