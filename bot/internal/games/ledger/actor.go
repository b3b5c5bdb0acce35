package ledger

import (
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
	// InApp says that the actor plays in the app, and so does not wait for the game's board in the chat.
	InApp bool
}

// Rights say whether an actor is a moderator of their chat.
type Rights uint8

// The rights. An action that depends on RightsUnknown rolls its transaction back with [ErrRightsUnknown].
const (
	RightsNone Rights = iota
	RightsModerator
	RightsUnknown
)

// ErrRightsUnknown asks for the transaction to be run again, with the actor's rights known.
var ErrRightsUnknown = errors.New("the actor's rights must be looked up")

// A MembershipUnknownError is an [ErrRightsUnknown] that asks whether the actor is in a group other than their chat.
type MembershipUnknownError struct{ Group *store.Chat }

func (*MembershipUnknownError) Error() string { return "the actor's membership must be looked up" }
func (*MembershipUnknownError) Unwrap() error { return ErrRightsUnknown }

// Place is where the actor is.
func (a Actor) Place() store.Place { return store.Place{Chat: a.Chat.ID, Topic: a.Topic} }

// IsModerator reports whether the actor moderates their chat. In a private chat the player always counts as a moderator.
func (tx *Tx) IsModerator(a Actor) bool {
	if a.Chat.Private {
		return true
	}
	if a.Rights == RightsUnknown {
		tx.Check(ErrRightsUnknown)
	}
	return a.Rights == RightsModerator
}
