package games

import (
	"cmp"
	"slices"

	"chat2048/store"
)

// AllowsHelp reports whether a game's players may undo and have hints, in its chat.
func (tx *Tx) AllowsHelp(g *store.Game, c *store.Chat) bool {
	return TermsOf(g.Kind).Assistable && (!IsShared(g) || tx.Settings(c).Assistance)
}

// mayAssist keeps help, which marks a game, to those who play it. In a shared one, a moderator must allow it too.
func (tx *Tx) mayAssist(a Actor, g *store.Game) *Refusal {
	id := a.Player.ID
	return cmp.Or(
		isPerson(a), mayPlay(a, g), takesHelp(g), isOpen(g),
		refuseIf(!tx.AllowsHelp(g, a.Chat), HelpIsOff),
		refuseIf(!tx.hasPlayed(g, id) && (g.Players() > 0 || g.Owner != id), Bystander),
	)
}

// askFirst refuses the help that would first mark a game worth asking about, until the actor is sure.
func askFirst(g *store.Game, sure bool) *Refusal {
	return refuseIf(!sure && !g.Assisted && !IsOver(g) && g.Position.Moves >= worthAsking, Unconfirmed)
}

func (tx *Tx) markAssisted(a Actor, g *store.Game) {
	if !g.Assisted {
		tx.keepEarned(g)
		g.Assisted = true
		tx.touch(a, g, GameChanged)
	}
}

// Undo takes back the newest move, if it is the actor's, and marks the game as assisted.
// A move that was voted for is that of all who did.
func (tx *Tx) Undo(a Actor, g *store.Game, sure bool) *Refusal {
	sharers, err := tx.db.Sharers(g)
	tx.checkRead(err)
	_, own := tx.creditOf(g, a.Player.ID)
	if r := cmp.Or(
		tx.mayAssist(a, g),
		refuseIf(g.Position.Moves == 0, NothingToUndo),
		refuseIf(hasRound(g), RoundOpen),
		refuseIf(!slices.Contains(sharers, own), NotYourMove),
		askFirst(g, sure),
	); r != nil {
		return r
	}
	tx.markAssisted(a, g)
	tx.takeCreditBack(g, sharers)
	_, err = tx.db.Undo(g)
	tx.check(err)
	tx.takeInHand(a, g)
	tx.afterMoves(a, g)
	return nil
}

// takeCreditBack takes a game's newest move off the credits with these numbers, and off all totals.
func (tx *Tx) takeCreditBack(g *store.Game, numbers []int) {
	var credits []store.Credit
	var players []store.PlayerID
	if len(numbers) == 1 {
		c, err := tx.db.CreditAt(g, numbers[0])
		tx.checkRead(err)
		credits = append(credits, c)
	} else {
		all := tx.Credits(g)
		if slices.Max(numbers) >= len(all) {
			return // they could not be read
		}
		for _, number := range numbers {
			credits, players = append(credits, all[number]), append(players, all[number].Player)
		}
		tx.expectPlayers(g, players)
	}
	for i, c := range credits {
		tx.credit(g, c, numbers[i], -1, g.Previous.Score-g.Position.Score)
	}
	if c := tx.Chat(g.Place.Chat); c != nil && IsShared(g) {
		c.Tally.Moves = max(0, c.Tally.Moves-1)
		tx.SaveChat(c)
	}
}

// Hint lets the actor be told the best move, and marks the game as assisted.
func (tx *Tx) Hint(a Actor, g *store.Game, sure bool) *Refusal {
	r := cmp.Or(takesHelp(g), isOpen(g), refuseIf(IsOver(g), GameOver), tx.mayAssist(a, g), askFirst(g, sure))
	if r == nil {
		tx.markAssisted(a, g)
	}
	return r
}

// GameToStudy returns a game that the actor names, if they may play it where they are or have played it anywhere.
func (tx *Tx) GameToStudy(a Actor, id store.GameID) (*store.Game, *Refusal) {
	if g := tx.Game(id); g != nil && tx.tookPart(a, g) {
		return g, nil
	}
	return tx.GameFor(a, id)
}

func (tx *Tx) tookPart(a Actor, g *store.Game) bool {
	return a.Player.ID != "" && (g.Owner == a.Player.ID || tx.hasPlayed(g, a.Player.ID))
}

// MayReplay says whether the actor may see a game's moves now.
func (tx *Tx) MayReplay(a Actor, g *store.Game) *Refusal {
	if r := mayPlay(a, g); r != nil && !tx.tookPart(a, g) {
		return r
	}
	return cmp.Or(TermsOf(g.Kind).mayStudy(tx, g), refuseIf(g.Position.Moves == 0, NothingToStudy))
}

// IsSecretIn reports whether a game must be kept from the others in a chat: by its kind, or as it was played in another.
func IsSecretIn(g *store.Game, c *store.Chat) bool {
	return !c.Private && (TermsOf(g.Kind).Private || g.Place.Chat != c.ID)
}

// Review lets the actor be told what the coach makes of a game. One in progress is marked as assisted.
func (tx *Tx) Review(a Actor, g *store.Game, sure bool) *Refusal {
	// A game that takes no help is studied only once it no longer counts.
	if r := tx.MayReplay(a, g); r != nil || HasEnded(g) || !TermsOf(g.Kind).Assistable {
		return r
	}
	r := cmp.Or(tx.mayAssist(a, g), askFirst(g, sure))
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
