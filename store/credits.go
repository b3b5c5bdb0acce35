package store

import (
	"fmt"
	"slices"

	"chat2048/store/internal/backend"
)

// maxCredits keeps a damaged count from taking all memory.
const maxCredits = 1 << 20

type creditNumber struct {
	game   GameID
	number int
}

// Players counts the players who have moved in a game.
func (g *Game) Players() int { return len(g.Credits) + g.crowd().Joined }

// IsShared reports whether a second player has moved in a game. Such a game counts for the chat, not for a player.
func (g *Game) IsShared() bool { return g.Players() > 1 }

// OnlyPlayer returns the one player who has moved in a game, or "".
func (g *Game) OnlyPlayer() PlayerID {
	if g.Players() != 1 {
		return ""
	}
	return g.Credits[0].Player
}

// Credit returns a player's credit in a game, and its number: the index that a [Move] names. For a player
// who has not moved in the game, it returns an empty credit with their id, and [Game.Players] as the number.
func (tx *Tx) Credit(g *Game, p PlayerID) (c Credit, number int, err error) {
	if i := slices.IndexFunc(g.Credits, func(c Credit) bool { return c.Player == p }); i >= 0 && p != "" {
		return g.Credits[i], i, nil
	}
	if g.crowd().Joined > 0 {
		k := crowdKey(g.ID, p)
		var found *creditRecord
		found, err = credits.get(tx, k)
		if found != nil {
			tx.cacheCreditKey(g, found.Number, k)
			return found.Credit, found.Number, nil
		}
	}
	return Credit{Player: p}, g.Players(), err
}

// CreditAt returns the credit with the given number, or an empty credit if there is none.
func (tx *Tx) CreditAt(g *Game, number int) (Credit, error) {
	switch {
	case number < 0 || number >= g.Players():
		return Credit{}, nil
	case number < len(g.Credits):
		return g.Credits[number], nil
	}
	if k := tx.creditKeys[creditNumber{g.ID, number}]; k != nil {
		if found, _ := credits.get(tx, k); found != nil && found.Number == number { // the search below reports any error
			return found.Credit, nil
		}
	}
	found, err := credits.list(tx, backend.Query{Table: credits.Table, By: byGame, Prefix: key{int64(g.ID), int64(number)}, Limit: 1})
	if len(found) == 0 {
		return Credit{}, err
	}
	return found[0].Credit, err
}

func (tx *Tx) cacheCreditKey(g *Game, number int, k key) {
	if tx.creditKeys == nil {
		tx.creditKeys = map[creditNumber]key{}
	}
	tx.creditKeys[creditNumber{g.ID, number}] = k
}

// Credits returns all of a game's credits, indexed by number. A damaged credit comes back empty.
func (tx *Tx) Credits(g *Game) ([]Credit, error) {
	joined := g.crowd().Joined
	if joined == 0 {
		return slices.Clone(g.Credits), nil
	}
	if joined < 0 || joined > maxCredits {
		return nil, g.damaged(fmt.Sprintf("it cannot have %d credits", g.Players()))
	}
	records, err := credits.list(tx, credits.where("", int64(g.ID)))
	if err != nil {
		return nil, err
	}
	all := make([]Credit, g.Players())
	copy(all, g.Credits)
	for _, r := range records {
		if r.Number > 0 && r.Number < len(all) {
			all[r.Number] = r.Credit
		}
	}
	return all, nil
}

// PutCredit saves a credit under the number that it was read with, and for the same player. If the
// number is [Game.Players], the player is added to the game.
func (tx *Tx) PutCredit(g *Game, number int, c Credit) error {
	switch {
	case number < 0 || number > min(g.Players(), maxCredits):
		return fmt.Errorf("a game with %d credits cannot have the number %d", g.Players(), number)
	case number == 0:
		g.Credits = []Credit{c}
		return nil
	}
	k := spareKey(g.ID, c.Player, number)
	if c.Player != "" {
		own, err := credits.get(tx, crowdKey(g.ID, c.Player))
		if unlessDamaged(err) != nil {
			return err
		}
		if own == nil || own.Number == number {
			k = crowdKey(g.ID, c.Player)
		}
	}
	if err := credits.put(tx, k, &creditRecord{c, number}); err != nil {
		return err
	}
	tx.cacheCreditKey(g, number, k)
	crowd := g.changeCrowd()
	crowd.Joined = max(crowd.Joined, number)
	return nil
}

// blankCredits takes a player's id out of their credit, which keeps its number.
func (tx *Tx) blankCredits(g *Game, p PlayerID) error {
	return tx.each(credits.ofPlayer(g.ID, p), func(k key) error {
		c, err := credits.get(tx, k)
		if unlessDamaged(err) != nil {
			return err
		}
		if err := credits.delete(tx, k); err != nil || c == nil {
			return err
		}
		c.Player = ""
		return credits.put(tx, spareKey(g.ID, "", c.Number), c)
	})
}

func sharersKey(g *Game) key { return key{int64(g.ID), int64(g.Position.Moves)} }

// PutSharers notes the numbers of all the credits that a game's newest move counted for.
// [Tx.Undo] drops the note with the move.
func (tx *Tx) PutSharers(g *Game, numbers []int) error {
	g.changeCrowd().Voted = true
	return sharers.put(tx, sharersKey(g), &sharersRecord{Move: g.Position.Moves, Movers: numbers})
}

// Sharers returns the numbers of the credits that a game's newest move counted for: the numbers that
// [Tx.PutSharers] stored, or else the mover's number. It returns nil if no move was made.
func (tx *Tx) Sharers(g *Game) ([]int, error) {
	last, moved := g.LastMove()
	if !moved {
		return nil, nil
	}
	if !g.crowd().Voted {
		return []int{last.Mover}, nil
	}
	found, err := sharers.get(tx, sharersKey(g))
	if found == nil {
		return []int{last.Mover}, err
	}
	return found.Movers, nil
}
