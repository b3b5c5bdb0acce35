package solver_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
)

func board(t testing.TB, tiles ...int64) engine.Board {
	t.Helper()
	b, err := engine.BoardOf(tiles...)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// play returns how a seeded game ended, and its turns.
func play(t testing.TB, s *solver.Solver, size int, seed byte, p solver.Player) (engine.Game, []solver.Turn) {
	t.Helper()
	g, err := engine.New(size, engine.Classic, engine.Seed{seed})
	if err != nil {
		t.Fatal(err)
	}
	end, moves, err := s.Play(t.Context(), g, p)
	if err != nil {
		t.Fatal(err)
	}
	turns := make([]solver.Turn, len(moves))
	for i, d := range moves {
		turns[i] = solver.Turn{Board: g.Board, Played: d}
		g, _, _ = g.Play(d)
	}
	if g != end {
		t.Fatal("the moves do not lead to the last position")
	}
	return end, turns
}

func TestRankListsTheLegalMovesBestFirst(t *testing.T) {
	s := solver.New()
	dice := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		size, rules := engine.MinSize+dice.IntN(4), engine.Rules(dice.IntN(2))
		b := board(t, make([]int64, size*size)...)
		top := 1 + dice.IntN(size*size+1)
		for cell := range b.Cells() {
			b = b.With(cell, engine.Tile(dice.IntN(top+1)))
		}
		choices, err := s.Rank(t.Context(), b, rules, solver.Budget(dice.IntN(1000)))
		if err != nil {
			t.Fatal(err)
		}
		var listed [engine.Directions]bool
		for i, c := range choices {
			listed[c.Direction] = true
			before := choices[max(i-1, 0)]
			if c.Value > before.Value || c.Closeness > before.Closeness || !(c.Closeness >= 0) || choices[0].Closeness != 1 {
				t.Fatalf("%v, %s: out of order: %v", b, rules, choices)
			}
		}
		for d := range engine.Directions {
			if listed[d] != b.Slide(d, rules).Moved {
				t.Fatalf("%v, %s: wrong about %s: %v", b, rules, d, choices)
			}
		}
	}
}

func TestRankAvoidsCertainDefeat(t *testing.T) {
	// In each, right leaves the new tile with nothing to merge with, and down does not.
	for name, b := range map[string]engine.Board{
		"3×3": board(t,
			256, 128, 4,
			64, 32, 2,
			16, 8, 0),
		"4×4": board(t,
			2048, 1024, 4, 2,
			64, 128, 256, 16,
			32, 16, 128, 32,
			8, 64, 512, 0),
		"beyond the bitboard": board(t,
			65536, 1024, 4, 2,
			64, 128, 256, 16,
			32, 16, 128, 32,
			8, 64, 512, 0),
	} {
		choices, err := solver.New().Rank(t.Context(), b, engine.Classic, solver.PlayBudget)
		if err != nil || len(choices) != 2 || choices[0].Direction != engine.Down || choices[1].Value != 0 {
			t.Errorf("%s: got %v, %v", name, choices, err)
		}
	}
}

func TestRankFollowsTheRules(t *testing.T) {
	s := solver.New()
	for _, c := range []struct {
		pair  int64
		rules engine.Rules
		moves int
	}{{2048, engine.Classic, 2}, {2048, engine.Capped, 0}, {32768, engine.Classic, 2}} {
		b := board(t,
			c.pair, c.pair, 2, 4,
			2, 4, 8, 16,
			4, 8, 16, 32,
			8, 16, 32, 64)
		if choices, err := s.Rank(t.Context(), b, c.rules, solver.PlayBudget); err != nil || len(choices) != c.moves {
			t.Errorf("two %ds, %s: got %v, %v, want %d moves", c.pair, c.rules, choices, err, c.moves)
		}
	}
}

func TestRankRefuses(t *testing.T) {
	b := board(t, make([]int64, 16)...).With(0, 1)
	if _, err := solver.New().Rank(t.Context(), engine.Board{}, engine.Classic, 1); err == nil {
		t.Error("the zero board was ranked")
	}
	if _, err := solver.NewWithWeights([]byte("junk")).Rank(t.Context(), b, engine.Classic, 1); err == nil {
		t.Error("junk was used as weights")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := solver.New().Rank(ctx, b, engine.Classic, solver.HintBudget); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
}

func TestConcurrentSearchesAgree(t *testing.T) {
	s := solver.New()
	b := board(t, 128, 64, 8, 2, 16, 8, 2, 0, 4, 2, 0, 0, 2, 0, 0, 0)
	var answers [4][]solver.Choice
	var wg sync.WaitGroup
	for i := range answers {
		wg.Go(func() { answers[i], _ = s.Rank(t.Context(), b, engine.Classic, solver.PlayBudget) })
	}
	wg.Wait()
	for _, answer := range answers {
		if len(answer) == 0 || !slices.Equal(answer, answers[0]) {
			t.Fatalf("the answers differ: %v", answers)
		}
	}
}

func TestWeightsAreNotLoadedUntilNeeded(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := solver.New().Rank(t.Context(), board(t, make([]int64, 25)...).With(0, 1), engine.Classic, 100)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > 64<<10 {
		t.Errorf("a new solver and a 5×5 search took %d bytes: %v", used, err)
	}
	_, err = solver.New().Rank(t.Context(), board(t, 2, 0, 0, 0, 0, 0, 0, 0, 2), engine.Classic, 100)
	runtime.ReadMemStats(&before)
	most := uint64(256 << 10) // loading the 4×4 network too would exceed this
	if runtime.GOOS != "linux" {
		most += 4 << 20 // elsewhere the weights are on the heap
	}
	if used := before.TotalAlloc - after.TotalAlloc; err != nil || used > most {
		t.Errorf("a new solver and a 3×3 search took %d bytes: %v", used, err)
	}
}

func BenchmarkRank(b *testing.B) {
	s := solver.New()
	for size := engine.MinSize; size <= engine.MaxSize; size++ {
		_, turns := play(b, s, size, 1, solver.Player{Strategy: solver.Search, Budget: 500, MaxMoves: 5000})
		for _, budget := range []solver.Budget{solver.PlayBudget, solver.HintBudget} {
			b.Run(fmt.Sprintf("size=%d/budget=%d", size, budget), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					if _, err := s.Rank(b.Context(), turns[i*101%len(turns)].Board, engine.Classic, budget); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
