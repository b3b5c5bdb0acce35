package store

// A Kind says who may play a game, and under which terms. Its value is stored.
type Kind uint8

// The kinds of game.
const (
	ChatGame Kind = iota
	SoloGame
	DailyGame
	DuelGame
	RaceGame
)

// Terms are all that sets one kind of game apart from the others. Code asks for the term that
// it depends on and never compares kinds, so a new kind needs only its row in [Kind.Terms].
type Terms struct {
	// Communal says that the game belongs to its place: anyone there may move it, and it is kept
	// when its owner's data is deleted. Any other game belongs to its owner.
	Communal bool
	// Private says that nobody but the owner may see the board or its moves.
	Private bool
	// Seated says that a [Seat] points to the game, and to the next one when it is replaced.
	Seated bool
	// Restartable lets a player end the game and start a new one in its place.
	Restartable bool
	// Runs allows several typed moves at once.
	Runs bool
	// Assistable allows undo, hints and a review in mid-game.
	Assistable bool
	// Ranked puts the game into best scores and on the leaderboards.
	Ranked bool
	// Daily says that the game is the puzzle of [Game.Day].
	Daily bool
	// InMatch says that the game is one side of [Game.Match]. Its moves join the player's
	// totals only when the match ends, since a rival could read them there.
	InMatch bool
	// Timed says that one game record is reused for a [Series] of games against the clock.
	Timed bool
}

// Terms returns the terms of a kind of game. It panics for an unknown kind.
func (k Kind) Terms() Terms {
	return [...]Terms{
		ChatGame:  {Communal: true, Seated: true, Restartable: true, Runs: true, Assistable: true, Ranked: true},
		SoloGame:  {Seated: true, Restartable: true, Runs: true, Assistable: true, Ranked: true},
		DailyGame: {Private: true, Daily: true},
		DuelGame:  {Private: true, InMatch: true},
		RaceGame:  {Private: true, InMatch: true, Timed: true},
	}[k]
}
