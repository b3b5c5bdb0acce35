package play

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// Share queues the posting of a game's score, at most once in each chat, and returns the place. From a private
// chat, the score goes to the group that the game was played in or counts for, if the bot can post there
// and the player is still a member.
func Share(tx *ledger.Tx, a ledger.Actor, g *store.Game, isMember groups.MemberCheck) (store.Place, *refuse.Refusal) {
	if r := MayPlay(a, g); r != nil && !tookPart(tx, a, g) {
		return store.Place{}, r
	}
	if !CanBeShared(g) || a.Chat.Embedded {
		return store.Place{}, refuse.Invalid.Always()
	}
	if from := tx.Chat(g.Place.Chat); g.Terms().Communal && g.OnlyPlayer() != a.Player.ID && a.Chat.IsGroup() && (from == nil || from.GroupID() != a.Chat.GroupID()) {
		return store.Place{}, refuse.Elsewhere.Always() // the result would name other players outside their group
	}
	place, origin := a.Place(), g.Place
	switch {
	case g.Terms().Daily:
		origin = a.Player.Daily.Origin
	case g.Terms().InMatch:
		origin = cmp.Or(tx.Match(g.Match), &store.Match{}).Place
	case g.Home != "":
		origin = store.Place{Chat: g.Home}
	}
	if c := tx.Chat(origin.Chat); a.Chat.Private && c.CanPost() && c.IsGroup() && groups.IsStillIn(tx, c, a.Player.ID, isMember) {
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

// CanBeShared reports whether a game has a score that may be shared. A daily puzzle must have ended,
// and a match must have ended for everyone.
func CanBeShared(g *store.Game) bool {
	return g.Position.Moves > 0 && (!g.Terms().Private || g.HasEnded()) && (!g.Terms().InMatch || g.Closed)
}
