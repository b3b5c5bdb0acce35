package store

import (
	"cmp"
	"slices"

	"chat2048/store/internal/backend"
)

// Game returns a game, at a cost that does not grow with its players. Its credits and votes are reached
// through other methods of [Tx]. After calling such a method that writes, the caller must save the game.
func (tx *Tx) Game(id GameID) (*Game, error) { return games.get(tx, idKey(id)) }

// PutGame saves a game.
func (tx *Tx) PutGame(g *Game) error {
	if err := checkID(g.ID); err != nil {
		return err
	}
	record := *g
	if g.holdsCrowd() {
		if err := tx.moveCrowdToTables(&record); err != nil {
			return err
		}
	}
	if c := record.crowd(); c.Joined == 0 && c.Cast == 0 && !c.Voted {
		record.Crowd = nil
	}
	return games.put(tx, idKey(g.ID), &record)
}

// GamesOf lists, oldest first, the games that a player started or has a credit in.
func (tx *Tx) GamesOf(p PlayerID) ([]GameID, error) {
	if p == "" {
		return nil, nil
	}
	found, err := ids[GameID](tx, games.where(byPlayers, string(p)))
	if err != nil {
		return nil, err
	}
	joined, err := ids[GameID](tx, credits.where(byPlayer, string(p)))
	found = append(found, joined...)
	slices.Sort(found)
	return slices.Compact(found), err
}

// crowd returns the game's crowd summary, or an empty summary if it has none.
func (g *Game) crowd() *crowdSummary {
	if g.Crowd == nil {
		return &crowdSummary{}
	}
	return g.Crowd
}

// changeCrowd returns the game's crowd summary for writing. It clones the summary first, since copies
// of the game share it.
func (g *Game) changeCrowd() *crowdSummary {
	c := *g.crowd()
	c.Ballots = slices.Clone(c.Ballots)
	g.Crowd = &c
	return g.Crowd
}

// holdsCrowd reports whether the game's own record holds votes or a second credit, as in format 1.
func (g *Game) holdsCrowd() bool { return len(g.Credits) > 1 || len(g.Round.Votes) > 0 }

// moveCrowdToTables upgrades a game of format 1: its votes, and its credits after the first, become rows.
func (tx *Tx) moveCrowdToTables(g *Game) error {
	g.Crowd = &crowdSummary{Joined: max(len(g.Credits)-1, 0), Cast: len(g.Round.Votes)}
	credited, voted := map[PlayerID]bool{"": true}, map[PlayerID]bool{"": true}
	keyOf := func(taken map[PlayerID]bool, p PlayerID, number int) key {
		if taken[p] {
			return spareKey(g.ID, p, number)
		}
		taken[p] = true
		return crowdKey(g.ID, p)
	}
	var err error
	for i := 1; i < len(g.Credits); i++ {
		err = cmp.Or(err, credits.put(tx, keyOf(credited, g.Credits[i].Player, i), &creditRecord{g.Credits[i], i}))
	}
	for i, v := range g.Round.Votes {
		err = cmp.Or(err, votes.put(tx, keyOf(voted, v.Player, i), &voteRecord{v, i}))
		g.Crowd.count(voteRecord{v, i})
	}
	g.Credits, g.Round.Votes = g.Credits[:min(len(g.Credits), 1)], nil
	return err
}

// crowdKey is the key of a player's credit or vote. It needs nothing but the two ids, so a press can
// ask for the row before it has read the game.
func crowdKey(id GameID, p PlayerID) key { return key{int64(id), string(p), int64(0)} }

// spareKey is used where crowdKey would not be unique. Forgotten players, for example, all have the empty id.
func spareKey(id GameID, p PlayerID, number int) key {
	return key{int64(id), string(p), int64(number) + 1}
}

// ofPlayer selects a player's credits or votes in a game.
func (t table[R]) ofPlayer(id GameID, p PlayerID) backend.Query {
	return backend.Query{Table: t.Table, Prefix: key{int64(id), string(p)}}
}
