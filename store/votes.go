package store

import (
	"cmp"
	"fmt"
	"slices"

	"chat2048/engine"
	"chat2048/store/internal/backend"
)

// counts reports whether a vote is valid. The vote of a player who has since been forgotten is not.
func (v Vote) counts() bool { return v.Player != "" && v.Direction < engine.Directions }

// Tally ranks the directions by their standing votes. A tie goes to the direction with the oldest vote.
func (g *Game) Tally() []Ballot {
	var ranked []Ballot
	for _, b := range g.crowd().Ballots {
		ranked = append(ranked, b.Ballot)
	}
	return ranked
}

// Vote returns a player's standing vote in a game.
func (tx *Tx) Vote(g *Game, p PlayerID) (*Vote, error) {
	if g.crowd().Cast == 0 {
		return nil, nil
	}
	found, err := votes.get(tx, crowdKey(g.ID, p))
	if found == nil {
		return nil, err
	}
	return &found.Vote, nil
}

// Votes returns a game's standing votes, in the order in which they were last cast.
func (tx *Tx) Votes(g *Game) ([]Vote, error) {
	records, err := tx.voteRecords(g)
	all := slices.Clone(g.Round.Votes)
	for _, r := range records {
		all = append(all, r.Vote)
	}
	return all, err
}

func (tx *Tx) voteRecords(g *Game) ([]voteRecord, error) {
	if g.crowd().Cast == 0 {
		return nil, nil
	}
	records, err := votes.list(tx, votes.where("", int64(g.ID)))
	slices.SortFunc(records, func(a, b voteRecord) int { return cmp.Compare(a.Number, b.Number) })
	return records, err
}

// PutVote casts or changes a vote in a game, and gives the voter no credit. Repeating a vote changes
// nothing, so the vote keeps its age for breaking ties.
func (tx *Tx) PutVote(g *Game, v Vote) (changed bool, err error) {
	if !v.counts() {
		return false, fmt.Errorf("direction %d by %q is no vote", v.Direction, v.Player)
	}
	crowd := g.changeCrowd()
	k := crowdKey(g.ID, v.Player)
	old, damage := votes.get(tx, k)
	if err := unlessDamaged(damage); err != nil || old != nil && old.Vote == v {
		return false, err
	}
	cast := voteRecord{v, crowd.Cast}
	if err := votes.put(tx, k, &cast); err != nil {
		return false, err
	}
	crowd.Cast++
	crowd.count(cast)
	if damage != nil {
		return true, tx.recount(g)
	}
	if old != nil {
		return true, tx.uncount(g, *old)
	}
	return true, nil
}

// EndRound drops a game's round with all of its votes.
func (tx *Tx) EndRound(g *Game) error {
	g.Round = Round{}
	if g.crowd().Cast == 0 {
		return nil
	}
	g.Crowd = &crowdSummary{Joined: g.Crowd.Joined, Voted: g.Crowd.Voted}
	return tx.deleteAll(votes.where("", int64(g.ID)))
}

// blankVotes takes a player's id out of their vote, which then no longer counts.
func (tx *Tx) blankVotes(g *Game, p PlayerID) error {
	return tx.each(votes.ofPlayer(g.ID, p), func(k key) error {
		v, err := votes.get(tx, k)
		if unlessDamaged(err) != nil {
			return err
		}
		if err := votes.delete(tx, k); err != nil || g.Crowd == nil {
			return err
		}
		if v == nil {
			return tx.recount(g)
		}
		if err := tx.uncount(g, *v); err != nil {
			return err
		}
		v.Player = ""
		return votes.put(tx, spareKey(g.ID, "", v.Number), v)
	})
}

// count adds a vote to the tally. The vote must be newer than all that were counted before.
func (c *crowdSummary) count(v voteRecord) {
	if !v.counts() {
		return
	}
	if i := c.ballot(v.Direction); i >= 0 {
		c.Ballots[i].Votes++
	} else {
		c.Ballots = append(c.Ballots, ballotRecord{Ballot{Direction: v.Direction, Votes: 1}, v.Number})
	}
	c.rank()
}

// uncount takes a vote that is no longer stored out of the tally.
func (tx *Tx) uncount(g *Game, v voteRecord) error {
	c := g.Crowd
	i := c.ballot(v.Direction)
	if i < 0 {
		return nil
	}
	b := &c.Ballots[i]
	b.Votes--
	if b.Votes > 0 && b.Earliest == v.Number {
		next, err := votes.list(tx, backend.Query{Table: votes.Table, By: byGame, Prefix: key{int64(g.ID), int64(v.Direction)}, Limit: 1})
		if err != nil {
			return err
		}
		if len(next) > 0 {
			b.Earliest = next[0].Number
		}
	}
	c.rank()
	return nil
}

// recount rebuilds the tally from the stored votes. It is needed when a damaged vote, whose direction
// is unknown, is removed.
func (tx *Tx) recount(g *Game) error {
	standing, err := tx.voteRecords(g)
	g.Crowd.Ballots = nil
	for _, v := range standing {
		g.Crowd.count(v)
	}
	return err
}

func (c *crowdSummary) ballot(d engine.Direction) int {
	return slices.IndexFunc(c.Ballots, func(b ballotRecord) bool { return b.Direction == d })
}

func (c *crowdSummary) rank() {
	c.Ballots = slices.DeleteFunc(c.Ballots, func(b ballotRecord) bool { return b.Votes <= 0 })
	slices.SortFunc(c.Ballots, func(a, b ballotRecord) int {
		return cmp.Or(cmp.Compare(b.Votes, a.Votes), cmp.Compare(a.Earliest, b.Earliest))
	})
}
