package store

import (
	"time"

	"chat2048/engine"
)

// A Day is a UTC day, counted from 1 January 1970.
type Day int

// A Streak is a run of days on which the daily puzzle was finished.
type Streak struct {
	Last   Day `cbor:"1,keyasint,omitzero" json:"last,omitzero"`
	Length int `cbor:"2,keyasint,omitzero" json:"length,omitzero"`
	Best   int `cbor:"3,keyasint,omitzero" json:"best,omitzero"`
	// The run before this one is kept, since a puzzle that is finished late can join the two.
	PriorLast   Day `cbor:"4,keyasint,omitzero" json:"prior_last,omitzero"`
	PriorLength int `cbor:"5,keyasint,omitzero" json:"prior_length,omitzero"`
}

// A DuelID names a duel. It is below 1<<63, and zero is no duel.
type DuelID uint64

// A DuelState is how far a duel has come.
type DuelState uint8

// The states of a duel.
const (
	DuelOffered DuelState = iota
	DuelPlaying
	DuelFinished
	// DuelDropped is a challenge that was declined, withdrawn or never answered.
	DuelDropped
)

// A Duel is a match between two players on the same tiles.
type Duel struct {
	ID         DuelID    `cbor:"1,keyasint,omitzero" json:"id,omitzero"`
	Place      Place     `cbor:"2,keyasint,omitzero" json:"place,omitzero"`
	State      DuelState `cbor:"3,keyasint,omitzero" json:"state,omitzero"`
	Challenger Side      `cbor:"4,keyasint,omitzero" json:"challenger,omitzero"`
	Opponent   Side      `cbor:"5,keyasint,omitzero" json:"opponent,omitzero"`
	Expires    time.Time `cbor:"6,keyasint,omitzero" json:"expires,omitzero"`
	// Size is the boards' size. It is zero in a duel from before there was a choice.
	Size int `cbor:"7,keyasint,omitzero" json:"size,omitzero"`
	// Open lets anyone accept the challenge. Opponent.Player is empty until then.
	Open bool `cbor:"8,keyasint,omitzero" json:"open,omitzero"`
	// Message is the one that shows the challenge.
	Message string `cbor:"9,keyasint,omitzero" json:"message,omitzero"`
}

// A Side is one player's half of a duel. Player is empty, and Game zero, once they are forgotten.
type Side struct {
	Player PlayerID `cbor:"1,keyasint,omitzero" json:"player,omitzero"`
	Game   GameID   `cbor:"2,keyasint,omitzero" json:"game,omitzero"`
	// Done says that the side has ended its game, with Score.
	Done     bool  `cbor:"3,keyasint,omitzero" json:"done,omitzero"`
	Score    int64 `cbor:"4,keyasint,omitzero" json:"score,omitzero"`
	Resigned bool  `cbor:"5,keyasint,omitzero" json:"resigned,omitzero"`
}

// A Rank is one player's entry on a leaderboard.
// Entries are ordered by higher Score, then earlier At, then Player byte by byte.
type Rank struct {
	// Leaderboard is a name of the caller's choosing.
	Leaderboard string      `cbor:"1,keyasint,omitzero" json:"leaderboard,omitzero"`
	Player      PlayerID    `cbor:"2,keyasint,omitzero" json:"player,omitzero"`
	Score       int64       `cbor:"3,keyasint,omitzero" json:"score,omitzero"`
	Tile        engine.Tile `cbor:"4,keyasint,omitzero" json:"tile,omitzero"`
	At          time.Time   `cbor:"5,keyasint,omitzero" json:"at,omitzero"`
	// Expires is when the entry may be dropped. It is zero for one that stays.
	Expires time.Time `cbor:"6,keyasint,omitzero" json:"expires,omitzero"`
	// Game and Moves say which game, and how many of its moves, made the result. The game may
	// have been deleted since, and an entry of format 1 has neither.
	Game  GameID `cbor:"7,keyasint,omitzero" json:"game,omitzero"`
	Moves int    `cbor:"8,keyasint,omitzero" json:"moves,omitzero"`
	// Marked is [Game.Marked].
	Marked bool `cbor:"9,keyasint,omitzero" json:"marked,omitzero"`
}

// A TimerKind says what a timer is for, and so what its subject names.
type TimerKind uint8

// The kinds of timer.
const (
	// RoundTimer closes a game's voting round.
	RoundTimer TimerKind = iota
	// DuelTimer ends a duel that has run out of time.
	DuelTimer
	// SummaryTimer posts a chat's daily standings.
	SummaryTimer
	// OwedTimer does what a commit left owing, such as posting a result. Its subject is the caller's own.
	OwedTimer
	// ReminderTimer reminds a player of the daily puzzle.
	ReminderTimer
	// CardTimer brings a chat's [Card] up to date.
	CardTimer
)

// A Timer is work that is due at some time. Kind and Subject together identify it.
type Timer struct {
	Kind    TimerKind `cbor:"1,keyasint,omitzero" json:"kind,omitzero"`
	Subject string    `cbor:"2,keyasint,omitzero" json:"subject,omitzero"`
	Due     time.Time `cbor:"3,keyasint,omitzero" json:"due,omitzero"`
	// Place is where the work takes effect.
	Place Place `cbor:"4,keyasint,omitzero" json:"place,omitzero"`
	// Since is when the work of an [OwedTimer] first became owed.
	Since time.Time `cbor:"5,keyasint,omitzero" json:"since,omitzero"`
}
