//go:build exact

package solver_test

import (
	"fmt"
	"slices"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
)

// The tests in this file need no solution, but take minutes too.

func TestMeasureSkill(t *testing.T) {
	s := solver.New()
	checkSkills(t, s, 3, toTheEnd, map[int]int{0: 50, 50: 20, 75: 20, 90: 20, 100: 20})
	checkSkills(t, s, 4, toTheEnd, map[int]int{0: 30, 50: 10, 75: 10, 90: 10, 100: 10})
}

// One game's luck is spread from 0 to 99, so a mean needs hundreds. To afford them, the
// solver's moves are made at a glance.
func TestMeasureLuck(t *testing.T) {
	s := solver.New()
	for size, gamesByPercent := range map[int]map[int]int{
		3: {0: 2000, 50: 2000, 75: 2000, 90: 1000, 100: 1000},
		4: {0: 1000, 50: 1000, 75: 500, 90: 400, 100: 300},
	} {
		for percent, games := range gamesByPercent {
			builtIn(s, solver.Search, 1).or(random(), percent).checkLuck(t, s, size, games)
		}
	}
}

// checkReasons wants a true reason for 85% of named mistakes. A reason must be more than a way to tell
// any two moves apart, so the first one that does so has to side with the better move three times in four.
func checkReasons(t *testing.T, mistakes []solver.Mistake) {
	t.Helper()
	var given, forBetter, forPlayed [solver.Crowds + 1]int
	var right, wrong int
	for _, m := range mistakes {
		kind, swapped := m.Flaw.Kind, solver.FlawOf(m.Board, engine.Classic, m.Better, m.Played).Kind
		given[kind]++
		if swapped != 0 && (kind == 0 || swapped <= kind) {
			forPlayed[swapped]++
			wrong++
		} else if kind != 0 {
			forBetter[kind]++
			right++
		}
		if kind != 0 && !isTrue(m.Flaw, m.Board, m.Played, m.Better) {
			t.Errorf("%v: %+v is false", gridOf(m.Board), m)
		}
	}
	t.Logf("%d of %d have a reason, by kind %v", len(mistakes)-given[0], len(mistakes), given[1:])
	t.Logf("the first reason sides with the better move in %d %v, and against it in %d %v", right, forBetter[1:], wrong, forPlayed[1:])
	if 100*given[0] > 15*len(mistakes) || right <= 3*wrong {
		t.Error("want a reason for 85%, and three in four on the side of the better move")
	}
}

// The test of named mistakes in exact_test.go does the same for 3×3.
func TestMeasureReasons(t *testing.T) {
	const gamesEach = 25
	s := solver.New()
	glance := builtIn(s, solver.Search, 1)
	var mistakes []solver.Mistake
	for _, p := range []player{
		random(), builtIn(s, solver.Corner, 0), builtIn(s, solver.Greedy, 0), tidy(1), tidy(300),
		glance.or(random(), 90), glance.or(tidy(1), 80), glance,
	} {
		for number := range gamesEach {
			turns, end := p.game(t, 4, number, toTheEnd)
			mistakes = append(mistakes, study(t, s, turns, end).Mistakes...)
		}
	}
	checkReasons(t, mistakes)
}

// These figures set the threshold above which the bot marks a game as the coach's.
func TestMeasureAgreement(t *testing.T) {
	const games, maxMoves = 4, 500
	s := solver.New()
	coach := builtIn(s, solver.Search, solver.PlayBudget)
	for _, size := range []int{3, 4, 5} {
		t.Run(fmt.Sprint("size=", size), func(t *testing.T) {
			for _, p := range []player{
				random(), builtIn(s, solver.Corner, 0), builtIn(s, solver.Greedy, 0), tidy(1), tidy(300),
				builtIn(s, solver.Search, 1), builtIn(s, solver.Search, 500), coach.or(tidy(1), 50), coach.or(random(), 90), coach,
			} {
				var percents []int
				for number := range games {
					turns, end := p.game(t, size, number, maxMoves)
					agreed, choices, err := s.Agreement(t.Context(), end.Rules, turns)
					if err != nil || p.name == coach.name && agreed != choices {
						t.Fatalf("%s: %d of %d, %v", p.name, agreed, choices, err)
					}
					percents = append(percents, 100*agreed/choices)
				}
				t.Logf("%s: %d%% to %d%%", p.name, slices.Min(percents), slices.Max(percents))
			}
		})
	}
}
