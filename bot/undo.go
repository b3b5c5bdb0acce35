package bot

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// mayAssist reports whether the player may have help with a game, and tells them if not.
// Help marks the game, so nobody gets it in another's game unless a moderator allows that.
func (t *turn) mayAssist(g *store.Game) bool {
	alone := len(g.Credits) == 0 && g.Owner == t.player.ID || len(g.Credits) == 1 && g.Credits[0].Player == t.player.ID
	if !alone && !t.here.Assistance {
		t.tell("assist.off")
		return false
	}
	return true
}

// assist marks a game as assisted.
func (t *turn) assist(g *store.Game) {
	if !g.Assisted {
		g.Assisted = true
		t.redraw(g)
	}
}

func (t *turn) mayUndo(g *store.Game) bool {
	switch {
	case !t.isCasual(g) || !t.isOpen(g) || !t.mayAssist(g):
	case g.Position.Moves == 0:
		t.tell("undo.nothing")
	case lastMover(g) != t.player.ID:
		t.tell("undo.not_yours")
	default:
		return true
	}
	return false
}

func (t *turn) undo(g *store.Game) {
	if t.mayUndo(g) {
		t.takeBack(g)
		t.showMoved(g)
	}
}

func (t *turn) pressUndo(g *store.Game) {
	if g.Assisted || isOver(g) {
		t.undo(g)
	} else if t.mayUndo(g) {
		t.askAbout(g, "undo.ask", button.UndoYes, "")
	}
}

func (t *turn) confirmUndo(g *store.Game, _ string) {
	if t.mayUndo(g) {
		t.takeBack(g)
		t.revise(chat.View{Text: t.meanwhile})
	}
}

func (t *turn) takeBack(g *store.Game) {
	points := g.Position.Score - g.Previous.Score
	_, err := t.tx.Undo(g)
	t.check(err)
	credit := &g.Credits[t.enter(g, t.player.ID)]
	credit.Moves--
	credit.Points -= points
	if isShared(g) {
		t.join(g.Place.Chat, t.player.ID, -1, -points)
	}
	g.Assisted = true
	t.setFocus(g)
	t.afterMoves(g)
	t.meanwhile = t.say("undo.done", words.Number("Score", g.Position.Score))
}
