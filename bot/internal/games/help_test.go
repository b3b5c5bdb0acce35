package games

import (
	"testing"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

func TestUndoingAVotedMoveTakesItOffEveryTotal(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.votedGame()
		totals := func() []any {
			return read(w, func(tx *ledger.Tx) []any {
				all := []any{tx.Game(id).Position, play.Credits(tx, tx.Game(id)), tx.Chat(club.ID).Tally.Moves}
				for _, p := range []person{ann, bob, cat} {
					all = append(all, tx.Player(p.id).Tally.Moves, *tx.Member(club.ID, p.id))
				}
				return all
			})
		}
		w.voteAlike(id, ann, bob, cat)
		before, scored := totals(), w.score(id)
		var rounds int
		for ; w.score(id) == scored; rounds++ {
			w.voteAlike(id, ann, bob, cat)
		}
		for range rounds {
			w.does(cat, on(id, play.Undo, sure))
		}
		equal(w, "totals", totals(), before)
	})
}

func TestUndoWaitsForAnOpenRoundAndIsForTheWinners(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.votedGame()
		w.voteAlike(id, ann, bob)
		w.does(ann, push(id, 0))
		w.refuses(ann, on(id, play.Undo, sure), refuse.RoundOpen)
		w.pass(play.RoundLength)
		w.refuses(bob, on(id, play.Undo, sure), refuse.NotYourMove)
		w.does(ann, on(id, play.Undo, sure))
		w.does(bob, on(id, play.Undo, sure))
		w.refuses(bob, on(id, play.Undo, sure), refuse.NothingToUndo)
	})
}

// eachHelp plays a scenario for each of the ways to get help.
func eachHelp(t *testing.T, scenario func(w *world, help func(store.GameID, bool) action)) {
	for name, help := range map[string]func(*ledger.Tx, ledger.Actor, *store.Game, play.Consent) *refuse.Refusal{
		"undo": play.Undo, "hint": play.Hint, "review": play.Review,
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				scenario(w, func(id store.GameID, sure bool) action { return on(id, help, sure) })
			})
		})
	}
}

func TestABystanderCannotMarkAGame(t *testing.T) {
	eachHelp(t, func(w *world, help func(store.GameID, bool) action) {
		id := w.together(bob, 4)
		w.move(ann, id, 1)
		w.refuses(bob, help(id, sure), refuse.Bystander)
	})
}

func TestHelpInASharedGameNeedsAModeratorsLeave(t *testing.T) {
	eachHelp(t, func(w *world, help func(store.GameID, bool) action) {
		id := w.together(ann, 4)
		w.move(ann, id, 1)
		w.move(bob, id, 1)
		w.refuses(bob, help(id, sure), refuse.HelpIsOff)
		w.setUp(mod, func(c *store.Chat) { c.Assistance = true })
		w.does(bob, help(id, sure))
	})
}

func TestTheFirstHelpAsksFromTenMovesOn(t *testing.T) {
	eachHelp(t, func(w *world, help func(store.GameID, bool) action) {
		short, long := w.solo(ann, 4), w.solo(bob, 4)
		w.move(ann, short, 9)
		w.does(ann, help(short, unsure))
		w.move(bob, long, 10)
		w.refuses(bob, help(long, unsure), anyQuestion)
		w.does(bob, help(long, sure))
		w.move(bob, long, 5)
		w.does(bob, help(long, unsure))
		equal(w, "both are assisted", w.game(short).Assisted && w.game(long).Assisted, true)
	})
}

func TestReviewingAGameThatIsOverDoesNotMarkIt(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.finish(ann, w.solo(ann, 3))
		w.does(ann, on(id, play.Review, unsure))
		equal(w, "assisted", w.game(id).Assisted, false)
	})
}

func TestContestsTakeNoHelpAndAreStudiedOnlyAfterwards(t *testing.T) {
	inWorld(t, func(w *world) {
		_, side, _ := w.duel(ann, bob, 0)
		contests := map[store.GameID]refuse.Reason{w.daily(ann): refuse.DayNotOver, side: refuse.MatchNotOver}
		for id, notYet := range contests {
			w.move(ann, id, 1)
			w.refuses(ann, on(id, play.Undo, sure), refuse.NotInContest)
			w.refuses(ann, on(id, play.Hint, sure), refuse.NotInContest)
			w.refuses(ann, runOf(id, engine.Left), refuse.NotInContest)
			w.refuses(ann, newGame(id, sure), refuse.NotInContest)
			w.refuses(ann, on(id, play.Review, sure), notYet)
		}
		w.pass(dayLength)
		for id := range contests {
			w.does(ann, on(id, play.Review, unsure))
			w.refuses(bob, on(id, play.Review, sure), refuse.NotYours)
			equal(w, "secret in its group", play.IsSecretIn(w.game(id), &club), true)
		}
	})
}
