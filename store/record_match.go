package store

import (
	"slices"
	"time"
)

// A MatchID names a match. It is below 1<<63, and zero is no match.
type MatchID uint64

// A MatchState is how far a match has come.
type MatchState uint8

// The states of a match.
const (
	MatchOffered MatchState = iota
	MatchPlaying
	MatchFinished
	// MatchDropped is a challenge that was declined, withdrawn or never answered.
	MatchDropped
)

// A Match is a contest in which every side is dealt the same tiles. A duel is a match of two sides.
type Match struct {
	ID    MatchID    `cbor:"1,keyasint,omitzero" json:"id,omitzero"`
	Place Place      `cbor:"2,keyasint,omitzero" json:"place,omitzero"`
	State MatchState `cbor:"3,keyasint,omitzero" json:"state,omitzero"`
	// Sides begins with the player who started the match.
	Sides []Side `cbor:"10,keyasint,omitzero" json:"sides,omitzero"`
	// Deadline is when the present state ends by itself.
	Deadline time.Time `cbor:"6,keyasint,omitzero" json:"expires,omitzero"`
	// Race is nil in a duel.
	Race *Race `cbor:"60,keyasint,omitzero" json:"race,omitzero"`
	// Size is the boards' size. Zero stands for the smallest size.
	Size int `cbor:"7,keyasint,omitzero" json:"size,omitzero"`
	// Open lets anyone accept the challenge. The second side has no player until then.
	Open bool `cbor:"8,keyasint,omitzero" json:"open,omitzero"`
	// Message is the id of the latest message about the match in its chat. Only package delivery changes it.
	Message string `cbor:"9,keyasint,omitzero" json:"message,omitzero"`
	// Ended is when the match was finished. It is zero for a match that finished under format 1 or 2.
	Ended time.Time `cbor:"30,keyasint,omitzero" json:"ended,omitzero"`
}

// A Side is one player's part in a match. Player is empty, and Game zero, once they are forgotten.
type Side struct {
	Player PlayerID `cbor:"1,keyasint,omitzero" json:"player,omitzero"`
	Game   GameID   `cbor:"2,keyasint,omitzero" json:"game,omitzero"`
	// Done says that the side has ended its game, with Score. In a race it says that the side left after moving.
	Done     bool  `cbor:"3,keyasint,omitzero" json:"done,omitzero"`
	Score    int64 `cbor:"4,keyasint,omitzero" json:"score,omitzero"`
	Resigned bool  `cbor:"5,keyasint,omitzero" json:"resigned,omitzero"`
	// Results and Bot are set only in races. Results has an entry for each round that the side was in.
	Results []RoundResult `cbor:"6,keyasint,omitzero" json:"results,omitzero"`
	Bot     *Bot          `cbor:"7,keyasint,omitzero" json:"bot,omitzero"`
}

// IsLive reports whether the match is offered or being played.
func (m *Match) IsLive() bool { return m.State == MatchOffered || m.State == MatchPlaying }

// SideOf returns a player's side, or nil if they are not in the match.
func (m *Match) SideOf(p PlayerID) *Side {
	i := slices.IndexFunc(m.Sides, func(s Side) bool { return s.Player == p })
	if i < 0 || p == "" {
		return nil
	}
	return &m.Sides[i]
}

// A matchRecord is a match as it is stored and exported. A match of two sides has them in
// Challenger and Opponent, and none in Sides.
type matchRecord struct {
	Match
	Challenger Side `cbor:"4,keyasint,omitzero" json:"challenger,omitzero"`
	Opponent   Side `cbor:"5,keyasint,omitzero" json:"opponent,omitzero"`
}

func (m *Match) record() *matchRecord {
	r := &matchRecord{Match: *m}
	if len(m.Sides) == 2 {
		r.Challenger, r.Opponent, r.Sides = m.Sides[0], m.Sides[1], nil
	}
	return r
}

func (r *matchRecord) match() *Match {
	m := r.Match
	if m.Sides == nil {
		m.Sides = []Side{r.Challenger, r.Opponent}
	}
	return &m
}
