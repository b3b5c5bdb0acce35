package play

import (
	"slices"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

// Credits returns each player's part in a game, in the order in which they joined. It reads them all.
func Credits(tx *ledger.Tx, g *store.Game) []store.Credit {
	credits, err := tx.DB.Credits(g)
	tx.CheckRead(err)
	return credits
}

// LastMover returns who made a game's newest move, or "" if none was made or its player is forgotten.
func LastMover(tx *ledger.Tx, g *store.Game) store.PlayerID {
	if m, ok := g.LastMove(); ok {
		return tx.CreditedPlayer(g, m.Mover)
	}
	return ""
}

// creditOf returns a player's credit and its number, which is g.Players() if they have not moved in the game.
func creditOf(tx *ledger.Tx, g *store.Game, id store.PlayerID) (store.Credit, int) {
	c, number, err := tx.DB.Credit(g, id)
	tx.CheckRead(err)
	return c, number
}

// joinGame returns the number of a player's credit in a game, and adds a credit if they are new to the game.
func joinGame(tx *ledger.Tx, g *store.Game, id store.PlayerID) int {
	c, number := creditOf(tx, g, id)
	if number < g.Players() {
		return number
	}
	if number == 1 {
		becomeShared(tx, g)
	}
	tx.Check(tx.DB.PutCredit(g, number, c))
	p := tx.Player(id)
	p.Tally.Games++
	tx.SavePlayer(p)
	groups.Join(tx, g.Place.Chat, id)
	return number
}

// becomeShared makes a game count for the chat. The first player's moves so far become their share of the chat's games.
func becomeShared(tx *ledger.Tx, g *store.Game) {
	ranking.KeepEarned(tx, g)
	first := g.Credits[0]
	groups.AddToShare(tx, g.Place.Chat, first.Player, int64(first.Moves), first.Points)
	if c := tx.Chat(g.Place.Chat); c != nil {
		c.Tally.Games++
		c.Tally.Moves += int64(g.Position.Moves)
		tx.SaveChat(c)
	}
}

// addCredit adds a move to a player's credit and to their totals. With negative amounts it takes a move off.
func addCredit(tx *ledger.Tx, g *store.Game, c store.Credit, number, moves int, points int64) {
	c.Moves, c.Points = c.Moves+moves, c.Points+points
	tx.Check(tx.DB.PutCredit(g, number, c))
	if g.IsShared() {
		groups.AddToShare(tx, g.Place.Chat, c.Player, int64(moves), points)
	}
	if !g.Terms().InMatch {
		p := tx.Player(c.Player)
		p.Tally.Moves = max(0, p.Tally.Moves+int64(moves))
		tx.SavePlayer(p)
	}
}

// takeCreditBack takes a game's newest move off the credits with these numbers, and off all totals.
func takeCreditBack(tx *ledger.Tx, g *store.Game, numbers []int) {
	var credits []store.Credit
	if len(numbers) == 1 {
		c, err := tx.DB.CreditAt(g, numbers[0])
		tx.CheckRead(err)
		credits = append(credits, c)
	} else {
		all := Credits(tx, g)
		if slices.Max(numbers) >= len(all) {
			return // the credits could not be read
		}
		var players []store.PlayerID
		for _, number := range numbers {
			credits, players = append(credits, all[number]), append(players, all[number].Player)
		}
		expectPlayers(tx, g, players)
	}
	for i, c := range credits {
		addCredit(tx, g, c, numbers[i], -1, g.Previous.Score-g.Position.Score)
	}
	if c := tx.Chat(g.Place.Chat); c != nil && g.IsShared() {
		c.Tally.Moves = max(0, c.Tally.Moves-1)
		tx.SaveChat(c)
	}
}

// expectPlayers lets PostgreSQL read, in one round trip, all that changes with these players' credits.
func expectPlayers(tx *ledger.Tx, g *store.Game, players []store.PlayerID) {
	reads := store.Reads{Players: players, CreditsIn: g.ID}
	group := g.Place.Chat
	if c := tx.Chat(group); c != nil {
		group = c.GroupID()
	}
	for _, id := range players {
		reads.Members = append(reads.Members, store.Member{Chat: g.Place.Chat, Player: id}, store.Member{Chat: group, Player: id})
	}
	tx.DB.Expect(reads)
}
