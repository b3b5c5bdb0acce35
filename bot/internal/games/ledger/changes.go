package ledger

import (
	"math"
	"slices"

	"chat2048/store"
)

// A ChangeKind says what happened to a game. Its value is sent between processes.
type ChangeKind string

// The kinds of change.
const (
	// GameMoved says that moves were made, or one was taken back.
	GameMoved ChangeKind = "moved"
	// GameChanged is anything else that a player should see, such as a vote.
	GameChanged ChangeKind = "changed"
	// GameClosed says that a game takes no more moves, although some may be left.
	GameClosed ChangeKind = "ended"
	// GameReplaced says that another game has taken this one's seat. If nobody had played it, it is deleted.
	GameReplaced ChangeKind = "replaced"
)

// A Change says that a committed transaction made a game look different.
type Change struct {
	Kind  ChangeKind
	Place store.Place
	// Game is zero if the match itself changed. Only the match's watchers are told of such a change.
	Game  store.GameID
	Match store.MatchID
	// Version is the game's [store.Post.Version]. Changes from different transactions may arrive out of order.
	Version uint64
	// InApp says that a player made the change in the app, so nobody is waiting for the chat's board.
	InApp bool
	// Committed holds the records that the transaction cached, including the game. It is nil if the
	// transaction ran in another process, or if the version is unknown.
	Committed *Records
}

// UnknownVersion is the Version of a change that may or may not have happened. The receiver must read
// the game to find out.
const UnknownVersion = math.MaxUint64

// Boards keeps each game's [store.Post] in step with the game. Package delivery implements it. It is
// called inside the transaction, so that after a crash the store knows which boards are out of date.
type Boards interface {
	// Outdate notes that a game has changed since its board was drawn.
	Outdate(g *store.Game, kind ChangeKind)
	// Celebrate notes that the change under way wins the game.
	Celebrate(g *store.Game)
	// HandOver makes the next game's board take the place of the old game's board in a chat.
	HandOver(old, next *store.Game, in *store.Chat)
}

// Boards returns [Options.Boards].
func (tx *Tx) Boards() Boards { return tx.Ledger.options.Boards }

// Finish calls [Options.Finish].
func (tx *Tx) Finish(g *store.Game) { tx.Ledger.options.Finish(tx, g) }

// Touch saves a game that looks different now, marks its board as out of date, and reports the change.
func (tx *Tx) Touch(g *store.Game) { tx.TouchAs(Actor{}, g, GameChanged) }

// TouchAs does what Touch does, and also says who changed the game, and how.
func (tx *Tx) TouchAs(by Actor, g *store.Game, kind ChangeKind) {
	tx.Boards().Outdate(g, kind)
	tx.SaveGame(g)
	tx.Report(by, g, kind)
}

// ReportMatch adds a change that says that a match looks different.
func (tx *Tx) ReportMatch(id store.MatchID) {
	if c := (Change{Kind: GameChanged, Match: id}); !slices.Contains(tx.changes, c) {
		tx.changes = append(tx.changes, c)
	}
}

// Report adds a change to the transaction without saving the game. It replaces an earlier change of the same kind.
func (tx *Tx) Report(by Actor, g *store.Game, kind ChangeKind) {
	c := Change{Kind: kind, Game: g.ID, Match: g.Match, Place: g.Place, Version: g.Post.Version, InApp: by.InApp, Committed: tx.cache}
	tx.changes = append(slices.DeleteFunc(tx.changes, func(old Change) bool {
		old.Version = c.Version
		return old == c
	}), c)
}
