// Package play has the rules of a game in progress: who may open, move, undo or end it.
//
// Its exported functions that take an Actor are the actions, which the chat and the app both call.
// An action that returns a refusal has changed nothing.
package play

import (
	"fmt"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

// A Variant is what a player chooses about a game.
type Variant struct {
	Size  int
	Rules engine.Rules
}

func defaultVariant() Variant { return Variant{engine.DefaultSize, engine.Classic} }

// VariantOf returns a game's size and rules.
func VariantOf(g *store.Game) Variant { return Variant{g.Size(), g.Rules} }

// String writes the variant as a player would type it.
func (v Variant) String() string { return fmt.Sprintf("%d %s", v.Size, v.Rules) }

// A Consent is a player's yes to the question that a costly action asks first. The zero Consent means
// that no yes was given.
type Consent struct {
	Given bool
	// Revision is the game's revision at the time of the question.
	Revision uint64
}

// CoversGame refuses a consent about a game that has been closed since. Moves do not void it.
func (c Consent) CoversGame(g *store.Game) *refuse.Refusal {
	return refuse.Lapsed.If(c.Given && g.Closed)
}

// coversPosition refuses a consent about a position that the game has left.
func (c Consent) coversPosition(g *store.Game) *refuse.Refusal {
	return refuse.Lapsed.If(c.Given && (g.Closed || g.Revision != c.Revision))
}

// GameFor returns a game that the actor names, if it is in their chat and they may play it.
func GameFor(tx *ledger.Tx, a ledger.Actor, id store.GameID) (*store.Game, *refuse.Refusal) {
	switch g := tx.Game(id); {
	case g == nil:
		return nil, refuse.GameGone.Always()
	case g.Place.Chat != a.Chat.ID:
		return nil, refuse.Elsewhere.Always()
	default:
		return ifPlayable(a, g)
	}
}

func ifPlayable(a ledger.Actor, g *store.Game) (*store.Game, *refuse.Refusal) {
	if r := MayPlay(a, g); r != nil {
		return nil, r
	}
	return g, nil
}

// MayPlay refuses a game unless it belongs to the actor or to their chat. Every action on a game checks this first.
func MayPlay(a ledger.Actor, g *store.Game) *refuse.Refusal {
	switch {
	case g.Terms().Communal:
		return refuse.Elsewhere.If(g.Place.Chat != a.Chat.ID)
	case g.Owner != a.Player.ID || g.Owner == "":
		return &refuse.Refusal{Reason: refuse.NotYours, Owner: g.Owner}
	}
	return nil
}

// MustBePerson refuses an anonymous actor.
func MustBePerson(a ledger.Actor) *refuse.Refusal { return refuse.Anonymous.If(a.Player.ID == "") }

// MustBeOpen refuses a game that was replaced, resigned or timed out.
func MustBeOpen(g *store.Game) *refuse.Refusal {
	if g.Terms().Restartable {
		return refuse.Replaced.If(g.Closed)
	}
	return refuse.ContestEnded.If(g.Closed)
}

// MustBeInTime refuses a timed game outside its round, whether or not a timer has ended the round yet.
func MustBeInTime(tx *ledger.Tx, g *store.Game) *refuse.Refusal {
	return refuse.NoRound.If(g.Terms().Timed && !tx.Now.Before(g.Series.Ends))
}

// Deal saves a new game of the actor's, in their place.
func Deal(tx *ledger.Tx, a ledger.Actor, kind store.Kind, v Variant, seed engine.Seed) *store.Game {
	id := store.GameID(tx.NewID())
	for tx.Game(id) != nil {
		id++
	}
	return dealWithID(tx, a, id, kind, v, seed)
}

func dealWithID(tx *ledger.Tx, a ledger.Actor, id store.GameID, kind store.Kind, v Variant, seed engine.Seed) *store.Game {
	opening, err := engine.New(v.Size, v.Rules, seed)
	tx.Check(err)
	start := store.PositionOf(opening)
	g := &store.Game{
		ID: id, Kind: kind, Place: a.Place(), Owner: a.Player.ID, Rules: v.Rules, Seed: seed,
		Position: start, Recent: store.Segment{Start: start}, Started: tx.Now, Touched: tx.Now,
	}
	tx.SaveGame(g)
	return g
}

// countResult puts the result of a game that has ended into the records, once.
func countResult(tx *ledger.Tx, g *store.Game) {
	if !g.Counted && g.Position.Moves > 0 {
		g.Counted = true
		g.Regulars, g.Rounds, g.Crowded = nil, 0, 0
		tx.SaveGame(g)
		tx.Finish(g)
	}
}

// Close ends a game for good, whether or not moves are left.
func Close(tx *ledger.Tx, g *store.Game) {
	g.Closed = true
	tx.Check(tx.DB.EndRound(g))
	tx.TouchAs(ledger.Actor{}, g, ledger.GameClosed)
}
