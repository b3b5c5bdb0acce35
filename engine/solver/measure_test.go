//go:build exact

package solver_test

import (
	"fmt"
	"slices"
	"testing"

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
