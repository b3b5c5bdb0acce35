package games

import (
	"cmp"
	"slices"
	"time"

	"chat2048/engine"
	"chat2048/store"
)

// RoundLength leaves a Telegram group time to show the tally once or twice.
const RoundLength = 10 * time.Second

// vote casts or changes the actor's vote, and opens a round if there is none.
func (tx *Tx) vote(a Actor, g *store.Game, d engine.Direction) (Result, *Refusal) {
	if !g.Position.Board.Slide(d, g.Rules).Moved {
		return Result{}, refuse(Blocked)
	}
	cast := store.Vote{Player: a.Player.ID, Direction: d}
	if slices.Contains(g.Round.Votes, cast) {
		return Result{Voted: true}, nil
	}
	if len(g.Round.Votes) == 0 {
		g.Round.Ends = tx.Now.Add(RoundLength)
		tx.check(tx.db.SetTimer(store.Timer{Kind: store.RoundTimer, Subject: decimal(g.ID), Due: g.Round.Ends, Place: g.Place}))
	}
	g.Round.Votes = append(slices.DeleteFunc(g.Round.Votes, func(v store.Vote) bool { return v.Player == cast.Player }), cast)
	g.Touched = tx.Now
	tx.enter(g, cast.Player)
	tx.takeInHand(a, g)
	tx.touch(a, g, GameChanged)
	return Result{Voted: true}, nil
}

// A Count is the number of votes for a direction.
type Count struct {
	Direction engine.Direction
	Votes     int
}

// Tally ranks the directions of a game's open round by their votes, and is empty if there is no
// round. A tie goes to the direction that has had a vote for longest. The round ends at g.Round.Ends.
func (tx *Tx) Tally(g *store.Game) (counts []Count) {
	for _, v := range g.Round.Votes {
		if v.Player == "" {
			continue // forgotten since
		}
		i := slices.IndexFunc(counts, func(c Count) bool { return c.Direction == v.Direction })
		if i < 0 {
			i, counts = len(counts), append(counts, Count{Direction: v.Direction})
		}
		counts[i].Votes++
	}
	slices.SortStableFunc(counts, func(a, b Count) int { return cmp.Compare(b.Votes, a.Votes) })
	return counts
}

// closeRound makes the winning move, with credit to all who voted for it.
func (tx *Tx) closeRound(g *store.Game) {
	if g == nil || len(g.Round.Votes) == 0 {
		return
	}
	if counts := tx.Tally(g); len(counts) > 0 {
		var winners []store.PlayerID
		for _, v := range g.Round.Votes {
			if v.Direction == counts[0].Direction && v.Player != "" {
				winners = append(winners, v.Player)
			}
		}
		tx.step(g, counts[0].Direction, winners...)
	}
	tx.afterMoves(Actor{}, g)
}
