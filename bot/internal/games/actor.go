package games

import (
	"cmp"
	"errors"

	"chat2048/store"
)

// An Actor is someone who acts in a place. Its records belong to one transaction.
type Actor struct {
	// Player has an empty ID if the actor is anonymous.
	Player *store.Player
	Chat   *store.Chat
	Topic  string
	Rights Rights
	// Live says that the actor sees each move as it is made, and so does not wait for the game's board.
	Live bool
}

// Rights say whether an actor is a moderator of their chat.
type Rights uint8

// The rights. An action that depends on RightsUnknown undoes its transaction with [ErrRightsUnknown].
const (
	RightsNone Rights = iota
	RightsModerator
	RightsUnknown
)

// ErrRightsUnknown asks for the transaction to be run again, with the actor's rights known.
var ErrRightsUnknown = errors.New("the actor's rights must be looked up")

// Place is where the actor is.
func (a Actor) Place() store.Place { return store.Place{Chat: a.Chat.ID, Topic: a.Topic} }

// IsModerator is true of everyone in their own private chat.
func (tx *Tx) IsModerator(a Actor) bool {
	if a.Chat.Private {
		return true
	}
	if a.Rights == RightsUnknown {
		tx.check(ErrRightsUnknown)
	}
	return a.Rights == RightsModerator
}

// Meet keeps the name and the locale that a platform reports for the actor, if it does.
// A stranger is stored only once they play.
func (tx *Tx) Meet(a Actor, name, locale string) {
	p := a.Player
	name, locale = cmp.Or(name, p.Name), cmp.Or(locale, p.Locale)
	if p.ID == "" || name == p.Name && locale == p.Locale {
		return
	}
	if p.Name, p.Locale = name, locale; !tx.strangers[p.ID] {
		tx.SavePlayer(p)
	}
}
