package games

import (
	"fmt"

	"chat2048/engine"
	"chat2048/store"
)

// A Variant is what a player chooses about a game.
type Variant struct {
	Size  int
	Rules engine.Rules
}

// defaultVariant is the game of those who choose nothing.
func defaultVariant() Variant { return Variant{engine.DefaultSize, engine.Classic} }

// contestVariant is the game of daily puzzles and duels: short enough for a chat's rate limits.
func contestVariant() Variant { return Variant{engine.MinSize, engine.Classic} }

// VariantOf returns a game's size and rules.
func VariantOf(g *store.Game) Variant { return Variant{g.Position.Board.Size(), g.Rules} }

// String writes the variant as a player would type it.
func (v Variant) String() string { return fmt.Sprintf("%d %s", v.Size, v.Rules) }

// IsOver reports whether no move is left.
func IsOver(g *store.Game) bool { return g.Position.Board.Stuck(g.Rules) }

// HasEnded reports whether a game takes no more moves, unless one is taken back.
func HasEnded(g *store.Game) bool { return g.Closed || IsOver(g) }

// GameFor returns a game that the actor names, if it is in their chat and they may play it.
func (tx *Tx) GameFor(a Actor, id store.GameID) (*store.Game, *Refusal) {
	g := tx.Game(id)
	switch {
	case g == nil:
		return nil, refuse(GameGone)
	case g.Place.Chat != a.Chat.ID:
		return nil, refuse(Elsewhere)
	}
	if r := mayPlay(a, g); r != nil {
		return nil, r
	}
	return g, nil
}

// mayPlay is the first rule of every action on a game.
func mayPlay(a Actor, g *store.Game) *Refusal {
	switch {
	case TermsOf(g.Kind).Communal:
		return refuseIf(g.Place.Chat != a.Chat.ID, Elsewhere)
	case g.Owner != a.Player.ID || g.Owner == "":
		return &Refusal{Reason: NotYours, Owner: g.Owner}
	}
	return nil
}

func isPerson(a Actor) *Refusal { return refuseIf(a.Player.ID == "", Anonymous) }

func takesHelp(g *store.Game) *Refusal { return refuseIf(!TermsOf(g.Kind).Assistable, NoHelp) }

// isOpen refuses a game that was replaced or cut short.
func isOpen(g *store.Game) *Refusal {
	if TermsOf(g.Kind).Assistable {
		return refuseIf(g.Closed, Replaced)
	}
	return refuseIf(g.Closed, ContestEnded)
}

// deal saves a new game of the actor's, in their place.
func (tx *Tx) deal(a Actor, kind store.Kind, v Variant, seed engine.Seed) *store.Game {
	id := store.GameID(newID(tx.Now))
	for tx.Game(id) != nil {
		id++
	}
	return tx.dealAs(a, id, kind, v, seed)
}

func (tx *Tx) dealAs(a Actor, id store.GameID, kind store.Kind, v Variant, seed engine.Seed) *store.Game {
	g, err := dealt(id, kind, v, seed)
	tx.check(err)
	g.Owner, g.Started, g.Touched = a.Player.ID, tx.Now, tx.Now
	tx.Bring(g, a.Chat, a.Topic)
	return g
}

func dealt(id store.GameID, kind store.Kind, v Variant, seed engine.Seed) (*store.Game, error) {
	opening, err := engine.New(v.Size, v.Rules, seed)
	start := store.PositionOf(opening)
	return &store.Game{ID: id, Kind: kind, Rules: v.Rules, Seed: seed, Position: start, Recent: store.Segment{Start: start}}, err
}

// Bring has a game played in a place from now on. A private game follows its owner in this way.
func (tx *Tx) Bring(g *store.Game, to *store.Chat, topic string) {
	g.Place = store.Place{Chat: to.ID, Topic: topic}
	g.Post.Private = TermsOf(g.Kind).Private && !to.Private
	tx.SaveGame(g)
}

// count puts the result of a game that has ended into the records, once.
func (tx *Tx) count(g *store.Game) {
	if !g.Counted && g.Position.Moves > 0 {
		g.Counted = true
		g.Regulars, g.Rounds, g.Crowded = nil, 0, 0
		tx.SaveGame(g)
		TermsOf(g.Kind).finish(tx, g)
	}
}

// cutShort ends a game, whether or not it is over.
func (tx *Tx) cutShort(g *store.Game) {
	g.Closed = true
	tx.check(tx.db.EndRound(g))
	before := g.Post
	if tx.touch(Actor{}, g, GameEnded); before.Message == "" { // only its watchers need the new version
		g.Post.Shown, g.Post.Stalled = before.Shown+1, before.Stalled
	}
}
