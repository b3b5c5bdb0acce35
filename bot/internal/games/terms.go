package games

import "chat2048/store"

// Terms are all that sets one kind of game apart from the others.
type Terms struct {
	// Communal says that the game is its place's: anyone there may move it, as the chat's mode has it.
	// Any other game is its owner's.
	Communal bool
	// Private says that nobody but the owner may see the board or its moves.
	Private bool
	// Assistable allows runs of moves, undo, hints and starting over.
	Assistable bool
	// Ranked puts the game into bests and on the leaderboards.
	Ranked bool

	// shareable lets the result be posted.
	shareable bool
	// sealed keeps the moves out of the player's totals, where a rival would see them, until the end.
	sealed bool
	// mayStudy says whether the game may be reviewed or replayed now.
	mayStudy func(*Tx, *store.Game) *Refusal
	// finish is called once, when a game in which a move was made has ended.
	finish func(*Tx, *store.Game)
}

// TermsOf returns the terms of a kind of game. It panics for one that has none.
func TermsOf(kind store.Kind) Terms {
	return [...]Terms{
		store.ChatGame:  {Communal: true, Assistable: true, Ranked: true, shareable: true, mayStudy: anyTime, finish: (*Tx).finishRanked},
		store.SoloGame:  {Assistable: true, Ranked: true, shareable: true, mayStudy: anyTime, finish: (*Tx).finishRanked},
		store.DailyGame: {Private: true, shareable: true, mayStudy: afterItsDay, finish: (*Tx).finishDaily},
		store.DuelGame:  {Private: true, sealed: true, mayStudy: afterItsDuel, finish: (*Tx).finishSide},
	}[kind]
}

func anyTime(*Tx, *store.Game) *Refusal { return nil }

func afterItsDay(tx *Tx, g *store.Game) *Refusal { return refuseIf(g.Day >= tx.Today(), DayNotOver) }

func afterItsDuel(_ *Tx, g *store.Game) *Refusal { return refuseIf(!g.Closed, DuelNotOver) }
