package games

import (
	"cmp"

	"chat2048/store"
)

// AllowsHelp reports whether a game's players may undo and have hints, in its chat.
func AllowsHelp(g *store.Game, c *store.Chat) bool {
	return TermsOf(g.Kind).Assistable && (!IsShared(g) || c.Assistance)
}

// mayAssist keeps help, which marks a game, out of another's game unless a moderator allows it.
func mayAssist(a Actor, g *store.Game) *Refusal {
	alone := len(g.Credits) == 0 && g.Owner == a.Player.ID || onlyPlayer(g) == a.Player.ID
	return cmp.Or(isPerson(a), mayPlay(a, g), takesHelp(g), isOpen(g), refuseIf(!alone && !a.Chat.Assistance, HelpIsOff))
}

// askFirst refuses the help that would first mark a game, until the actor is sure.
func askFirst(g *store.Game, sure bool) *Refusal {
	return refuseIf(!sure && !g.Assisted && !IsOver(g), Unconfirmed)
}

func (tx *Tx) markAssisted(a Actor, g *store.Game) {
	if !g.Assisted {
		g.Assisted = true
		tx.touch(a, g, GameChanged)
	}
}

// Undo takes back the newest move, if it is the actor's, and marks the game as assisted.
func (tx *Tx) Undo(a Actor, g *store.Game, sure bool) *Refusal {
	if r := cmp.Or(
		mayAssist(a, g),
		refuseIf(g.Position.Moves == 0, NothingToUndo),
		refuseIf(tx.LastMover(g) != a.Player.ID, NotYourMove),
		askFirst(g, sure),
	); r != nil {
		return r
	}
	points := g.Position.Score - g.Previous.Score
	_, err := tx.db.Undo(g)
	tx.check(err)
	tx.credit(g, a.Player.ID, -1, -points)
	g.Assisted = true
	tx.takeInHand(a, g)
	tx.afterMoves(a, g)
	return nil
}

// Hint lets the actor be told the best move, and marks the game as assisted.
func (tx *Tx) Hint(a Actor, g *store.Game, sure bool) *Refusal {
	r := cmp.Or(takesHelp(g), isOpen(g), refuseIf(IsOver(g), GameOver), mayAssist(a, g), askFirst(g, sure))
	if r == nil {
		tx.markAssisted(a, g)
	}
	return r
}

// MayReplay says whether the actor may see a game's moves now.
func (tx *Tx) MayReplay(a Actor, g *store.Game) *Refusal {
	return cmp.Or(mayPlay(a, g), TermsOf(g.Kind).mayStudy(tx, g), refuseIf(g.Position.Moves == 0, NothingToStudy))
}

// Review lets the actor be told what the coach makes of a game. One in progress is marked as assisted.
func (tx *Tx) Review(a Actor, g *store.Game, sure bool) *Refusal {
	if r := tx.MayReplay(a, g); r != nil || HasEnded(g) {
		return r
	}
	if !TermsOf(g.Kind).Assistable {
		tx.markAssisted(a, g) // its terms let it be studied, as a daily puzzle's do after its day
		return nil
	}
	r := cmp.Or(mayAssist(a, g), askFirst(g, sure))
	if r == nil {
		tx.markAssisted(a, g)
	}
	return r
}

// History returns every move of a game. A long one takes a while, so read it in a view.
func (tx *Tx) History(g *store.Game) []store.Move {
	moves, err := tx.db.History(g)
	tx.check(err)
	return moves
}
