package solver_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/engine/solver/internal/expectimax"
	"chat2048/engine/solver/internal/heuristic"
)

// A player picks a move on a board that has one.
type player struct {
	name string
	move func(engine.Game, *rand.Rand) engine.Direction
}

func random() player {
	return player{"random", func(g engine.Game, dice *rand.Rand) engine.Direction {
		for {
			if d := engine.Direction(dice.IntN(4)); g.Board.Slide(d, g.Rules).Moved {
				return d
			}
		}
	}}
}

// builtIn is one of the solver's strategies.
func builtIn(s *solver.Solver, strategy solver.Strategy, budget solver.Budget) player {
	name := string(strategy)
	if strategy == solver.Search {
		name = fmt.Sprintf("budget %d", budget)
	}
	return player{name, func(g engine.Game, _ *rand.Rand) engine.Direction {
		_, moves, err := s.Play(context.Background(), g, solver.Player{Strategy: strategy, Budget: budget, MaxMoves: g.Moves + 1})
		if err != nil {
			panic(err)
		}
		return moves[0]
	}}
}

// tidy plays by the rule of thumb on any size, as a careful person might.
func tidy(budget int) player {
	return player{fmt.Sprintf("rule of thumb %d", budget), func(g engine.Game, _ *rand.Rand) engine.Direction {
		values, _ := expectimax.Search(context.Background(), heuristic.New(g.Board, g.Rules), g.Board, budget)
		return engine.Direction(slices.Index(values[:], values.Best()))
	}}
}

// or makes the given percentage of its moves as p does, and the rest as other does.
func (p player) or(other player, percent int) player {
	return player{fmt.Sprintf("%d%% %s, else %s", percent, p.name, other.name), func(g engine.Game, dice *rand.Rand) engine.Direction {
		if dice.IntN(100) < percent {
			return p.move(g, dice)
		}
		return other.move(g, dice)
	}}
}

// toTheEnd is more moves than any game in these tests lasts.
const toTheEnd = 1_000_000

// game returns the turns of a numbered game, and its last position. Each player is dealt other games.
func (p player) game(t testing.TB, size, number, maxMoves int) (turns []solver.Turn, g engine.Game) {
	t.Helper()
	seed := sha256.Sum256(fmt.Append(nil, p.name, number))
	g, err := engine.New(size, engine.Classic, seed)
	if err != nil {
		t.Fatal(err)
	}
	dice := rand.New(rand.NewChaCha8(seed))
	for !g.Over() && g.Moves < maxMoves {
		d := p.move(g, dice)
		turns = append(turns, solver.Turn{Board: g.Board, Played: d})
		g, _, _ = g.Play(d)
	}
	return turns, g
}

func study(t testing.TB, s *solver.Solver, turns []solver.Turn, end engine.Game) solver.Report {
	t.Helper()
	report, err := s.Study(t.Context(), end.Rules, turns, end.Board)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// rate returns a player's mean skill, and the share of its games that have a named mistake.
func (p player) rate(t testing.TB, s *solver.Solver, size, games, maxMoves int) (skill, faulted float64) {
	t.Helper()
	for number := range games {
		turns, end := p.game(t, size, number, maxMoves)
		report := study(t, s, turns, end)
		skill += float64(report.Skill) / float64(games)
		faulted += float64(min(len(report.Mistakes), 1)) / float64(games)
	}
	t.Logf("size %d, %s, %d games: skill %.1f, a named mistake in %.0f%%", size, p.name, games, skill, 100*faulted)
	return skill, faulted
}

// checkSkills plays from random moves up to the solver's own.
func checkSkills(t *testing.T, s *solver.Solver, size, maxMoves int, gamesByPercent map[int]int) {
	t.Helper()
	last := -1.0
	for percent := range 101 {
		games := gamesByPercent[percent]
		if games == 0 {
			continue
		}
		t.Run(fmt.Sprintf("size=%d/solver=%d", size, percent), func(t *testing.T) {
			skill, faulted := builtIn(s, solver.Search, solver.PlayBudget).or(random(), percent).rate(t, s, size, games, maxMoves)
			if skill <= last || percent == 0 && skill >= 10 || percent == 100 && (skill <= 95 || faulted > 0.1) {
				t.Errorf("size %d: with %d%% of the moves the solver's, the figures are out of line", size, percent)
			}
			last = skill
		})
	}
}

// checkLuck wants a mean near 50, and games that differ.
func (p player) checkLuck(t *testing.T, s *solver.Solver, size, games int) {
	t.Helper()
	var mean float64
	lucks := make([]int, games)
	for number := range lucks {
		turns, end := p.game(t, size, number, toTheEnd)
		luck, err := s.Luck(t.Context(), turns, end)
		if err != nil {
			t.Fatal(err)
		}
		lucks[number], mean = luck, mean+float64(luck)/float64(games)
	}
	slices.Sort(lucks)
	t.Logf("size %d, %s, %d games: luck %.1f, quartiles %d and %d", size, p.name, games, mean, lucks[games/4], lucks[games*3/4])
	if mean < 45 || mean > 55 || lucks[games/4] > 35 || lucks[games*3/4] < 65 {
		t.Errorf("size %d, %s: luck is not spread evenly about 50", size, p.name)
	}
}
