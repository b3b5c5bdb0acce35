package play

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

const (
	// RoundLength is how long a round of voting lasts. It gives a Telegram group time to show the tally once or twice.
	RoundLength = 10 * time.Second
	// recentRounds is how many rounds a voter stays a regular after their last vote. A round waits for its regulars.
	recentRounds = 3
	// maxRegulars keeps a game's record small. With more voters than that, a round takes its full time.
	maxRegulars = 64
)

// vote casts or changes the actor's vote, and opens a round if there is none.
func vote(tx *ledger.Tx, a ledger.Actor, g *store.Game, d engine.Direction) (Result, *refuse.Refusal) {
	if !g.Position.Board.Slide(d, g.Rules).Moved {
		return Result{}, refuse.Blocked.Always()
	}
	changed, err := tx.DB.PutVote(g, store.Vote{Player: a.Player.ID, Direction: d})
	tx.Check(err)
	if !changed {
		return Result{Voted: true}, nil
	}
	if !g.HasRound() {
		g.Round.Ends = tx.Now.Add(RoundLength)
		tx.SetTimer(store.Timer{Kind: store.RoundTimer, Subject: ledger.FormatID(g.ID), Due: g.Round.Ends, Place: g.Place})
	}
	// A voter plays in the chat, but gets a credit in the game only once a vote of theirs has won.
	groups.Join(tx, g.Place.Chat, a.Player.ID)
	Open(tx, a, g)
	g.Contested = g.Contested || !isUntouchedByOthers(g, a.Player.ID)
	addRegular(g, a.Player.ID)
	if allRegularsVoted(g) {
		closeRound(tx, a, g)
	} else {
		tx.TouchAs(a, g, ledger.GameChanged)
	}
	return Result{Voted: true}, nil
}

// VoteOf returns the actor's vote in a game's open round, or nil.
func VoteOf(tx *ledger.Tx, a ledger.Actor, g *store.Game) *store.Vote {
	v, err := tx.DB.Vote(g, a.Player.ID)
	tx.CheckRead(err)
	return v
}

// voterMark hashes a voter's id with the game's seed, so that the list of regulars holds no ids.
func voterMark(g *store.Game, voter store.PlayerID) uint32 {
	sum := sha256.Sum256(append(g.Seed[:], voter...))
	return binary.BigEndian.Uint32(sum[:])
}

func hasVotedLately(g *store.Game, voter store.PlayerID) bool {
	mark := voterMark(g, voter)
	return slices.ContainsFunc(g.Regulars, func(r store.Regular) bool { return r.Mark == mark })
}

// Voting is taking part, even for a player whose votes never win. The next three functions count voters as players.

// isUntouched reports whether nobody has moved or voted in a game.
func isUntouched(g *store.Game) bool { return g.Players() == 0 && !g.HasRound() }

// hasSeveralPlayers reports whether more than one player has moved or voted in a game.
func hasSeveralPlayers(g *store.Game) bool { return g.IsShared() || g.Contested || len(g.Regulars) > 1 }

// isUntouchedByOthers reports whether nobody but this player has moved or voted in a game.
func isUntouchedByOthers(g *store.Game, id store.PlayerID) bool {
	return !hasSeveralPlayers(g) && (g.Players() == 0 || id != "" && g.OnlyPlayer() == id) && (len(g.Regulars) == 0 || hasVotedLately(g, id))
}

// addRegular notes that a player has voted in the open round, and drops the regulars who have not voted lately.
func addRegular(g *store.Game, voter store.PlayerID) {
	round := g.Rounds + 1
	own := store.Regular{Mark: voterMark(g, voter), Round: round}
	others := slices.DeleteFunc(g.Regulars, func(r store.Regular) bool { return r.Mark == own.Mark || r.Round < round-recentRounds })
	g.Regulars = append(others, own)
	if len(g.Regulars) > maxRegulars || g.Crowded == round {
		g.Regulars, g.Crowded = nil, round
	}
}

// allRegularsVoted reports whether the open round can close early. The first round cannot, as nobody
// knows yet who is there.
func allRegularsVoted(g *store.Game) bool {
	round := g.Rounds + 1
	crowded := g.Crowded > 0 && g.Crowded >= round-recentRounds
	return round > 1 && !crowded && !slices.ContainsFunc(g.Regulars, func(r store.Regular) bool { return r.Round < round })
}

// RoundTimer is the rule of [store.RoundTimer].
func RoundTimer() ledger.TimerRule {
	return ledger.TimerRule{Latest: ledger.Within(RoundLength), Fire: func(tx *ledger.Tx, t store.Timer) {
		closeRound(tx, ledger.Actor{}, tx.Game(ledger.ParseID[store.GameID](t.Subject)))
	}}
}

// closeRound makes the winning move, with credit to all who voted for it.
func closeRound(tx *ledger.Tx, by ledger.Actor, g *store.Game) {
	if g == nil || !g.HasRound() {
		return
	}
	votes, err := tx.DB.Votes(g)
	tx.CheckRead(err)
	var winners []store.PlayerID
	tally := g.Tally()
	for _, v := range votes {
		if v.Player != "" && len(tally) > 0 && v.Direction == tally[0].Direction {
			winners = append(winners, v.Player)
		}
	}
	if len(winners) == 0 { // every voter has been forgotten
		tx.Check(tx.DB.EndRound(g))
		tx.Touch(g)
		return
	}
	expectPlayers(tx, g, winners)
	slide(tx, g, tally[0].Direction, winners...)
	g.Rounds++
	saveMoves(tx, by, g)
}
