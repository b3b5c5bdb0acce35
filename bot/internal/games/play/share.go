package play

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// Share has the result of a game that has ended posted, once in any chat, and returns where. From a private
// chat it goes to the group that the game counts for, if there is one that the bot can write to.
func Share(tx *ledger.Tx, a ledger.Actor, g *store.Game) (store.Place, *refuse.Refusal) {
	if r := cmp.Or(
		MayPlay(a, g),
		refuse.Invalid.If(!g.Terms().Shareable || !g.Counted || !g.HasEnded() || a.Chat.Embedded),
	); r != nil {
		return store.Place{}, r
	}
	place, origin := a.Place(), store.Place{Chat: g.Home}
	if g.Terms().Daily {
		origin = a.Player.Daily.Origin
	}
	if c := tx.Chat(origin.Chat); a.Chat.Private && c.CanPost() && !groups.HasLeft(tx, c, a.Player.ID) {
		place = groups.HomeOr(tx, c, origin)
	}
	if slices.Contains(g.SharedIn, place.Chat) {
		return store.Place{}, refuse.AlreadyShared.Always()
	}
	g.SharedIn = append(g.SharedIn, place.Chat)
	tx.SaveGame(g)
	tx.Enqueue(ledger.Job{Kind: ledger.PostResult, Game: g.ID, Place: place})
	return place, nil
}
