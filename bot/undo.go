package bot

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (t *turn) undo(g *store.Game) delivery.Answer {
	if r := t.tx.Undo(t.actor, g, false); r != nil {
		return t.askOrRefuse(r, g, "undo.ask", button.UndoYes, "")
	}
	return delivery.Board{Game: g, InterimNotice: t.say("undo.done", words.Number("Score", g.Position.Score))}
}

func (t *turn) confirmUndo(g *store.Game, _ string) delivery.Answer {
	if r := t.tx.Undo(t.actor, g, true); r != nil {
		return t.refuse(r)
	}
	return t.conclude("undo.done", words.Number("Score", g.Position.Score))
}
