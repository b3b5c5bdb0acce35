package games

import (
	"math"

	"chat2048/store"
)

// A game's record holds only its first credit, so that a move costs the same however many have played.

// IsShared reports whether a second player has moved in a game. It then counts as the chat's.
func IsShared(g *store.Game) bool { return g.Players() > 1 }

// OnlyPlayer returns the one player who has moved in a game, or "".
func OnlyPlayer(g *store.Game) store.PlayerID {
	if g.Players() != 1 {
		return ""
	}
	return g.Credits[0].Player
}

// Credits returns each player's part in a game, in the order in which they joined. It reads them all.
func (tx *Tx) Credits(g *store.Game) []store.Credit {
	credits, err := tx.db.Credits(g)
	tx.checkRead(err)
	return credits
}

// A creditID names one of a game's credits.
type creditID struct {
	game   store.GameID
	number int
}

// Mover returns who made a move of a game's. It is empty if they are forgotten.
func (tx *Tx) Mover(g *store.Game, m store.Move) store.PlayerID {
	if m.Mover < len(g.Credits) {
		return g.Credits[m.Mover].Player
	}
	mover := tx.held.movers.fetch(tx, tx.committed.movers, creditID{g.ID, m.Mover}, func(creditID) (*store.PlayerID, error) {
		c, err := tx.db.CreditAt(g, m.Mover)
		return &c.Player, err
	})
	return *mover
}

// LastMover is empty if no move was made, or its player is forgotten.
func (tx *Tx) LastMover(g *store.Game) store.PlayerID {
	if m, ok := g.LastMove(); ok {
		return tx.Mover(g, m)
	}
	return ""
}

// creditOf returns a player's credit and its number, which is g.Players() if they have not moved in the game.
func (tx *Tx) creditOf(g *store.Game, id store.PlayerID) (store.Credit, int) {
	c, number, err := tx.db.Credit(g, id)
	tx.checkRead(err)
	return c, number
}

func (tx *Tx) hasPlayed(g *store.Game, id store.PlayerID) bool {
	_, number := tx.creditOf(g, id)
	return number < g.Players()
}

// enter returns the number of a player's credit in a game, adding one if they are new to it.
func (tx *Tx) enter(g *store.Game, id store.PlayerID) int {
	c, number := tx.creditOf(g, id)
	if number == g.Players() {
		if number == 1 {
			tx.becomeShared(g)
		}
		tx.check(tx.db.PutCredit(g, number, c))
		p := tx.Player(id)
		p.Tally.Games++
		tx.SavePlayer(p)
		tx.join(g.Place.Chat, id)
	}
	tx.held.movers.hold(creditID{g.ID, number}, &id)
	return number
}

// asMover returns what the history keeps of a credit's number. Past its room, latecomers go under the last.
func asMover(number int) int { return min(number, math.MaxUint16) }

// credit adds a move to a player's part in a game and to their totals, or takes one off them.
func (tx *Tx) credit(g *store.Game, c store.Credit, number, moves int, points int64) {
	c.Moves, c.Points = c.Moves+moves, c.Points+points
	tx.check(tx.db.PutCredit(g, number, c))
	if IsShared(g) {
		tx.addPart(g.Place.Chat, c.Player, int64(moves), points)
	}
	if !TermsOf(g.Kind).sealed {
		p := tx.Player(c.Player)
		p.Tally.Moves = max(0, p.Tally.Moves+int64(moves))
		tx.SavePlayer(p)
	}
}

// expectPlayers says that these players' credits in a game are about to change.
func (tx *Tx) expectPlayers(g *store.Game, players []store.PlayerID) {
	reads := store.Reads{Players: players, CreditsIn: g.ID}
	group := g.Place.Chat
	if c := tx.Chat(group); c != nil {
		group = groupID(c)
	}
	for _, id := range players {
		reads.Members = append(reads.Members, store.Member{Chat: g.Place.Chat, Player: id}, store.Member{Chat: group, Player: id})
	}
	tx.db.Expect(reads)
}

// becomeShared makes a game the chat's, with the first player's moves so far as their part in it.
func (tx *Tx) becomeShared(g *store.Game) {
	tx.keepEarned(g)
	first := g.Credits[0]
	tx.addPart(g.Place.Chat, first.Player, int64(first.Moves), first.Points)
	if c := tx.Chat(g.Place.Chat); c != nil {
		c.Tally.Games++
		c.Tally.Moves += int64(g.Position.Moves)
		tx.SaveChat(c)
	}
}
