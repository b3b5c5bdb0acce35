package solver_test

import (
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
)

// The budgets here are a small part of PlayBudget, to keep the test short.
func TestSolverScoresThreeTimesAsMuchAsGreedy(t *testing.T) {
	s := solver.New()
	mean := func(size int, games byte, p solver.Player) (score int64) {
		for seed := range games {
			g, _ := play(t, s, size, seed, p)
			score += g.Score
		}
		return score / int64(games)
	}
	for size, games := range map[int]byte{3: 5, 4: 1, 5: 1} {
		greedy := mean(size, 40, solver.Player{Strategy: solver.Greedy, MaxMoves: 5000})
		search := mean(size, games, solver.Player{Strategy: solver.Search, Budget: 500, MaxMoves: 5000})
		if search < 3*greedy {
			t.Errorf("size %d: the solver averaged %d, and greedy play %d", size, search, greedy)
		}
	}
}

// The search is exact, so this game is the same on every machine. It changes with the weights.
func TestSelfPlayIsPinned(t *testing.T) {
	s := solver.New()
	for size, want := range map[int]int64{3: 2960, 4: 342_380} {
		if g, _ := play(t, s, size, 1, solver.Player{Strategy: solver.Search, Budget: 200}); g.Score != want {
			t.Errorf("size %d: scored %d, want %d", size, g.Score, want)
		}
	}
}

func TestPlayRefusesAnUnknownStrategy(t *testing.T) {
	g, err := engine.New(4, engine.Classic, engine.Seed{})
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := solver.New().Play(t.Context(), g, solver.Player{Strategy: "lucky"}); err == nil {
		t.Error("the game was played")
	}
}
