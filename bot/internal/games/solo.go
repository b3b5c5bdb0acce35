package games

import (
	"cmp"

	"chat2048/store"
)

// CanBeMadeOwn reports whether a game is a group's that one person alone has played so far.
func CanBeMadeOwn(g *store.Game, c *store.Chat) bool {
	return TermsOf(g.Kind).Communal && IsGroup(c) && OnlyPlayer(g) != "" && !HasEnded(g) && !hasRound(g)
}

// MakeOwn turns a group's game that only the actor has played into their solo game, in place of any that they have here.
func (tx *Tx) MakeOwn(a Actor, g *store.Game, sure bool) *Refusal {
	solo := tx.Seated(a, store.SoloGame)
	if r := cmp.Or(
		mayPlay(a, g), isOpen(g),
		refuseIf(!CanBeMadeOwn(g, a.Chat) || OnlyPlayer(g) != a.Player.ID, NotAlone),
		refuseIf(isCostly(solo) && !sure, Unconfirmed),
	); r != nil {
		return r
	}
	tx.fill(tx.seat(g.Place, ""), 0)
	g.Kind, g.Owner = store.SoloGame, a.Player.ID
	tx.touch(a, tx.seatGame(a, g), GameChanged)
	if solo != nil && !solo.Closed {
		tx.makeWay(a, solo, g)
	}
	return nil
}

// CanBeCarriedOn reports whether a game is a solo game that is being played in a group.
func CanBeCarriedOn(g *store.Game, c *store.Chat) bool {
	terms := TermsOf(g.Kind)
	return !terms.Communal && !terms.Private && IsGroup(c) && !HasEnded(g)
}

// CarryOn opens a solo game of the actor's in their private chat. It still counts for the group where it began.
func (tx *Tx) CarryOn(a Actor, id store.GameID) (*store.Game, *Refusal) {
	g := tx.Game(id)
	if g == nil || TermsOf(g.Kind).Communal || TermsOf(g.Kind).Private || !a.Chat.Private {
		return nil, refuse(GameGone)
	}
	if r := cmp.Or(mayPlay(a, g), isOpen(g)); r != nil {
		if r.Is(NotYours) {
			r.Owner = "" // their name is not for this chat
		}
		return nil, r
	}
	if from := tx.Chat(g.Place.Chat); from != nil && IsGroup(from) {
		g.Home = from.ID
		tx.SaveGame(g)
		tx.join(from.ID, a.Player.ID) // they may not have moved there yet
	}
	return tx.open(a, g), nil
}
