package games

import (
	"crypto/sha256"
	"encoding/binary"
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
	if noteRegular(g, a.Player.ID) {
		tx.closeRound(a, g)
	} else {
		tx.touch(a, g, GameChanged)
	}
	return Result{Voted: true}, nil
}

const (
	// recentRounds is for how many rounds a voter is waited for.
	recentRounds = 3
	// maxRegulars keeps a game's record small. With more voters than that, a round takes its full time.
	maxRegulars = 64
)

// noteRegular notes a vote, and reports whether everyone who voted in the last few rounds now has.
func noteRegular(g *store.Game, voter store.PlayerID) bool {
	round, sum := g.Rounds+1, sha256.Sum256(append(g.Seed[:], voter...))
	own := store.Regular{Mark: binary.BigEndian.Uint32(sum[:]), Round: round}
	g.Regulars = slices.DeleteFunc(g.Regulars, func(r store.Regular) bool { return r.Mark == own.Mark || r.Round < round-recentRounds })
	if g.Regulars = append(g.Regulars, own); len(g.Regulars) > maxRegulars || g.Crowded == round {
		g.Regulars, g.Crowded = nil, round
	}
	crowded := g.Crowded > 0 && g.Crowded >= round-recentRounds
	return round > 1 && !crowded && !slices.ContainsFunc(g.Regulars, func(r store.Regular) bool { return r.Round < round })
}

func hasRound(g *store.Game) bool { return !g.Round.Ends.IsZero() }

// closeRound makes the winning move, with credit to all who voted for it.
func (tx *Tx) closeRound(by Actor, g *store.Game) {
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
	if len(winners) == 0 { // they have all been forgotten
		tx.check(tx.db.EndRound(g))
		tx.Touch(g)
		return
	}
	tx.expectPlayers(g, winners)
	tx.step(g, tally[0].Direction, winners...)
	g.Rounds++
	tx.afterMoves(by, g)
}
