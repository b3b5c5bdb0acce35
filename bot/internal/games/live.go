package games

import (
	"cmp"
	"time"

	"chat2048/engine"
	"chat2048/store"
)

// What a live [Actor] needs, who plays apart from any chat's messages.

// Visit opens a game for an actor who is known to be in their own chat, and returns them in the game's place.
//
// With no link it is the game that they have in hand. A link can be passed on, so it leads into another
// chat only if they have used the bot there or are its member, and from someone else's game to their own.
func (tx *Tx) Visit(a Actor, link store.GameID, isMember func(*store.Chat) bool) (Actor, *store.Game, *Refusal) {
	if r := isPerson(a); r != nil {
		return a, nil, r
	}
	if link == 0 {
		return a, tx.open(a, tx.atHand(a)), nil
	}
	g := tx.Game(link)
	if g == nil || tx.Chat(g.Place.Chat) == nil {
		return a, nil, refuse(GameGone)
	}
	terms, there := TermsOf(g.Kind), a
	there.Chat, there.Topic = tx.Chat(g.Place.Chat), g.Place.Topic
	notTheirs := mayPlay(there, g)
	switch {
	case notTheirs == nil && !terms.Communal, there.Chat.ID == a.Chat.ID && !terms.Private:
	case there.Chat.Embedded: // it has no members, and no room for a second game
		return tx.Visit(a, 0, isMember)
	case terms.Private, there.Chat.Private, !tx.hasUsed(there) && !isMember(there.Chat):
		return a, nil, refuse(Elsewhere)
	}
	if notTheirs == nil {
		g, _ = tx.Following(there, g.Kind, g.ID)
	}
	if notTheirs != nil || g == nil {
		g, _ = tx.Resume(there, tx.Game(link).Kind, Usual)
	}
	return there, tx.open(there, g), nil
}

// atHand passes over a game that has ended and can have no successor, and starts the chat's if need be.
func (tx *Tx) atHand(a Actor) *store.Game {
	g, _ := tx.InHand(a)
	if g != nil {
		g, _ = tx.Following(a, g.Kind, g.ID)
	}
	if g == nil || HasEnded(g) && !TermsOf(g.Kind).Assistable {
		g, _ = tx.Resume(a, store.ChatGame, Usual)
	}
	return g
}

func (tx *Tx) hasUsed(a Actor) bool {
	return tx.member(a.Chat.ID, a.Player.ID) != nil || tx.seat(a.Place(), a.Player.ID).Focus != 0
}

// Following returns a game of the actor's, or the one that has since taken its seat.
func (tx *Tx) Following(a Actor, kind store.Kind, id store.GameID) (*store.Game, *Refusal) {
	g := tx.Game(id)
	if (g == nil || g.Closed) && TermsOf(kind).Assistable {
		next := tx.Seated(a, kind)
		// A game that was carried here has no seat, nor has its successor.
		if held := tx.focus(a); held != nil && held.Home != "" && !TermsOf(kind).Communal && (g == nil || g.Home != "") {
			next = held
		}
		g = cmp.Or(next, g)
	}
	if g == nil {
		return nil, refuse(GameGone)
	}
	if r := mayPlay(a, g); r != nil {
		return nil, r
	}
	return g, nil
}

// VoteOf returns the actor's vote in a game's open round.
func (tx *Tx) VoteOf(a Actor, g *store.Game) (engine.Direction, bool) {
	v, err := tx.db.Vote(g, a.Player.ID)
	if tx.checkRead(err); v == nil {
		return 0, false
	}
	return v.Direction, true
}

// Counter returns the number that is kept with a key, or zero.
func (tx *Tx) Counter(key string) uint64 {
	n, err := tx.db.Counter(key)
	tx.check(err) // to take a damaged one for zero would play its inputs again
	return n
}

// SetCounter is [Tx.Remember] for what is numbered, so that one key serves for all.
func (tx *Tx) SetCounter(key string, n uint64, until time.Time) {
	tx.check(tx.db.SetCounter(key, n, until))
}
