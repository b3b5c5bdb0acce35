package games

import (
	"math"
	"slices"

	"chat2048/store"
)

// A ChangeKind says what happened, and so which fields of a [Change] matter. Its value is stored, and never changes.
type ChangeKind string

// The changes of a game. They have Game, Place, Version and Live, and can be watched.
const (
	// GameMoved says that moves were made, or one was taken back.
	GameMoved ChangeKind = "moved"
	// GameChanged is anything else that a player should see, such as a vote.
	GameChanged ChangeKind = "changed"
	// GameEnded says that a game has no move left, or was cut short.
	GameEnded ChangeKind = "ended"
	// GameReplaced says that another game has taken this one's seat. If nobody had played it, it is gone.
	GameReplaced ChangeKind = "replaced"
)

// The changes for which something is owed. See [Tx.Settle].
const (
	// DuelEnded has Duel and Place.
	DuelEnded ChangeKind = "duel-ended"
	// DayEnded asks for a group's summary. It has Day and Place.
	DayEnded ChangeKind = "day-ended"
	// ResultShared has Game, and the Place that the result is for.
	ResultShared ChangeKind = "result-shared"
	// ChallengeAccepted and ChallengeLapsed have Duel and Place.
	ChallengeAccepted ChangeKind = "challenge-accepted"
	ChallengeLapsed   ChangeKind = "challenge-lapsed"
	// CardChanged has Day, and a group's id as its Place.
	CardChanged ChangeKind = "card-changed"
	// StreakEnding asks for a reminder. It has Player.
	StreakEnding ChangeKind = "streak-ending"
	// FirstWin and RecordSet have Game and Place, and Player unless the game is shared.
	FirstWin  ChangeKind = "first-win"
	RecordSet ChangeKind = "record-set"
	// BotAdded has Place.
	BotAdded ChangeKind = "bot-added"
	// DailyFinished asks for [Tx.Rate]. It has Game.
	DailyFinished ChangeKind = "daily-finished"
	// GameRanked asks for [Tx.ToCheck] and [Tx.Checked]. It has Game.
	GameRanked ChangeKind = "game-ranked"
	// PlayerLeft asks for [Service.FinishLeaving]. It has Player.
	PlayerLeft ChangeKind = "player-left"
)

// A Change is something that a transaction did.
type Change struct {
	Kind   ChangeKind
	Place  store.Place
	Game   store.GameID
	Duel   store.DuelID
	Day    store.Day
	Player store.PlayerID
	// Version is the game's [store.Post.Version]. Changes from different transactions may arrive out of order.
	Version uint64
	// Live says that a live [Actor] made the change.
	Live bool
	// Committed holds the records that the transaction had, the game among them.
	// It is nil if that was in another process, or the version is unknown.
	Committed *Records
}

// UnknownVersion is that of a change which may or may not have happened, so that the game must be read.
const UnknownVersion = math.MaxUint64

// IsOwed reports whether the change is to be followed up and settled, and is not one of a game.
func (c Change) IsOwed() bool {
	return !slices.Contains([]ChangeKind{GameMoved, GameChanged, GameEnded, GameReplaced}, c.Kind)
}

// Touch saves a game that looks different now.
func (tx *Tx) Touch(g *store.Game) { tx.touch(Actor{}, g, GameChanged) }

func (tx *Tx) touch(by Actor, g *store.Game, kind ChangeKind) {
	g.Post.Version++
	g.Post.Stalled = false
	tx.SaveGame(g)
	tx.noteGame(by, g, kind)
}

func (tx *Tx) noteGame(by Actor, g *store.Game, kind ChangeKind) {
	tx.note(Change{Kind: kind, Game: g.ID, Place: g.Place, Version: g.Post.Version, Live: by.Live, Committed: tx.held})
}

// note lists a change, in place of an earlier one that it only brings up to date.
func (tx *Tx) note(c Change) {
	tx.changes = append(slices.DeleteFunc(tx.changes, func(old Change) bool {
		old.Version = c.Version
		return old == c
	}), c)
}
