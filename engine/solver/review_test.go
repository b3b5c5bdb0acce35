package solver_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
)

func review(t testing.TB, s *solver.Solver, turns []solver.Turn) []solver.Verdict {
	t.Helper()
	verdicts, err := s.Review(t.Context(), engine.Classic, turns)
	if err != nil || len(verdicts) != len(turns) {
		t.Fatalf("got %d verdicts on %d turns: %v", len(verdicts), len(turns), err)
	}
	for i, v := range verdicts {
		inRange := v.Strength >= 0 && v.Strength <= 1 && v.Loss >= 0 && v.Loss <= v.Strength && v.Accuracy >= 0 && v.Accuracy <= 100
		if best := v.Best == turns[i].Played; !inRange || best != (v.Loss == 0) || best != (v.Accuracy == 100) {
			t.Fatalf("move %d, %s: %+v", i+1, turns[i].Played, v)
		}
	}
	return verdicts
}

func TestAccuracyRanksRandomBelowCornerBelowSolver(t *testing.T) {
	s := solver.New()
	for _, size := range []int{3, 4} {
		var worse float64
		for _, strategy := range []solver.Strategy{solver.Random, solver.Corner, solver.Search} {
			var turns []solver.Turn
			for seed := range byte(3) {
				_, game := play(t, s, size, seed, solver.Player{Strategy: strategy, Budget: 1000, MaxMoves: 100})
				turns = append(turns, game...)
			}
			var accuracy float64
			for _, v := range review(t, s, turns) {
				accuracy += v.Accuracy / float64(len(turns))
			}
			t.Logf("size %d, %s: %.0f%%", size, strategy, accuracy)
			if accuracy <= worse {
				t.Errorf("size %d: %s has accuracy %.1f, and a worse player %.1f", size, strategy, accuracy, worse)
			}
			worse = accuracy
		}
	}
}

func TestStrengthFallsAsAGameIsLost(t *testing.T) {
	s := solver.New()
	for _, size := range []int{3, 4} {
		_, turns := play(t, s, size, 1, solver.Player{Strategy: solver.Corner})
		verdicts := review(t, s, turns)
		end := verdicts[len(turns)-1]
		if first, last := verdicts[0].Strength, end.Strength-end.Loss; first < 0.8 || last > first/2 {
			t.Errorf("size %d: strength went from %.2f to %.2f", size, first, last)
		}
	}
}

func TestReviewFindsTheBlunder(t *testing.T) {
	s := solver.New()
	_, turns := play(t, s, 4, 1, solver.Player{Strategy: solver.Search, Budget: 1000, MaxMoves: 30})
	// Right leaves the new tile between an 8 and a 16, which ends the game.
	turns[20] = solver.Turn{Played: engine.Right, Board: board(t,
		256, 128, 64, 32,
		16, 8, 32, 16,
		8, 4, 16, 8,
		16, 8, 2, 0)}
	verdicts := review(t, s, turns)
	costliest := slices.MaxFunc(verdicts, func(a, b solver.Verdict) int { return cmp.Compare(a.Loss, b.Loss) })
	if costliest != verdicts[20] || costliest.Best != engine.Down || costliest.Accuracy > 10 {
		t.Errorf("the costliest move is %+v, and the blunder %+v", costliest, verdicts[20])
	}
}

func TestReviewRefuses(t *testing.T) {
	s := solver.New()
	b := board(t, 2, 0, 0, 0, 0, 0, 0, 0, 0)
	for _, d := range []engine.Direction{engine.Left, engine.Directions} {
		_, err := s.Review(t.Context(), engine.Classic, []solver.Turn{{Board: b, Played: engine.Down}, {Board: b, Played: d}})
		if err == nil || !strings.Contains(err.Error(), "move 2") {
			t.Errorf("%s: got %v, want an error that names move 2", d, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Review(ctx, engine.Classic, []solver.Turn{{Board: b, Played: engine.Down}}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled review gave %v", err)
	}
}

func TestReviewOfNoMoves(t *testing.T) { review(t, solver.New(), nil) }

func BenchmarkReview(b *testing.B) {
	s := solver.New()
	for size := engine.MinSize; size <= engine.MaxSize; size++ {
		_, game := play(b, s, size, 1, solver.Player{Strategy: solver.Search, Budget: 500, MaxMoves: 1000})
		for _, moves := range []int{1000, 100_000} {
			turns := slices.Repeat(game, moves/len(game)+1)[:moves]
			b.Run(fmt.Sprintf("size=%d/moves=%d", size, moves), func(b *testing.B) {
				for b.Loop() {
					review(b, s, turns)
				}
			})
		}
	}
}
