package games

import (
	"strconv"
	"testing"
	"time"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

func challenge(opponent store.PlayerID, size int) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		return second(contest.Challenge(tx, a, opponent, size))
	}
}

func accept(id store.MatchID) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return contest.Accept(tx, a, tx.Match(id)) }
}

func decline(id store.MatchID) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		return second(contest.Decline(tx, a, tx.Match(id)))
	}
}

func (w *world) challenge(p person, opponent store.PlayerID, size int) store.MatchID {
	w.Helper()
	var d *store.Match
	w.does(p, func(tx *ledger.Tx, a ledger.Actor) (r *refuse.Refusal) {
		d, r = contest.Challenge(tx, a, opponent, size)
		return r
	})
	return d.ID
}

func (w *world) duelOf(id store.MatchID) *store.Match {
	return read(w, func(tx *ledger.Tx) *store.Match { return tx.Match(id) })
}

// duel starts one, and returns it with the challenger's game and the opponent's.
func (w *world) duel(challenger, opponent person, size int) (store.MatchID, store.GameID, store.GameID) {
	w.Helper()
	id := w.challenge(challenger, opponent.id, size)
	w.does(opponent, accept(id))
	return id, w.duelOf(id).Sides[0].Game, w.duelOf(id).Sides[1].Game
}

func TestAChallengeIsWithdrawnByItsMakerAndDeclinedByItsOpponent(t *testing.T) {
	inWorld(t, func(w *world) {
		for _, p := range []person{ann, bob} {
			id := w.challenge(ann, bob.id, 0)
			w.refuses(cat, decline(id), refuse.NotYourChallenge)
			w.as(p, func(tx *ledger.Tx, a ledger.Actor) {
				withdrawn, r := contest.Decline(tx, a, tx.Match(id))
				equal(w, "refusal", r, nil)
				equal(w, "withdrawn", withdrawn, p.id == ann.id)
			})
			w.refuses(bob, accept(id), refuse.DuelGone)
		}
		id, _, _ := w.duel(ann, bob, 0)
		w.refuses(ann, decline(id), refuse.AlreadyAccepted)
	})
}

func TestAPlayerMayHaveFiveChallengesOpen(t *testing.T) {
	inWorld(t, func(w *world) {
		var last store.MatchID
		for i := range 5 {
			last = w.challenge(ann, named(strconv.Itoa(i)).id, 0)
		}
		w.refuses(ann, challenge(bob.id, 0), refuse.TooManyDuels)
		equal(w, "the same challenge again", w.challenge(ann, named("4").id, 0), last)
		w.does(cat, challenge(ann.id, 0))
		w.does(ann, decline(last))
		w.does(ann, challenge(bob.id, 0))
	})
}

func TestChallengesThatCannotBeMadeOrTaken(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refuses(ann, challenge(ann.id, 0), refuse.DuelWithSelf)
		w.refuses(ann.inPrivate(), challenge(bob.id, 0), refuse.DuelNeedsGroup)
		w.refuses(ann, challenge(bob.id, 5), refuse.DuelTooLarge)
		id := w.challenge(ann, bob.id, 0)
		w.refuses(bob.in(pub), challenge(ann.id, 0), refuse.DuelOfferedElsewhere)
		w.refuses(cat, accept(id), refuse.NotYourDuel)
		w.refuses(bob.inPrivate(), accept(id), refuse.NotYourDuel) // her game would be stored in his chat
		w.does(bob, accept(id))
		w.refuses(ann, challenge(bob.id, 0), refuse.DuelUnderWay)
		w.finish(ann, w.duelOf(id).Sides[0].Game)
		w.refuses(ann, challenge(bob.id, 0), refuse.DuelAwaitsOther)
	})
}

func TestAnOpenChallengeGoesToTheFirstWhoAccepts(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.challenge(ann, "", 4)
		w.refuses(ann, accept(id), refuse.OwnChallenge)
		w.does(cat, accept(id))
		w.refuses(bob, accept(id), refuse.AlreadyAccepted)
		w.expectJobs(ledger.PostAcceptance, ledger.Job{Match: id, Place: ann.place()})

		d := w.duelOf(id)
		hers, theirs := w.game(d.Sides[0].Game), w.game(d.Sides[1].Game)
		equal(w, "the opponent", theirs.Owner, cat.id)
		equal(w, "size", hers.Position.Board.Size(), 4)
		equal(w, "the same tiles", hers.Seed == theirs.Seed && hers.Position == theirs.Position, true)
	})
}

func TestAfterADayAChallengeLapsesAndADuelEndsAsItStands(t *testing.T) {
	inWorld(t, func(w *world) {
		offer := w.challenge(ann, cat.id, 0)
		id, hers, his := w.duel(ann, bob, 0)
		w.move(ann, hers, 12)
		equal(w, "her moves, where he would see them", w.player(ann).Tally.Moves, 0)
		w.pass(duelLife)
		w.expectJobs(ledger.CloseChallenge, ledger.Job{Match: offer, Place: ann.place()})
		w.expectJobs(ledger.PostDuelResult, ledger.Job{Match: id, Place: ann.place()})
		equal(w, "her duels", w.player(ann).Duels, store.DuelTally{Won: 1})
		equal(w, "her moves", w.player(ann).Tally.Moves, 12)
		w.refuses(bob, push(his, 0), refuse.ContestEnded)
	})
}

func TestAResignationReachesTheWatchersOfAGameWithNoBoard(t *testing.T) {
	inWorld(t, func(w *world) {
		_, hers, his := w.duel(ann, bob, 0)
		before := w.game(hers).Post
		w.refuses(bob, on(his, contest.Resign, unsure), refuse.ConfirmResign)
		w.does(bob, on(his, contest.Resign, sure))
		equal(w, "its version", w.told(ledger.GameClosed)[0].Version, before.Version+1)
		equal(w, "boards to draw", read(w, func(tx *ledger.Tx) []store.GameID { ids, _ := tx.DB.GamesBehind(0, 10); return ids }), nil)
	})
}

func TestThePairsRecordCountsTheirOwnDuels(t *testing.T) {
	inWorld(t, func(w *world) {
		resigned := func(winner, loser person) store.MatchID {
			w.pass(time.Second)
			id, _, lost := w.duel(winner, loser, 0)
			w.does(loser, on(lost, contest.Resign, sure))
			return id
		}
		record := func(upTo store.MatchID) store.DuelTally {
			return read(w, func(tx *ledger.Tx) store.DuelTally {
				return contest.HeadToHead(tx, tx.Match(upTo))
			})
		}
		first := resigned(ann, bob)
		resigned(ann, cat)
		resigned(ann, bob)
		resigned(bob, ann)
		w.pass(time.Second)
		drawn, hers, his := w.duel(ann, bob, 0)
		w.finish(ann, hers)
		w.finish(bob, his)
		equal(w, "after the first", record(first), store.DuelTally{Won: 1})
		equal(w, "after the last", record(drawn), store.DuelTally{Won: 2, Lost: 1, Drawn: 1})
	})
}

func TestADuelIsFoundByItsPlayersInItsChatOrInPrivate(t *testing.T) {
	inWorld(t, func(w *world) {
		here, hers, _ := w.duel(ann, bob, 0)
		w.pass(time.Second)
		there, _, _ := w.duel(ann.in(pub), cat.in(pub), 0)
		find := func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return second(contest.DuelFor(tx, a, here)) }
		w.does(bob.inPrivate(), find)
		w.refuses(bob.in(pub), find, refuse.DuelGone)
		w.refuses(cat, find, refuse.NotYourDuel)

		unfinished := func(p person, want store.MatchID) {
			w.as(p, func(tx *ledger.Tx, a ledger.Actor) {
				d, _ := contest.UnfinishedDuel(tx, a)
				equal(w, "her unfinished duel", d.ID, want)
			})
		}
		unfinished(ann, here)
		unfinished(ann.inPrivate(), there)
		w.finish(ann, hers)
		unfinished(ann, there)
	})
}

func TestARematchHasTheSameSize(t *testing.T) {
	inWorld(t, func(w *world) {
		id, _, his := w.duel(ann, bob, 4)
		w.refuses(bob, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
			return second(contest.Rematch(tx, a, tx.Match(id)))
		}, refuse.DuelGone)
		w.does(bob, on(his, contest.Resign, sure))
		w.as(bob, func(tx *ledger.Tx, a ledger.Actor) {
			d, _ := contest.Rematch(tx, a, tx.Match(id))
			equal(w, "the rematch", []any{d.Sides[0].Player, d.Sides[1].Player, contest.SizeOf(d)}, []any{bob.id, ann.id, 4})
		})
	})
}
