package store

import (
	"math/rand/v2"
	"testing"

	"chat2048/engine"
)

// testPlayAndUndo wanders back and forth over the ends of segments, beside a plain list of positions.
func testPlayAndUndo(t *testing.T, s *Store) {
	first := newGame(1, ChatGame, ann, group)
	update(t, s, func(tx *Tx) { must(tx.PutGame(first)) })
	random := rand.New(rand.NewPCG(1, 2))
	positions := []Position{{}, first.Position}
	var moves []Move

	step := func(tx *Tx, g *Game, forward bool) {
		if forward {
			m := Move{Direction: engine.Direction(random.IntN(4)), Mover: max(random.IntN(6)-3, 0)}
			next, wantStep, wantMoved := g.At(g.Position).Play(m.Direction)
			step, moved, err := tx.Play(g, m)
			ok(t, err)
			equal(t, "step", step == wantStep && moved == wantMoved, true)
			if moved {
				positions, moves = append(positions, PositionOf(next)), append(moves, m)
			}
		} else {
			equal(t, "undone", got(tx.Undo(g)), len(moves) > 0)
			if len(moves) > 0 {
				positions, moves = positions[:len(positions)-1], moves[:len(moves)-1]
			}
		}
		equal(t, "previous and present", []Position{g.Previous, g.Position}, positions[len(positions)-2:])
		if last, made := g.LastMove(); len(moves) > 0 && (!made || last != moves[len(moves)-1]) {
			t.Fatalf("the last move is %v, want %v", last, moves[len(moves)-1])
		}
	}
	for _, target := range []int{1, 0, 64, 65, 64, 63, 66, 200, 127, 129, 20, 193, 0, 70} {
		update(t, s, func(tx *Tx) {
			g := got(tx.Game(1))
			for len(moves) != target {
				step(tx, g, len(moves) < target)
			}
			if target == 0 {
				step(tx, g, false)
				rewound := *g
				rewound.FirstUndo, rewound.Undone = 0, nil
				equal(t, "the game with all undone", &rewound, first)
				equal(t, "its moves before the first undo", len(got(tx.OriginalHistory(g))), 1)
			}
			equal(t, "the record is small", len(g.Recent.Directions) <= segmentMoves, true)
			must(tx.PutGame(g))
		})
		view(t, s, func(tx *Tx) { equal(t, "history", got(tx.History(got(tx.Game(1)))), append([]Move(nil), moves...)) })
		sound(t, s)
	}
	update(t, s, func(tx *Tx) {
		_, _, err := tx.Play(first, Move{Direction: engine.Directions})
		failsSaying(t, err, "is no move")
	})
}

func testCheckReplays(t *testing.T, s *Store) {
	populate(t, s)
	equal(t, "report", got(s.Check(t.Context())), Report{Games: 7, Players: 2, Chats: 3})
	update(t, s, func(tx *Tx) {
		g := got(tx.Game(11))
		g.Position.Score++
		must(tx.PutGame(g), segments.delete(tx, segmentKey(10, 64)))
		_, err := tx.History(got(tx.Game(10)))
		failsWith(t, err, ErrDamaged)
	})
	equal(t, "damage", got(s.Check(t.Context())).Damaged, []string{
		"games 10: the moves after 0 are missing",
		"games 11: its moves do not lead to its position",
	})
	update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
}
