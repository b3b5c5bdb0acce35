package commands

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/views"
	"chat2048/engine"
	"chat2048/store"
)

func pressMove(t *turn, d button.Data) delivery.Answer {
	direction, ok := typed.Direction(d.Arg)
	if !ok {
		return t.tell("button.unknown")
	}
	return onGame(func(t *turn, g *store.Game) delivery.Answer { return move(t, g, direction) })(t, d)
}

// reactedGame returns the game in the message that was reacted to, if this player plays it with reactions.
func reactedGame(t *turn) *store.Game {
	if t.actor.Player.ID == "" {
		return nil
	}
	for _, kind := range []store.Kind{store.ChatGame, store.SoloGame} {
		if g := play.Seated(t.Tx, t.actor, kind); g != nil && delivery.Shows(t.event.Message, g, t.In) && t.TakesReactions(t.Tx, g, t.In) {
			return g
		}
	}
	return nil
}

// move handles an arrow on a board, be it a button or a reaction. A blocked move gets no notice.
func move(t *turn, g *store.Game, d engine.Direction) delivery.Answer {
	if delivery.HidesNewDeal(g) {
		t.Tx.Touch(g)
		return delivery.Board{Game: g}
	}
	result, r := play.Move(t.Tx, t.actor, g, d)
	switch {
	case r.Is(refuse.Blocked):
		return delivery.Board{Game: g}
	case r != nil && g.Terms().Timed:
		return raceBoard(t, g, r)
	case r != nil:
		return t.refuse(r)
	}
	return delivery.Board{Game: g, InterimNotice: views.MoveResult(t.Speaker, g, []engine.Direction{d}, result)}
}

// typeMoves handles the command `move`, and any other text in a private chat.
func typeMoves(t *turn) delivery.Answer {
	moves, bad := t.vocabulary.Moves(t.event.Args)
	switch {
	case t.event.Command == "" && len(moves) == 0 && !t.vocabulary.LooksLikeMoves(t.event.Args):
		return t.tell("command.text")
	case bad != "":
		return t.tell("move.bad", views.Word(bad))
	case len(moves) == 0:
		return t.tell("move.none")
	}
	return onFocusedBoard(func(t *turn, g *store.Game) delivery.Answer {
		result, r := play.Run(t.Tx, t.actor, g, moves)
		if r != nil {
			return t.refuse(r)
		}
		return delivery.Board{Game: g, InterimNotice: views.MoveResult(t.Speaker, g, moves, result)}
	})(t)
}
