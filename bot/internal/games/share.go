package games

import (
	"cmp"

	"chat2048/store"
)

// Share has the result of a game that has ended posted, once, and returns where. From a private
// chat it goes to the group that the game counts for, if there is one that the bot can write to.
func (tx *Tx) Share(a Actor, g *store.Game) (store.Place, *Refusal) {
	if r := cmp.Or(
		mayPlay(a, g),
		refuseIf(!TermsOf(g.Kind).shareable || !g.Counted || !HasEnded(g) || a.Chat.Embedded, NothingToShare),
		refuseIf(g.Shared, AlreadyShared),
	); r != nil {
		return store.Place{}, r
	}
	place, origin := a.Place(), store.Place{Chat: g.Home}
	if TermsOf(g.Kind).Private {
		origin = a.Player.Daily.Origin
	}
	if c := tx.Chat(origin.Chat); a.Chat.Private && canPostIn(c) {
		place = tx.homeOr(c, origin)
	}
	g.Shared = true
	tx.SaveGame(g)
	tx.owe(Change{Kind: ResultShared, Game: g.ID, Place: place})
	return place, nil
}
