//go:build exact

package solver_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/engine/solver/internal/exact"
)

const perfectScore = 5468.5

var solution = sync.OnceValue(exact.Solve)

// The figures are those of Yamashita, Kaneko and Nakayashiki (2022).
func TestExactSolutionGivesThePublishedFigures(t *testing.T) {
	s := solution()
	t.Logf("%d positions, mean score %.2f", s.Positions, s.MeanScore())
	if s.Positions != 48_713_519 || math.Abs(s.MeanScore()-perfectScore) > 0.05 {
		t.Error("want 48713519 positions and a mean score of 5468.5")
	}
}

// givenAway returns the points that perfect play would have scored more, on average, than a move.
func givenAway(s *exact.Solution, turn solver.Turn) float64 {
	values := s.Moves(turn.Board)
	return slices.Max(values[:]) - values[turn.Played]
}

func perfect(s *exact.Solution) player {
	return player{"perfect", func(g engine.Game, _ *rand.Rand) engine.Direction {
		values := s.Moves(g.Board)
		return engine.Direction(slices.Index(values[:], slices.Max(values[:])))
	}}
}

// A player's mean score is the perfect one less the points that its moves give away in a
// game, and those vary far less than its score.
func TestExactShareOfThePerfectScore(t *testing.T) {
	const games = 200
	truth, s := solution(), solver.New()
	for _, budget := range []solver.Budget{1, solver.PlayBudget} {
		var mean, squares float64
		for number := range games {
			turns, _ := builtIn(s, solver.Search, budget).game(t, 3, number, toTheEnd)
			kept := 1.0
			for _, turn := range turns {
				kept -= givenAway(truth, turn) / perfectScore
			}
			mean, squares = mean+kept/games, squares+kept*kept/games
		}
		t.Logf("budget %d keeps %.1f%% ± %.1f", budget, 100*mean, 196*math.Sqrt((squares-mean*mean)/(games-1)))
		if budget == solver.PlayBudget && mean < 0.95 {
			t.Error("want at least 95%")
		}
	}
}

func TestExactNamedMistakesAreWorseThanTheMoveOffered(t *testing.T) {
	const gamesEach = 25
	truth, s := solution(), solver.New()
	glance := builtIn(s, solver.Search, 1)
	var named, worse int
	var costError float64
	var mistakes []solver.Mistake
	for _, p := range []player{
		random(), builtIn(s, solver.Corner, 0), builtIn(s, solver.Greedy, 0), tidy(1), tidy(300),
		glance.or(random(), 90), perfect(truth).or(tidy(1), 80), perfect(truth),
	} {
		namedBefore, worseBefore := named, worse
		for number := range gamesEach {
			turns, end := p.game(t, 3, number, toTheEnd)
			for _, m := range study(t, s, turns, end).Mistakes {
				values := truth.Moves(m.Board)
				costError += math.Abs(m.Cost - (1 - values[m.Played]/values[m.Better]))
				mistakes = append(mistakes, m)
				named++
				if values[m.Played] < values[m.Better] {
					worse++
				}
			}
		}
		t.Logf("%s: %d of %d", p.name, worse-worseBefore, named-namedBefore)
	}
	t.Logf("%d of %d named mistakes are worse, and a cost is off by %.1f points in 100", worse, named, 100*costError/float64(named))
	if named < 200 || 100*worse < 97*named {
		t.Error("want 97% of at least 200")
	}
	checkReasons(t, mistakes)
}
