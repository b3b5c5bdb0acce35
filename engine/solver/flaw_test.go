package solver_test

import (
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
			4, 0, 128), engine.Down, engine.Left, solver.Flaw{Kind: solver.SplitsPair, Tile: 5}},
		"a pair can still be merged": {board(t,
			0, 0, 0,
			32, 32, 0,
			0, 0, 128), engine.Down, engine.Left, solver.Flaw{}},
		"a 2 is walled in": {board(t,
			2, 0, 16,
			8, 0, 0,
			0, 0, 0), engine.Left, engine.Down, solver.Flaw{Kind: solver.WallsIn, Tile: 1}},
		"a 2 was walled in already": {board(t,
			2, 16, 0,
			8, 0, 4,
			0, 0, 0), engine.Left, engine.Down, solver.Flaw{}},
		"less room": {board(t,
			2, 2, 4,
			4, 4, 8,
			8, 0, 0), engine.Down, engine.Left, solver.Flaw{Kind: solver.Crowds, Figure: 2, Instead: 4}},
	} {
		if got := solver.FlawOf(c.board, engine.Classic, c.move, c.better); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestHintGivesItsReason(t *testing.T) {
	h, err := solver.New().Hint(t.Context(), board(t,
		256, 128, 4,
		64, 32, 2,
		16, 8, 0), engine.Classic)
	if err != nil || h.Choices[0].Direction != engine.Down || h.Alike != 1 || h.Rival != engine.Right || h.Flaw.Kind != solver.RisksEnd {
		t.Errorf("got %+v, %v", h, err)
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
