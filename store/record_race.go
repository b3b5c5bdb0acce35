package store

import (
	"time"

	"chat2048/engine"
)

// A Race holds the fields of a [Match] that only races have. While the match is offered, the race is in its lobby.
type Race struct {
	Rounds int `cbor:"1,keyasint,omitzero" json:"rounds,omitzero"`
	// Scored counts the rounds that have ended. Running says that a round is being played.
	Scored  int  `cbor:"2,keyasint,omitzero" json:"scored,omitzero"`
	Running bool `cbor:"3,keyasint,omitzero" json:"running,omitzero"`
	// Deal counts the rounds that were begun, so that a round which is played again has new games.
	Deal int `cbor:"4,keyasint,omitzero" json:"deal,omitzero"`
	// Repeated says that the next or running round is played again, because the program was down during it.
	Repeated  bool `cbor:"5,keyasint,omitzero" json:"repeated,omitzero"`
	CalledOff bool `cbor:"6,keyasint,omitzero" json:"called_off,omitzero"`
	Card      Card `cbor:"7,keyasint,omitzero" json:"card,omitzero"`
	// Missed is how long the program has been down in the running round.
	Missed time.Duration `cbor:"8,keyasint,omitzero" json:"missed,omitzero"`
}

// A RoundResult is one side's part in a round of a race.
type RoundResult struct {
	// Round counts from 1.
	Round int   `cbor:"1,keyasint,omitzero" json:"round,omitzero"`
	Moved bool  `cbor:"2,keyasint,omitzero" json:"moved,omitzero"`
	Best  int64 `cbor:"3,keyasint,omitzero" json:"best,omitzero"`
}

// A Bot plays one side of a race. It has no player and no stored game.
type Bot struct {
	// Level counts from 1, the weakest.
	Level    int      `cbor:"1,keyasint,omitzero" json:"level,omitzero"`
	Position Position `cbor:"2,keyasint,omitzero" json:"position,omitzero"`
	Progress Progress `cbor:"3,keyasint,omitzero" json:"progress,omitzero"`
}

// Progress sums up the games that a side has finished or given up in one round.
type Progress struct {
	Games int   `cbor:"1,keyasint,omitzero" json:"games,omitzero"`
	Moves int   `cbor:"2,keyasint,omitzero" json:"moves,omitzero"`
	Best  int64 `cbor:"3,keyasint,omitzero" json:"best,omitzero"`
	// Last is the score of the latest of those games.
	Last int64 `cbor:"4,keyasint,omitzero" json:"last,omitzero"`
}

// A Series holds the fields of a [Game] that only a racer's game has. The same record is reused for every game
// of every round, so its id, its message and its buttons serve the whole race, and a move writes nothing else.
type Series struct {
	// Deal is the [Race.Deal] that the games come from, or zero between rounds.
	Deal int `cbor:"1,keyasint,omitzero" json:"deal,omitzero"`
	// Ends is the round's deadline. No move counts from then on.
	Ends     time.Time `cbor:"2,keyasint,omitzero" json:"ends,omitzero"`
	Progress Progress  `cbor:"3,keyasint,omitzero" json:"progress,omitzero"`
	// BestGame is the index in the series of the game that scored Progress.Best, and BestMoves are its moves.
	BestGame  int                `cbor:"4,keyasint,omitzero" json:"best_game,omitzero"`
	BestMoves []engine.Direction `cbor:"5,keyasint,omitzero" json:"best_moves,omitzero"`
	// Kept is the best game of the latest round that the racer played, stored as a separate game.
	Kept GameID `cbor:"6,keyasint,omitzero" json:"kept,omitzero"`
	// KeptBest is the best of the games that were kept in all rounds.
	KeptBest GameID `cbor:"7,keyasint,omitzero" json:"kept_best,omitzero"`
}

// A RaceTally counts a player's races against other people.
type RaceTally struct {
	Played int64 `cbor:"1,keyasint,omitzero" json:"played,omitzero"`
	Won    int64 `cbor:"2,keyasint,omitzero" json:"won,omitzero"`
}
