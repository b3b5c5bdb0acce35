package games

import (
	"math"
	"slices"

	"chat2048/store"
)

// IsShared reports whether a second player has moved in a game. It then counts as the chat's.
func IsShared(g *store.Game) bool { return len(g.Credits) > 1 }

// onlyPlayer returns the one player who has moved in a game, or "".
func onlyPlayer(g *store.Game) store.PlayerID {
	if len(g.Credits) != 1 {
		return ""
	}
	return g.Credits[0].Player
}

// Credits returns each player's part in a game, in the order in which they joined.
func (tx *Tx) Credits(g *store.Game) []store.Credit { return g.Credits }

// Mover returns who made a move of a game's. It is empty if they are forgotten.
func (tx *Tx) Mover(g *store.Game, m store.Move) store.PlayerID {
	if m.Mover >= len(g.Credits) {
		return ""
	}
	return g.Credits[m.Mover].Player
}

// LastMover is empty if no move was made, or its player is forgotten.
func (tx *Tx) LastMover(g *store.Game) store.PlayerID {
	if m, ok := g.LastMove(); ok {
		return tx.Mover(g, m)
	}
	return ""
}

// enter returns a player's place in a game's credits, adding them if they are new to it.
func (tx *Tx) enter(g *store.Game, id store.PlayerID) int {
	if i := slices.IndexFunc(g.Credits, func(c store.Credit) bool { return c.Player == id }); i >= 0 {
		return i
	}
	if len(g.Credits) > math.MaxUint16 {
		return math.MaxUint16 // the history has no more room, so latecomers share its last credit
	}
	g.Credits = append(g.Credits, store.Credit{Player: id})
	p := tx.Player(id)
	p.Tally.Games++
	tx.SavePlayer(p)
	tx.join(g.Place.Chat, id, 0, 0)
	if len(g.Credits) == 2 {
		tx.becomeShared(g)
	}
	return len(g.Credits) - 1
}

// credit adds to a player's part in a game, and in the chat's shared games if it is one.
func (tx *Tx) credit(g *store.Game, id store.PlayerID, moves int, points int64) {
	c := &g.Credits[tx.enter(g, id)]
	c.Moves += moves
	c.Points += points
	if IsShared(g) {
		tx.join(g.Place.Chat, id, int64(moves), points)
	}
}

// becomeShared makes a game the chat's, with the first player's moves so far as their part in it.
func (tx *Tx) becomeShared(g *store.Game) {
	first := g.Credits[0]
	tx.join(g.Place.Chat, first.Player, int64(first.Moves), first.Points)
	if c := tx.Chat(g.Place.Chat); c != nil {
		c.Tally.Games++
		c.Tally.Moves += int64(g.Position.Moves)
		tx.SaveChat(c)
	}
}
