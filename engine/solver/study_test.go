package solver_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
)

func TestSkillRisesFromRandomMovesToTheSolvers(t *testing.T) {
	s := solver.New()
	for _, size := range []int{3, 4} {
		checkSkills(t, s, size, 60, map[int]int{0: 3, 70: 2, 100: 1})
	}
}

func TestLuckIsEvenWhateverTheSkill(t *testing.T) {
	s := solver.New()
	random().checkLuck(t, s, 3, 500)
	builtIn(s, solver.Search, 1).or(random(), 80).checkLuck(t, s, 3, 300)
}

func TestLuckFollowsTheTiles(t *testing.T) {
	s := solver.New()
	for _, kind := range []bool{true, false} {
		end := engine.Game{Board: board(t, 64, 32, 16, 2, 4, 8, 2, 0, 0)}
		var turns []solver.Turn
		for len(turns) < 40 && !end.Over() {
			played := builtIn(s, solver.Search, 1).move(end, nil)
			turns = append(turns, solver.Turn{Board: end.Board, Played: played})
			end.Board = dealer(t, s, end.Board.Slide(played, end.Rules).After, kind)
		}
		if luck := study(t, s, turns, end).Luck; kind && luck < 90 || !kind && luck > 10 {
			t.Errorf("a dealer who is kind (%t) gave luck %d", kind, luck)
		}
	}
}

// dealer adds the best new tile or the worst.
func dealer(t *testing.T, s *solver.Solver, pushed engine.Board, kind bool) (dealt engine.Board) {
	t.Helper()
	var record float64
	for i := range 2 * pushed.Cells() {
		if pushed.At(i/2) != 0 {
			continue
		}
		b := pushed.With(i/2, engine.Tile(1+i%2))
		choices, err := s.Rank(t.Context(), b, engine.Classic, 1)
		if err != nil {
			t.Fatal(err)
		}
		if value := append(choices, solver.Choice{})[0].Value; dealt.Size() == 0 || kind == (value > record) {
			dealt, record = b, value
		}
	}
	return dealt
}

func TestReportOfALostGame(t *testing.T) {
	s := solver.New()
	for _, size := range []int{3, 4, 5} {
		turns, end := random().game(t, size, 1, toTheEnd)
		r := study(t, s, turns, end)
		if len(r.Verdicts) != len(turns) || len(r.Strength) != len(turns)+1 || r.Strength[0] < 0.8 || r.Strength[len(turns)] != 0 {
			t.Errorf("size %d: %d verdicts on %d turns, and strength %.2f", size, len(r.Verdicts), len(turns), r.Strength)
		}
		if r.Trained != (size < 5) || r.Ending.Cause == 0 || len(r.Mistakes) == 0 || len(r.Mistakes) > 3 {
			t.Errorf("size %d: trained %t, ending %+v, mistakes %+v", size, r.Trained, r.Ending, r.Mistakes)
		}
		previous := 0
		for _, m := range r.Mistakes {
			if (solver.Turn{Board: m.Board, Played: m.Played}) != turns[m.Move-1] || m.Better != r.Verdicts[m.Move-1].Best ||
				m.Better == m.Played || m.Cost < 0.02 || m.Cost > 1 || m.Move <= previous {
				t.Errorf("size %d: %+v", size, m)
			}
			previous = m.Move
		}
	}
}

func TestEndingBlamesWhatDidTheMost(t *testing.T) {
	s := solver.New()
	for name, c := range map[string]struct {
		turn solver.Turn
		last engine.Board
		want solver.Ending
	}{
		"a needless risk": {
			solver.Turn{Board: board(t, 8, 2, 4, 16, 32, 8, 8, 4, 0), Played: engine.Right},
			board(t, 8, 2, 4, 16, 32, 8, 2, 8, 4),
			solver.Ending{Cause: solver.LostByMistake, Move: 1},
		},
		"a hopeless board": {
			solver.Turn{Board: board(t, 512, 256, 128, 16, 32, 64, 8, 16, 0), Played: engine.Right},
			board(t, 512, 256, 128, 16, 32, 64, 2, 8, 16),
			solver.Ending{Cause: solver.LostForRoom, Move: 1},
		},
		"a 4 in place of a 2": {
			solver.Turn{Board: board(t, 16, 32, 64, 8, 4, 16, 2, 8, 0), Played: engine.Right},
			board(t, 16, 32, 64, 8, 4, 16, 4, 2, 8),
			solver.Ending{Cause: solver.LostByTiles, Move: 1},
		},
		"a game in progress": {
			solver.Turn{Board: board(t, 2, 0, 0, 0, 0, 0, 0, 0, 2), Played: engine.Left},
			board(t, 2, 2, 0, 0, 0, 0, 2, 0, 0),
			solver.Ending{},
		},
	} {
		if r := study(t, s, []solver.Turn{c.turn}, engine.Game{Board: c.last}); r.Ending != c.want {
			t.Errorf("%s: got %+v, want %+v", name, r.Ending, c.want)
		}
	}
}

// The network dislikes this move by over 60%, and the exact solution finds it the best.
func TestAMoveThatIsOnlyUnusualIsNoMistake(t *testing.T) {
	turn := solver.Turn{Played: engine.Left, Board: board(t,
		4, 32, 64,
		4, 2, 4,
		0, 2, 128)}
	last := turn.Board.Slide(turn.Played, engine.Classic).After.With(8, 1)
	if r := study(t, solver.New(), []solver.Turn{turn}, engine.Game{Board: last}); len(r.Mistakes) > 0 || r.Skill < 90 {
		t.Errorf("got %+v", r)
	}
}

func TestSkillOfEachPlayer(t *testing.T) {
	s := solver.New()
	coach := builtIn(s, solver.Search, solver.PlayBudget)
	pair := player{"pair", func(g engine.Game, dice *rand.Rand) engine.Direction {
		return [...]player{coach, random()}[g.Moves%2].move(g, dice)
	}}
	turns, end := pair.game(t, 4, 1, 100)
	r := study(t, s, turns, end)
	first, second := r.SkillOf(func(i int) bool { return i%2 == 0 }), r.SkillOf(func(i int) bool { return i%2 == 1 })
	if first < 95 || second > 20 || r.Skill >= first || r.Skill <= second {
		t.Errorf("the solver has skill %d, its random partner %d, and both %d", first, second, r.Skill)
	}
}

func TestStudyOfNoMoves(t *testing.T) {
	if r := study(t, solver.New(), nil, engine.Game{Board: board(t, 2, 0, 0, 0, 0, 0, 0, 0, 2)}); len(r.Verdicts) != 0 || len(r.Strength) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestStudyFindsTheBlunder(t *testing.T) {
	// Right leaves the new tile between an 8 and a 16, which ends the game.
	turn := solver.Turn{Played: engine.Right, Board: board(t,
		256, 128, 64, 32,
		16, 8, 32, 16,
		8, 4, 16, 8,
		16, 8, 2, 0)}
	last := turn.Board.Slide(turn.Played, engine.Classic).After.With(12, 1)
	r := study(t, solver.New(), []solver.Turn{turn}, engine.Game{Board: last})
	if r.Verdicts[0].Best != engine.Down || len(r.Mistakes) != 1 || r.Mistakes[0].Cost < 0.9 || r.Strength[1] != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestStudyRefuses(t *testing.T) {
	s := solver.New()
	turns, end := random().game(t, 3, 1, 5)
	if _, err := s.Study(t.Context(), end.Rules, slices.Delete(slices.Clone(turns), 2, 3), end.Board); err == nil || !strings.Contains(err.Error(), "move 2") {
		t.Errorf("a game with a gap gave %v", err)
	}
	corner := board(t, 2, 0, 0, 0, 0, 0, 0, 0, 0)
	for _, d := range []engine.Direction{engine.Left, engine.Directions} {
		_, err := s.Study(t.Context(), end.Rules, []solver.Turn{{Board: corner, Played: engine.Down}, {Board: corner, Played: d}}, corner)
		if err == nil || !strings.Contains(err.Error(), "move 2") {
			t.Errorf("%s: got %v, want an error that names move 2", d, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Study(ctx, end.Rules, turns, end.Board); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled study gave %v", err)
	}
}

func TestAgreementTellsTheSolverFromOthers(t *testing.T) {
	s := solver.New()
	for _, size := range []int{3, 4, 5} {
		for i, p := range []player{builtIn(s, solver.Search, solver.PlayBudget), random()} {
			turns, end := p.game(t, size, 1, 40)
			agreed, choices, err := s.Agreement(t.Context(), end.Rules, turns)
			if err != nil || choices < 15 || i == 0 && agreed != choices || i == 1 && 3*agreed > 2*choices {
				t.Errorf("size %d, %s: %d of %d, %v", size, p.name, agreed, choices, err)
			}
		}
	}
}

func BenchmarkStudy(b *testing.B) {
	s := solver.New()
	for _, c := range []struct{ size, maxMoves int }{{3, 1000}, {4, 1000}, {5, 1000}, {6, 1000}, {6, 100_000}} {
		turns, end := tidy(100).game(b, c.size, 1, c.maxMoves)
		b.Run(fmt.Sprintf("size=%d/moves=%d", c.size, len(turns)), func(b *testing.B) {
			for b.Loop() {
				study(b, s, turns, end)
			}
		})
	}
}
