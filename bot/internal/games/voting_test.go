package games

import (
	"strconv"
	"testing"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/store"
)

// votedGame is a 4×4 game in the club, which votes and allows help.
func (w *world) votedGame() store.GameID {
	w.setUp(mod, voting)
	return w.together(ann, 4)
}

// voteAlike has all vote the same way, and waits for the round to close.
func (w *world) voteAlike(id store.GameID, voters ...person) {
	w.Helper()
	moves := w.game(id).Position.Moves
	for _, p := range voters {
		w.does(p, push(id, 0))
	}
	w.pass(play.RoundLength)
	equal(w, "moves after a round", w.game(id).Position.Moves, moves+1)
}

// crowdVotes has so many strangers vote alike, in one transaction.
func (w *world) crowdVotes(id store.GameID, voters int) {
	w.update(func(tx *ledger.Tx) {
		for i := range voters {
			push(id, 0)(tx, named(strconv.Itoa(i)).actor(tx))
		}
	})
}

func TestTheMostVotesWinAndATieGoesToTheEarlier(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.votedGame()
		open := ways(w.game(id))
		w.does(ann, push(id, 0))
		w.does(bob, push(id, 1))
		equal(w, "the leader of a tie", w.game(id).Tally()[0].Direction, open[0])
		w.does(cat, push(id, 1))
		w.pass(play.RoundLength - time.Second)
		equal(w, "moves in an open round", w.game(id).Position.Moves, 0)
		w.pass(time.Second)
		equal(w, "the moves made", w.game(id).Recent.Directions, open[1:2])
	})
}

func TestALosingVoteLeavesAGameOnePlayers(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.votedGame()
		w.does(ann, push(id, 0))
		w.does(bob, push(id, 1))
		w.pass(play.RoundLength)
		equal(w, "the only player", w.game(id).OnlyPlayer(), ann.id)
		equal(w, "the loser's totals", w.player(bob).Tally, store.Tally{})
	})
}

func TestARoundClosesOnceTheRecentVotersHaveVoted(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.votedGame()
		isOpen := func(after person, want bool) {
			w.Helper()
			w.does(after, push(id, 0))
			equal(w, "the round is open", w.game(id).HasRound(), want)
		}
		isOpen(ann, true)
		isOpen(bob, true) // nobody knows who will come to the first
		w.pass(play.RoundLength)
		isOpen(ann, true)
		isOpen(bob, false)
		for range recentRounds {
			isOpen(ann, true)
			w.pass(play.RoundLength)
		}
		isOpen(ann, false)
	})
}

func TestTheFirstRoundOfAReopenedGameTakesItsFullTime(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setUp(mod, voting)
		id := w.together(ann, 3)
		for !w.game(id).IsOver() {
			w.voteAlike(id, ann, bob)
		}
		w.does(ann, on(id, play.Undo, sure))
		w.does(ann, push(id, 0))
		equal(w, "the round is open", w.game(id).HasRound(), true)
	})
}

func TestACrowdGetsItsFullTimeAndLeavesTheRecordSmall(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.votedGame()
		for range 2 {
			w.crowdVotes(id, maxRegulars+5)
			equal(w, "the round is open", w.game(id).HasRound(), true)
			equal(w, "regulars", len(w.game(id).Regulars), 0)
			w.pass(play.RoundLength)
		}
	})
}

func TestARoundWhoseVotersAreForgottenIsNoMove(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.votedGame()
		w.does(bob, push(id, 0))
		w.must(w.Forget(w.Context(), bob.id))
		w.pass(play.RoundLength)
		equal(w, "the round is open", w.game(id).HasRound(), false)
		equal(w, "moves told of", w.told(ledger.GameMoved), nil)
	})
}
