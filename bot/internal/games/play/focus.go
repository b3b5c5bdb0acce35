package play

import (
	"cmp"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// A player's focus is the game that they last opened or moved in a place. Commands that name no game act on it.

// Open stores the actor as a player, and makes a game their focus.
func Open(tx *ledger.Tx, a ledger.Actor, g *store.Game) *store.Game {
	tx.SavePlayer(a.Player)
	setFocus(tx, a, g)
	return g
}

func setFocus(tx *ledger.Tx, a ledger.Actor, g *store.Game) {
	if a.Player.ID == "" {
		return
	}
	groups.NoteActivity(tx, a)
	if seat := seatAt(tx, a.Place(), a.Player.ID); seat.Focus != g.ID {
		seat.Focus = g.ID
		tx.Check(tx.DB.PutSeat(seat))
	}
}

// focusOf returns the actor's focus, or nil if they have none or may no longer play it.
func focusOf(tx *ledger.Tx, a ledger.Actor) *store.Game {
	if g := tx.Game(seatAt(tx, a.Place(), a.Player.ID).Focus); g != nil && MayPlay(a, g) == nil {
		return g
	}
	return nil
}

// Focused returns the actor's focus, or the game that has replaced it, or else the chat's game.
func Focused(tx *ledger.Tx, a ledger.Actor) (*store.Game, *refuse.Refusal) {
	g := focusOf(tx, a)
	if g != nil && g.Closed && g.Terms().Seated {
		g = successor(tx, a, g.Kind, g)
	}
	if g == nil {
		g = Seated(tx, a, store.ChatGame)
	}
	return g, refuse.NoGame.If(g == nil)
}

// Current returns the game with an id, or the one that has replaced it, if the actor may play it.
// It takes the game's kind, since a game that nobody had moved in is deleted when it is replaced.
func Current(tx *ledger.Tx, a ledger.Actor, kind store.Kind, id store.GameID) (*store.Game, *refuse.Refusal) {
	g := tx.Game(id)
	if (g == nil || g.Closed) && kind.Terms().Seated {
		g = cmp.Or(successor(tx, a, kind, g), g)
	}
	if g == nil {
		return nil, refuse.GameGone.Always()
	}
	if !g.Terms().Private && groups.HasLeft(tx, a.Chat, a.Player.ID) {
		return nil, refuse.NotMember.Always()
	}
	return ifPlayable(a, g)
}

// Reopen opens the actor's own game in any chat, or a game of the actor's chat. If the game was
// replaced, it opens the replacement.
func Reopen(tx *ledger.Tx, a ledger.Actor, id store.GameID) (*store.Game, *refuse.Refusal) {
	g := tx.Game(id)
	if g == nil || tx.Chat(g.Place.Chat) == nil {
		return nil, refuse.GameGone.Always()
	}
	if r := MayPlay(a, g); r != nil {
		return nil, r
	}
	a.Chat, a.Topic = tx.Chat(g.Place.Chat), g.Place.Topic
	g, r := Current(tx, a, g.Kind, id)
	if r != nil {
		return nil, r
	}
	return Open(tx, a, g), nil
}

// successor returns the game that has replaced old in the actor's place, or nil. old is nil if that game was deleted.
func successor(tx *ledger.Tx, a ledger.Actor, kind store.Kind, old *store.Game) *store.Game {
	// A solo game that moved here from a group has no seat here, and neither has its replacement. So look in the focus.
	if g := focusOf(tx, a); g != nil && g != old && g.Home != "" && !kind.Terms().Communal && (old == nil || old.Home != "") {
		return g
	}
	return Seated(tx, a, kind)
}

// IsKnownIn reports whether the actor has ever used the bot in their place.
func IsKnownIn(tx *ledger.Tx, a ledger.Actor) bool {
	return tx.Member(a.Chat.ID, a.Player.ID) != nil || seatAt(tx, a.Place(), a.Player.ID).Focus != 0
}

// OpenLink opens the game that a link names, and also returns the actor, moved to the game's place.
// With no link it opens their focus. The actor is known to be in their own chat.
//
// A link can be passed on. So it leads into another chat only if isMember says so, and a link to someone else's solo game
// opens the actor's own solo game.
func OpenLink(tx *ledger.Tx, a ledger.Actor, link store.GameID, isMember groups.MemberCheck) (ledger.Actor, *store.Game, *refuse.Refusal) {
	if r := MustBePerson(a); r != nil {
		return a, nil, r
	}
	if link == 0 {
		g, _ := Focused(tx, a)
		if g == nil || g.HasEnded() && !g.Terms().Restartable {
			g, _ = Resume(tx, a, store.ChatGame, NoChoice)
		}
		return a, Open(tx, a, g), nil
	}
	g := tx.Game(link)
	if g == nil || tx.Chat(g.Place.Chat) == nil {
		return a, nil, refuse.GameGone.Always()
	}
	kind, there := g.Kind, a
	there.Chat, there.Topic = tx.Chat(g.Place.Chat), g.Place.Topic
	mayPlay := MayPlay(there, g) == nil
	theirs := mayPlay && !g.Terms().Communal
	hasBeenThere := theirs || IsKnownIn(tx, there)
	switch private := g.Terms().Private; {
	case theirs && (private || !there.Chat.IsGroup()), there.Chat.ID == a.Chat.ID && !private:
	case there.Chat.Embedded: // an inline message has no members, and cannot show a second game
		return OpenLink(tx, a, 0, isMember)
	case private, there.Chat.Private, !isMember(there.Chat, hasBeenThere && !groups.HasLeft(tx, there.Chat, a.Player.ID)):
		return a, nil, refuse.Elsewhere.Always()
	}
	g, _ = Current(tx, there, kind, link)
	if !mayPlay || g == nil {
		g, _ = Resume(tx, there, kind, NoChoice)
	}
	return there, Open(tx, there, g), nil
}
