package games

import (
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
	opens := !hasRound(g)
	changed, err := tx.db.PutVote(g, store.Vote{Player: a.Player.ID, Direction: d})
	if tx.check(err); !changed {
		return Result{Voted: true}, nil
	}
	if opens {
		g.Round.Ends = tx.Now.Add(RoundLength)
		tx.check(tx.db.SetTimer(store.Timer{Kind: store.RoundTimer, Subject: decimal(g.ID), Due: g.Round.Ends, Place: g.Place}))
	}
	// A voter plays in the chat, but is one of the game's players only once a vote of theirs has won.
	tx.join(g.Place.Chat, a.Player.ID)
	tx.open(a, g)
	tx.touch(a, g, GameChanged)
	return Result{Voted: true}, nil
}

func hasRound(g *store.Game) bool { return !g.Round.Ends.IsZero() }

// A Count is the number of votes for a direction.
type Count = store.Ballot

// Tally ranks the directions of a game's open round by their votes, and is empty if there is no
// round. A tie goes to the direction that has had a vote for longest. The round ends at g.Round.Ends.
func (tx *Tx) Tally(g *store.Game) []Count { return g.Tally() }

// closeRound makes the winning move, with credit to all who voted for it.
func (tx *Tx) closeRound(g *store.Game) {
	if g == nil || !hasRound(g) {
		return
	}
	votes, err := tx.db.Votes(g)
	tx.checkRead(err)
	var winners []store.PlayerID
	tally := g.Tally()
	for _, v := range votes {
		if v.Player != "" && len(tally) > 0 && v.Direction == tally[0].Direction {
			winners = append(winners, v.Player)
		}
	}
	if len(winners) > 0 {
		tx.expectPlayers(g, winners)
		tx.step(g, tally[0].Direction, winners...)
	}
	tx.afterMoves(Actor{}, g)
}
