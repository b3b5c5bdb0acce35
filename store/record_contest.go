package store

import (
	"time"

	"chat2048/engine"
)

// A Day is a date in the operator's time zone, as a number of days since 1 January 1970.
type Day int

// Date returns the day's date, as that date's midnight in UTC.
func (d Day) Date() time.Time { return time.Date(1970, time.January, int(d)+1, 0, 0, 0, 0, time.UTC) }

// Monday returns the first day of the day's week.
func (d Day) Monday() Day { return d - Day(d.Date().Weekday()+6)%7 }

// A Streak is a run of days on which the daily puzzle was finished.
type Streak struct {
	Last   Day `cbor:"1,keyasint,omitzero" json:"last,omitzero"`
	Length int `cbor:"2,keyasint,omitzero" json:"length,omitzero"`
	Best   int `cbor:"3,keyasint,omitzero" json:"best,omitzero"`
	// PriorLast and PriorLength describe the previous run. It is kept because a puzzle finished late can
	// join the two runs.
	PriorLast   Day `cbor:"4,keyasint,omitzero" json:"prior_last,omitzero"`
	PriorLength int `cbor:"5,keyasint,omitzero" json:"prior_length,omitzero"`
}

// A Rank is one player's entry on a leaderboard.
// Entries are ordered by higher Score, then earlier At, then Player byte by byte.
type Rank struct {
	// Leaderboard is the key of the leaderboard, which package ranking encodes.
	Leaderboard string      `cbor:"1,keyasint,omitzero" json:"leaderboard,omitzero"`
	Player      PlayerID    `cbor:"2,keyasint,omitzero" json:"player,omitzero"`
	Score       int64       `cbor:"3,keyasint,omitzero" json:"score,omitzero"`
	Tile        engine.Tile `cbor:"4,keyasint,omitzero" json:"tile,omitzero"`
	At          time.Time   `cbor:"5,keyasint,omitzero" json:"at,omitzero"`
	// Expires is when the entry may be dropped. It is zero for an entry that never expires.
	Expires time.Time `cbor:"6,keyasint,omitzero" json:"expires,omitzero"`
	// Game and Moves say which game, and how many of its moves, made the result. The game may
	// have been deleted since, and an entry of format 1 has neither.
	Game  GameID `cbor:"7,keyasint,omitzero" json:"game,omitzero"`
	Moves int    `cbor:"8,keyasint,omitzero" json:"moves,omitzero"`
	// Marked is a copy of [Game.Marked].
	Marked bool `cbor:"9,keyasint,omitzero" json:"marked,omitzero"`
}

// A TimerKind says what a timer is for, and so what its subject names.
type TimerKind uint8

// The kinds of timer.
const (
	// RoundTimer closes a game's voting round.
	RoundTimer TimerKind = iota
	// MatchTimer ends a match at its deadline.
	MatchTimer
	// SummaryTimer posts a chat's daily standings.
	SummaryTimer
	// JobTimer retries a stored job, such as posting a result. Its subject is the encoded job.
	JobTimer
	// ReminderTimer reminds a player of the daily puzzle.
	ReminderTimer
	// CardTimer brings a chat's [Card] up to date.
	CardTimer
	// RaceTimer takes a race through its rounds.
	RaceTimer
)

// A Timer is work that is due at some time. Kind and Subject together identify it.
type Timer struct {
	Kind    TimerKind `cbor:"1,keyasint,omitzero" json:"kind,omitzero"`
	Subject string    `cbor:"2,keyasint,omitzero" json:"subject,omitzero"`
	Due     time.Time `cbor:"3,keyasint,omitzero" json:"due,omitzero"`
	// Place is where the work takes effect.
	Place Place `cbor:"4,keyasint,omitzero" json:"place,omitzero"`
	// Since is when the job of a [JobTimer] was queued.
	Since time.Time `cbor:"5,keyasint,omitzero" json:"since,omitzero"`
}
