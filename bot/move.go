package bot

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

func (t *turn) pressMove(d button.Data) delivery.Answer {
	direction, ok := typed.Direction(d.Arg)
	if !ok {
		return t.tell("button.unknown")
	}
	return onGame(func(t *turn, g *store.Game) delivery.Answer { return t.move(g, direction) })(t, d)
}

// reactedGame returns the game in the message that was reacted to, if this player plays it with reactions.
func (t *turn) reactedGame() *store.Game {
	if t.actor.Player.ID == "" {
		return nil
	}
	for _, kind := range []store.Kind{store.ChatGame, store.SoloGame} {
		g := t.tx.Seated(t.actor, kind)
		if g != nil && delivery.Shows(t.event.Message, g, t.actor.Chat) && t.platform.lookOf(t.tx, g, t.actor.Chat).controls != chat.Buttons {
			return g
		}
	}
	return nil
}

// move handles an arrow on a board, be it a button or a reaction. One that is blocked is answered in silence.
func (t *turn) move(g *store.Game, d engine.Direction) delivery.Answer {
	result, r := t.tx.Move(t.actor, g, d)
	switch {
	case r.Is(games.Blocked):
		return delivery.Board{Game: g}
	case r != nil:
		return t.refuse(r)
	}
	return t.showMoves(g, []engine.Direction{d}, result)
}

func (t *turn) typeMoves() delivery.Answer {
	moves, bad := t.platform.vocabulary.Moves(t.event.Args)
	switch {
	case t.event.Command == "" && len(moves) == 0:
		return t.tell("command.text")
	case bad != "":
		return t.tell("move.bad", quoted(bad))
	case len(moves) == 0:
		return t.tell("move.none")
	}
	return onBoardInHand(func(t *turn, g *store.Game) delivery.Answer {
		result, r := t.tx.Run(t.actor, g, moves)
		if r != nil {
			return t.refuse(r)
		}
		return t.showMoves(g, moves, result)
	})(t)
}

func (t *turn) showMoves(g *store.Game, moves []engine.Direction, result games.Result) delivery.Board {
	arrow, points, score := words.Text("Arrow", chat.Arrow(moves[0])), words.Number("Points", result.Points), words.Number("Score", g.Position.Score)
	var notice string
	switch {
	case result.Voted:
		notice = t.say("vote.cast", arrow)
	case len(moves) > 1:
		notice = t.say("move.run", words.Number("Count", len(result.Steps)), points, score)
	default:
		notice = t.say("move.result", arrow, points, score)
	}
	if games.IsOver(g) {
		notice += " · " + t.say("board.over")
	}
	return delivery.Board{Game: g, InterimNotice: notice}
}
