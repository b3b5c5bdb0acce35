package games

import (
	"strconv"
	"testing"
	"time"

	"chat2048/store"
)

func challenge(opponent store.PlayerID, size int) action {
	return func(tx *Tx, a Actor) *Refusal { return second(tx.Challenge(a, opponent, size)) }
}

func accept(id store.DuelID) action {
	return func(tx *Tx, a Actor) *Refusal { return tx.Accept(a, tx.Duel(id)) }
}

func decline(id store.DuelID) action {
	return func(tx *Tx, a Actor) *Refusal { return second(tx.Decline(a, tx.Duel(id))) }
}

func (w *world) challenge(p person, opponent store.PlayerID, size int) store.DuelID {
	w.Helper()
	var d *store.Duel
	w.does(p, func(tx *Tx, a Actor) (r *Refusal) {
		d, r = tx.Challenge(a, opponent, size)
		return r
	})
	return d.ID
}

func (w *world) duelOf(id store.DuelID) *store.Duel {
	return read(w, func(tx *Tx) *store.Duel { return tx.Duel(id) })
}

// duel starts one, and returns it with the challenger's game and the opponent's.
func (w *world) duel(challenger, opponent person, size int) (store.DuelID, store.GameID, store.GameID) {
	w.Helper()
	id := w.challenge(challenger, opponent.id, size)
	w.does(opponent, accept(id))
	return id, w.duelOf(id).Challenger.Game, w.duelOf(id).Opponent.Game
}

func TestAChallengeIsWithdrawnByItsMakerAndDeclinedByItsOpponent(t *testing.T) {
	inWorld(t, func(w *world) {
		for _, p := range []person{ann, bob} {
			id := w.challenge(ann, bob.id, 0)
			w.refuses(cat, decline(id), NotYourChallenge)
			w.as(p, func(tx *Tx, a Actor) {
				withdrawn, r := tx.Decline(a, tx.Duel(id))
				equal(w, "refusal", r, nil)
				equal(w, "withdrawn", withdrawn, p.id == ann.id)
			})
			w.refuses(bob, accept(id), DuelGone)
		}
		id, _, _ := w.duel(ann, bob, 0)
		w.refuses(ann, decline(id), AlreadyAccepted)
	})
}

func TestAPlayerMayHaveFiveChallengesOpen(t *testing.T) {
	inWorld(t, func(w *world) {
		var last store.DuelID
		for i := range 5 {
			last = w.challenge(ann, named(strconv.Itoa(i)).id, 0)
		}
		w.refuses(ann, challenge(bob.id, 0), TooManyDuels)
		equal(w, "the same challenge again", w.challenge(ann, named("4").id, 0), last)
		w.does(cat, challenge(ann.id, 0))
		w.does(ann, decline(last))
		w.does(ann, challenge(bob.id, 0))
	})
}

func TestChallengesThatCannotBeMadeOrTaken(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refuses(ann, challenge(ann.id, 0), DuelWithSelf)
		w.refuses(ann.inPrivate(), challenge(bob.id, 0), DuelNeedsGroup)
		w.refuses(ann, challenge(bob.id, 5), DuelTooLarge)
		id := w.challenge(ann, bob.id, 0)
		w.refuses(bob.in(pub), challenge(ann.id, 0), DuelOfferedElsewhere)
		w.refuses(cat, accept(id), NotYourDuel)
		w.refuses(bob.inPrivate(), accept(id), NotYourDuel) // her game would be stored in his chat
		w.does(bob, accept(id))
		w.refuses(ann, challenge(bob.id, 0), DuelUnderWay)
		w.finish(ann, w.duelOf(id).Challenger.Game)
		w.refuses(ann, challenge(bob.id, 0), DuelAwaitsOther)
	})
}

func TestAnOpenChallengeGoesToTheFirstWhoAccepts(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.challenge(ann, "", 4)
		w.refuses(ann, accept(id), OwnChallenge)
		w.does(cat, accept(id))
		w.refuses(bob, accept(id), AlreadyAccepted)
		w.expectOwed(ChallengeAccepted, Change{Duel: id, Place: ann.place()})

		d := w.duelOf(id)
		hers, theirs := w.game(d.Challenger.Game), w.game(d.Opponent.Game)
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
		w.expectOwed(ChallengeLapsed, Change{Duel: offer, Place: ann.place()})
		w.expectOwed(DuelEnded, Change{Duel: id, Place: ann.place()})
		equal(w, "her duels", w.player(ann).Duels, store.DuelTally{Won: 1})
		equal(w, "her moves", w.player(ann).Tally.Moves, 12)
		w.refuses(bob, push(his, 0), ContestEnded)
	})
}

func TestAResignationReachesTheWatchersOfAGameWithNoBoard(t *testing.T) {
	inWorld(t, func(w *world) {
		_, hers, his := w.duel(ann, bob, 0)
		before := w.game(hers).Post
		w.refuses(bob, on(his, (*Tx).Resign, unsure), Unconfirmed)
		w.does(bob, on(his, (*Tx).Resign, sure))
		equal(w, "its version", w.told(GameEnded)[0].Version, before.Version+1)
		equal(w, "boards to draw", read(w, func(tx *Tx) []store.GameID { return tx.GamesBehind(0, 10) }), nil)
	})
}

func TestThePairsRecordCountsTheirOwnDuels(t *testing.T) {
	inWorld(t, func(w *world) {
		resigned := func(winner, loser person) store.DuelID {
			w.pass(time.Second)
			id, _, lost := w.duel(winner, loser, 0)
			w.does(loser, on(lost, (*Tx).Resign, sure))
			return id
		}
		record := func(upTo store.DuelID) store.DuelTally {
			return read(w, func(tx *Tx) store.DuelTally { return tx.HeadToHead(ann.id, bob.id, upTo) })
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
		find := func(tx *Tx, a Actor) *Refusal { return second(tx.DuelFor(a, here)) }
		w.does(bob.inPrivate(), find)
		w.refuses(bob.in(pub), find, DuelGone)
		w.refuses(cat, find, NotYourDuel)

		unfinished := func(p person, want store.DuelID) {
			w.as(p, func(tx *Tx, a Actor) {
				d, _ := tx.UnfinishedDuel(a)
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
		w.refuses(bob, func(tx *Tx, a Actor) *Refusal { return second(tx.Rematch(a, tx.Duel(id))) }, DuelGone)
		w.does(bob, on(his, (*Tx).Resign, sure))
		w.as(bob, func(tx *Tx, a Actor) {
			d, _ := tx.Rematch(a, tx.Duel(id))
			equal(w, "the rematch", []any{d.Challenger.Player, d.Opponent.Player, SizeOf(d)}, []any{bob.id, ann.id, 4})
		})
	})
}
