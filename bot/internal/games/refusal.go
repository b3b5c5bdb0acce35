package games

import "chat2048/store"

// A Refusal says why an action was not taken. An action that is taken returns a nil one.
type Refusal struct {
	Reason Reason
	// Limit is the longest run, for RunTooLong.
	Limit int
	// Owner is whose game it is, for NotYours.
	Owner store.PlayerID
}

// Is reports whether there is a refusal, and it is for this reason.
func (r *Refusal) Is(reason Reason) bool { return r != nil && r.Reason == reason }

// A Reason is the rule behind a refusal.
type Reason uint8

// The reasons.
const (
	// Unconfirmed says that the action costs something, and is taken once the actor says that they are sure.
	Unconfirmed Reason = iota
	// Lapsed says that what the actor was sure of no longer holds.
	Lapsed
	Anonymous

	NoGame
	GameGone
	Elsewhere
	NotYours
	GameOver
	Replaced
	// ContestEnded is Replaced for a game that takes no help.
	ContestEnded
	// NoHelp refuses runs, undo, hints and starting over, by the game's [Terms].
	NoHelp
	MayNotEnd

	Blocked
	RunTooLong
	NotYourTurn

	// HelpIsOff refuses help in a game that others are playing.
	HelpIsOff
	// Bystander refuses help to one who has not moved in the game.
	Bystander
	NothingToUndo
	RoundOpen
	NotYourMove
	NothingToStudy
	DayNotOver
	DuelNotOver

	DailyUsed
	NothingToShare
	AlreadyShared
	NoReplay
	NotInGroup
	NotModerator
	// NotAlone refuses to make a game one's own that is not.
	NotAlone

	NoDuel
	DuelGone
	NotYourDuel
	DuelWithSelf
	DuelNeedsGroup
	// DuelUnderWay, DuelAwaitsOther and DuelOfferedElsewhere refuse a second duel between two players.
	DuelUnderWay
	DuelAwaitsOther
	DuelOfferedElsewhere
	DuelTooLarge
	TooManyDuels
	OwnChallenge
	NotYourChallenge
	AlreadyAccepted

	// Reasons counts the reasons.
	Reasons
)

func refuse(reason Reason) *Refusal { return &Refusal{Reason: reason} }

// refuseIf returns nil unless the rule applies. [cmp.Or] picks the first of several.
func refuseIf(applies bool, reason Reason) *Refusal {
	if applies {
		return refuse(reason)
	}
	return nil
}
