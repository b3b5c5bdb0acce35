package solver_test

import (
	"slices"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
)

func TestFlawsAreFactsOfTheBoard(t *testing.T) {
	for name, c := range map[string]struct {
		board        engine.Board
		move, better engine.Direction
		want         solver.Flaw
	}{
		"the end for certain, or only with a 2": {board(t,
			256, 128, 4,
			64, 32, 2,
			16, 8, 0), engine.Right, engine.Down, solver.Flaw{Kind: solver.RisksEnd, Figure: 100, Instead: 90}},
		"the end after one more move": {board(t,
			64, 32, 8,
			2, 8, 4,
			2, 8, 2), engine.Down, engine.Up, solver.Flaw{Kind: solver.RisksEndNext, Figure: 45}},
		"out of the corner": {board(t,
			64, 8, 0,
			4, 0, 2,
			0, 0, 0), engine.Right, engine.Left, solver.Flaw{Kind: solver.LeavesCorner, Tile: 6}},
		"from one corner to another": {board(t,
			64, 0, 0,
			4, 2, 0,
			0, 0, 0), engine.Right, engine.Down, solver.Flaw{}},
		"a pair is parted": {board(t,
			0, 0, 0,
			32, 32, 0,
			4, 0, 128), engine.Down, engine.Left, solver.Flaw{Kind: solver.MissesMerge, Tile: 5}},
		"a pair can still be merged": {board(t,
			0, 0, 0,
			32, 32, 0,
			0, 0, 128), engine.Down, engine.Left, solver.Flaw{}},
		"a 2 is walled in": {board(t,
			2, 0, 16,
			8, 0, 0,
			0, 0, 0), engine.Left, engine.Down, solver.Flaw{Kind: solver.WallsIn, Tile: 1}},
		"a chain from two 16s": {board(t,
			0, 0, 0, 8,
			0, 2, 4, 4,
			2, 4, 8, 16,
			64, 32, 16, 4), engine.Down, engine.Up, solver.Flaw{Kind: solver.MissesChain, Tile: 7}},
	} {
		if got := solver.FlawOf(c.board, engine.Classic, c.move, c.better); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func hint(t *testing.T, values ...int64) solver.Hint {
	t.Helper()
	h, err := solver.New().Hint(t.Context(), board(t, values...), engine.Classic)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestHintTellsACertainLossFromARisk(t *testing.T) {
	h := hint(t,
		2, 8, 2,
		16, 4, 4,
		2, 8, 4)
	if !slices.Equal(h.Fatal, []engine.Direction{engine.Up}) || h.Rival == engine.Up || h.Flaw.Kind != solver.RisksEnd || h.Flaw.Figure != 10 {
		t.Errorf("got %+v", h)
	}
}

func TestHintExplainsLeavingTheCorner(t *testing.T) {
	h := hint(t,
		0, 0, 0, 8,
		0, 2, 4, 4,
		2, 4, 8, 16,
		64, 32, 16, 4)
	if h.Choices[0].Direction != engine.Up || h.Despite != (solver.Flaw{Kind: solver.LeavesCorner, Tile: 6}) || h.Flaw.Kind != solver.MissesChain {
		t.Errorf("got %+v", h)
	}
}

func TestRetryGradesEachMove(t *testing.T) {
	s := solver.New()
	turn := solver.Turn{Played: engine.Up, Board: board(t,
		2, 8, 2,
		16, 4, 4,
		2, 8, 4)}
	for _, c := range []struct {
		played, tried engine.Direction
		want          solver.Grade
	}{
		{engine.Up, engine.Up, solver.Repeated},
		{engine.Up, engine.Right, solver.Improved},
		{engine.Up, engine.Down, solver.Sound},
		{engine.Up, engine.Left, solver.Best},
		{engine.Right, engine.Up, solver.NoBetter},
	} {
		turn.Played = c.played
		a, err := s.Retry(t.Context(), engine.Classic, turn, c.tried)
		if err != nil || a.Grade != c.want || a.Best != engine.Left || a.Flaw.Kind != solver.RisksEnd {
			t.Errorf("%s in place of %s: got %+v, %v", c.tried, c.played, a, err)
		}
	}
	turn = solver.Turn{Played: engine.Right, Board: board(t, 2, 0, 0, 0, 0, 0, 0, 0, 0)}
	if a, err := s.Retry(t.Context(), engine.Classic, turn, engine.Left); err != nil || a.Grade != solver.Blocked {
		t.Errorf("a blocked move: got %+v, %v", a, err)
	}
}

func TestRetryAgreesWithTheReview(t *testing.T) {
	s := solver.New()
	for _, size := range []int{3, 4} {
		turns, end := random().game(t, size, 1, toTheEnd)
		turns = turns[len(turns)-6:]
		mistakes := study(t, s, turns, end).Mistakes
		if len(mistakes) == 0 {
			t.Fatalf("size %d: the game's last moves have no mistake to try", size)
		}
		for _, m := range mistakes {
			if a, err := s.Retry(t.Context(), end.Rules, turns[m.Move-1], m.Better); err != nil || a.Grade != solver.Best || a.Flaw != m.Flaw {
				t.Errorf("%+v: got %+v, %v", m, a, err)
			}
		}
	}
}

func TestHintSaysWhenTheMovesHardlyDiffer(t *testing.T) {
	for _, size := range []int{3, 4, 5} {
		b := board(t, make([]int64, size*size)...).With(size+1, 1).With(1, 1)
		if h, err := solver.New().Hint(t.Context(), b, engine.Classic); err != nil || h.Alike < 2 || h.Flaw != (solver.Flaw{}) {
			t.Errorf("size %d: got %+v, %v", size, h, err)
		}
	}
}

func TestOfEqualMovesAHintNamesTheOneThatKeepsTheCorner(t *testing.T) {
	h, err := solver.New().Hint(t.Context(), board(t, 0, 0, 0, 4, 0, 2, 32, 16, 8), engine.Classic)
	if err != nil || h.Alike < 2 || h.Choices[0].Direction != engine.Left || h.Despite.Kind != 0 {
		t.Errorf("got %+v, %v", h, err)
	}
}
