package store

import (
	"errors"
	"slices"

	"chat2048/store/internal/backend"
)

var errNotLight = errors.New("the game is not light: read it with LightGame")

// Game returns a game with all of its credits and votes.
func (tx *Tx) Game(id GameID) (*Game, error) {
	g, err := games.get(tx, idKey(id))
	if g == nil {
		return nil, err
	}
	if err := tx.gather(g); err != nil {
		return nil, err
	}
	return g, nil
}

// LightGame returns a game at a cost that does not grow with its players. It has only the first of its
// credits and none of its votes. The others are reached through the methods of [Tx] that take a
// light game, as which a new one counts too. After one that writes, the caller saves the game.
func (tx *Tx) LightGame(id GameID) (*Game, error) {
	g, err := games.get(tx, idKey(id))
	if g != nil && !g.holdsCrowd() {
		g.Crowd = g.crowd()
	}
	return g, err
}

// PutGame saves a game. Unless it is light, its credits and votes replace all that are stored.
func (tx *Tx) PutGame(g *Game) error {
	if err := checkID(g.ID); err != nil {
		return err
	}
	record := *g
	if g.Crowd == nil {
		if err := tx.scatter(&record); err != nil {
			return err
		}
	} else if g.holdsCrowd() {
		return errors.New("a light game cannot hold votes, or a second credit")
	}
	if c := record.Crowd; c.Joined == 0 && c.Cast == 0 && !c.Voted {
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

// crowd returns an empty crowd for a game that has none.
func (g *Game) crowd() *crowdSummary {
	if g.Crowd == nil {
		return &crowdSummary{}
	}
	return g.Crowd
}

// holdsCrowd reports whether the game has what a light one leaves out.
func (g *Game) holdsCrowd() bool { return len(g.Credits) > 1 || len(g.Round.Votes) > 0 }

// changeCrowd gives a light game a crowd that no copy of the game shares.
func (g *Game) changeCrowd() (*crowdSummary, error) {
	if g.holdsCrowd() {
		return nil, errNotLight
	}
	c := *g.crowd()
	c.Ballots = slices.Clone(c.Ballots)
	g.Crowd = &c
	return g.Crowd, nil
}

// gather makes a light game whole.
func (tx *Tx) gather(g *Game) error {
	if g.Crowd == nil {
		return nil
	}
	all, err := tx.Credits(g)
	if err != nil {
		return err
	}
	standing, err := tx.Votes(g)
	if err != nil {
		return err
	}
	g.Credits, g.Round.Votes, g.Crowd = all, standing, nil
	return nil
}

// scatter makes a whole game light, storing what it takes out.
func (tx *Tx) scatter(g *Game) error {
	old, err := games.get(tx, idKey(g.ID))
	if unlessDamaged(err) != nil {
		return err
	}
	was := crowdSummary{}
	if old != nil {
		was = *old.crowd()
	} else if err != nil {
		was = crowdSummary{Joined: 1, Cast: 1} // A damaged game may have had anything.
	}
	g.Crowd = &crowdSummary{Joined: max(len(g.Credits)-1, 0), Cast: len(g.Round.Votes), Voted: was.Voted}

	var creditRows, voteRows []backend.Row
	credited, voted := map[PlayerID]bool{"": true}, map[PlayerID]bool{"": true}
	keyOf := func(met map[PlayerID]bool, p PlayerID, number int) key {
		if met[p] {
			return spareKey(g.ID, p, number)
		}
		met[p] = true
		return crowdKey(g.ID, p)
	}
	for i := 1; i < len(g.Credits); i++ {
		c := g.Credits[i]
		creditRows = append(creditRows, backend.Row{Key: keyOf(credited, c.Player, i), Record: &creditRecord{c, i}})
	}
	for i, v := range g.Round.Votes {
		voteRows = append(voteRows, backend.Row{Key: keyOf(voted, v.Player, i), Record: &voteRecord{v, i}})
		g.Crowd.count(voteRecord{v, i})
	}
	g.Credits, g.Round.Votes = g.Credits[:min(len(g.Credits), 1)], nil

	if err != nil || was.Voted && g.Position.Moves < old.Position.Moves {
		undone := sharers.where("", int64(g.ID))
		if err == nil {
			undone.After = key{int64(g.Position.Moves)}
		}
		if err := tx.deleteAll(undone); err != nil {
			return err
		}
	}
	if err := credits.replace(tx, g.ID, was.Joined > 0, creditRows); err != nil {
		return err
	}
	return votes.replace(tx, g.ID, was.Cast > 0, voteRows)
}

// replace leaves a game with the given rows, and no others if it had some.
func (t table[R]) replace(tx *Tx, id GameID, hadSome bool, rows []backend.Row) error {
	kept := map[string]bool{}
	for _, row := range rows {
		kept[string(row.Key.Encode())] = true
		t.expect(tx, row.Key)
	}
	if hadSome {
		err := tx.each(t.where("", int64(id)), func(k key) error {
			if kept[string(k.Encode())] {
				return nil
			}
			return t.delete(tx, k)
		})
		if err != nil {
			return err
		}
	}
	for _, row := range rows {
		if err := t.put(tx, row.Key, as[R](row.Record)); err != nil {
			return err
		}
	}
	return nil
}

// crowdKey is the key of a player's credit or vote, which a press can name before it has read anything.
// One that has no player, or whose player has another in the same game, has a spareKey.
func crowdKey(id GameID, p PlayerID) key { return key{int64(id), string(p), int64(0)} }

func spareKey(id GameID, p PlayerID, number int) key {
	return key{int64(id), string(p), int64(number) + 1}
}

// ofPlayer selects a player's credits or votes in a game.
func (t table[R]) ofPlayer(id GameID, p PlayerID) backend.Query {
	return backend.Query{Table: t.Table, Prefix: key{int64(id), string(p)}}
}
