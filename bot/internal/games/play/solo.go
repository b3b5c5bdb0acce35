package play

import (
	"cmp"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// CanBeMadeOwn reports whether a game is a group's game that only one person has played so far.
func CanBeMadeOwn(g *store.Game, c *store.Chat) bool {
	return g.Terms().Communal && c.IsGroup() && g.OnlyPlayer() != "" && !hasSeveralPlayers(g) && !g.HasEnded() && !g.HasRound()
}

// MakeOwn turns a group's game that only the actor has played into their solo game, which replaces
// their current solo game here.
func MakeOwn(tx *ledger.Tx, a ledger.Actor, g *store.Game, c Consent) *refuse.Refusal {
	solo := Seated(tx, a, store.SoloGame)
	if solo == g { // a double click
		return nil
	}
	if r := cmp.Or(
		c.CoversGame(g), MayPlay(a, g), MustBeOpen(g),
		refuse.NotAlone.If(!CanBeMadeOwn(g, a.Chat) || g.OnlyPlayer() != a.Player.ID),
		refuse.ConfirmMakeOwn.AskIf(isCostlyToEnd(solo) && !c.Given),
	); r != nil {
		return r
	}
	fillSeat(tx, seatAt(tx, g.Place, ""), 0)
	g.Kind, g.Owner = store.SoloGame, a.Player.ID
	tx.TouchAs(a, seatGame(tx, a, g), ledger.GameChanged)
	if solo != nil && !solo.Closed {
		closeReplaced(tx, a, solo, g)
	}
	return nil
}

// isSolo reports whether a game sits in its owner's seat, and not in the chat's.
func isSolo(g *store.Game) bool { return g.Terms().Seated && !g.Terms().Communal }

// CanGoPrivate reports whether a game is a solo game in progress in a group.
func CanGoPrivate(g *store.Game, c *store.Chat) bool {
	return isSolo(g) && c.IsGroup() && !g.HasEnded()
}

// GoPrivate opens a solo game of the actor's in their private chat. It still counts for the group where it began.
func GoPrivate(tx *ledger.Tx, a ledger.Actor, id store.GameID) (*store.Game, *refuse.Refusal) {
	g := tx.Game(id)
	if g == nil || !isSolo(g) || !a.Chat.Private {
		return nil, refuse.GameGone.Always()
	}
	// Unlike MayPlay, this refusal names no owner, as the name may not be shown in this chat.
	if r := cmp.Or(refuse.NotYours.If(MayPlay(a, g) != nil), MustBeOpen(g)); r != nil {
		return nil, r
	}
	if from := tx.Chat(g.Place.Chat); from != nil && from.IsGroup() {
		g.Home = from.ID
		tx.SaveGame(g)
		groups.Join(tx, from.ID, a.Player.ID) // they may not have moved there yet
	}
	return Open(tx, a, g), nil
}
