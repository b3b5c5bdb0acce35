package coach

import (
	"testing"
	"testing/synctest"

	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

func playedBy(t *testing.T, coach *solver.Solver, size int, p solver.Player) Recording {
	t.Helper()
	opening, err := engine.New(size, engine.Classic, engine.Seed{1})
	if err != nil {
		t.Fatal(err)
	}
	_, moves, err := coach.Play(t.Context(), opening, p)
	if err != nil {
		t.Fatal(err)
	}
	s := Recording{Game: &store.Game{}, Opening: opening}
	for _, d := range moves {
		s.Moves = append(s.Moves, store.Move{Direction: d})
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
