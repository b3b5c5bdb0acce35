package games

import (
	"slices"
	"testing"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

func TestABlockedMoveOrRunChangesNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.together(ann, 3)
		w.playUntil(ann, id, func(g *store.Game) bool { return !slices.Contains(ways(g), engine.Left) })
		w.refuses(bob, runOf(id, engine.Left, engine.Left), refuse.Blocked)
		w.refuses(bob, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
			return second(play.Move(tx, a, tx.Game(id), engine.Left))
		}, refuse.Blocked)

		before := w.game(id)
		w.as(ann, func(tx *ledger.Tx, a ledger.Actor) {
			made, _ := play.Run(tx, a, tx.Game(id), []engine.Direction{engine.Left, ways(before)[0]})
			equal(w, "steps of a run that is blocked in part", len(made.Steps), 1)
			equal(w, "its points", made.Points, tx.Game(id).Position.Score-before.Position.Score)
		})
	})
}

func TestARunIsShorterInAnothersGame(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.together(ann, 6)
		circles := slices.Repeat([]engine.Direction{engine.Left, engine.Up, engine.Right, engine.Down}, 17)
		w.refuses(ann, runOf(id, circles[:65]...), refuse.RunTooLong)
		w.does(ann, runOf(id, circles[:64]...))
		w.refuses(bob, runOf(id, circles[:9]...), refuse.RunTooLong)
		w.does(bob, runOf(id, circles[:8]...))
		w.refuses(ann, runOf(id, circles[:9]...), refuse.RunTooLong)
	})
}

func TestOnlyThoseWhoseGameItIsMayMove(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refuses(bob, push(w.solo(ann, 4), 0), refuse.NotYours)
		id := w.together(ann, 4)
		w.refuses(ann.in(pub), push(id, 0), refuse.Elsewhere)
		w.refuses(person{chat: club}, push(id, 0), refuse.Anonymous)
		w.move(ann, id, 1)
		w.startOver(ann, id)
		w.refuses(ann, push(id, 0), refuse.Replaced)
	})
}

func TestNobodyMovesTwiceInARowWhenTakingTurns(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setUp(mod, func(c *store.Chat) { c.Mode = store.TakeTurns })
		id := w.together(ann, 4)
		w.move(ann, id, 1)
		w.refuses(ann, push(id, 0), refuse.NotYourTurn)
		w.move(bob, id, 1)
		w.move(ann, id, 1)
		w.move(ann, w.solo(ann, 4), 2)
	})
}
