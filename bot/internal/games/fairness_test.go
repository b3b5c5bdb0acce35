package games

import (
	"strconv"
	"testing"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

func unrank(p person, off bool) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return Unrank(tx, a, p.id, off) }
}

func (w *world) global(size int) scores {
	return w.table(club, ranking.Table{Scope: ranking.ScopeGlobal, Period: ranking.PeriodAll, Size: size})
}

func (w *world) toCheck(id store.GameID) int {
	return read(w, func(tx *ledger.Tx) int { return ranking.MovesToCheck(tx, id) })
}

// checked gives a verdict, and reports whether another check is owed.
func (w *world) checked(id store.GameID, moves int, followsCoach bool) (again bool) {
	c := ledger.Job{Kind: ledger.CheckFairness, Game: id}
	w.update(func(tx *ledger.Tx) {
		CompleteFairnessCheck(tx, c, moves, followsCoach)
		again = tx.IsPending(c)
	})
	return again
}

func TestAModeratorTakesAPlayerOffTheGroupsTablesAndPutsThemBack(t *testing.T) {
	inWorld(t, func(w *world) {
		cheat := ann.in(lobby)
		w.ended(cheat, 32)
		w.refuses(bob.in(lobby), unrank(ann, true), refuse.NotModerator)
		w.does(mod.in(arcade), unrank(ann, true))
		best, daily := w.score(w.ended(cheat, 128)), w.score(w.finishDaily(cheat))
		equal(w, "the server's table", w.top(lobby, 6), scores{})
		equal(w, "the channel's", w.table(lobby, ranking.Table{Scope: ranking.ScopeChat, Period: ranking.PeriodAll, Size: 6}), scores{})
		equal(w, "the standings", w.table(lobby, standingsOf(ranking.PeriodDay)), scores{})
		equal(w, "the global table", w.global(6), scores{ann.id: best})

		w.does(mod.in(lobby), unrank(ann, false))
		equal(w, "the table afterwards", w.top(lobby, 6), scores{ann.id: best})
		equal(w, "the standings afterwards", w.table(lobby, standingsOf(ranking.PeriodDay)), scores{ann.id: daily})
	})
}

func TestNeitherAModeratorNorDeletingOnesDataLiftsTheOperatorsUnranking(t *testing.T) {
	inWorld(t, func(w *world) {
		w.ended(ann, 32)
		w.update(func(tx *ledger.Tx) { UnrankEverywhere(tx, ann.id, true) })
		w.must(w.Forget(w.Context(), ann.id))
		w.stayDown(year)
		w.pass(clockProbation)
		id := w.ended(ann, 64)
		w.does(mod, unrank(ann, false))
		equal(w, "the tables", []scores{w.top(club, 6), w.global(6)}, []scores{{}, {}})

		w.update(func(tx *ledger.Tx) { UnrankEverywhere(tx, ann.id, false) })
		equal(w, "the table afterwards", w.global(6), scores{ann.id: w.score(id)})
	})
}

func TestDeletingOnesDataDoesNotLiftAModeratorsUnranking(t *testing.T) {
	inWorld(t, func(w *world) {
		w.ended(ann, 32)
		w.does(mod, unrank(ann, true))
		w.must(w.Forget(w.Context(), ann.id))
		w.ended(ann, 32)
		equal(w, "the table", w.top(club, 6), scores{})
	})
}

func TestOnlyATopTenGameOnATableThatOthersSeeIsChecked(t *testing.T) {
	inWorld(t, func(w *world) {
		for i := range checkedPlaces {
			w.ended(named(strconv.Itoa(i)), 64)
		}
		equal(w, "eleventh in the group", w.toCheck(w.ended(ann, 16)), 0)
		equal(w, "first in private", w.toCheck(w.ended(bob.inPrivate(), 16)), 0)
		id := w.ended(cat.in(pub), 16)
		equal(w, "first in another group", w.toCheck(id), w.game(id).Position.Moves)
	})
}

func TestACheckIsOwedUntilItCoversTheRankedMovesAndItsMarkStays(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.solo(ann, 6)
		w.reach(ann, id, 256)
		equal(w, "ranked since nothing was found to check", w.checked(id, 0, false), true)
		moves := w.toCheck(id)
		w.reach(ann, id, 512)
		equal(w, "ranked again meanwhile", w.checked(id, moves, false), true)
		equal(w, "owed after a full check", w.checked(id, w.toCheck(id), true), false)
		equal(w, "marked", w.entries(club, ranking.DefaultTable(&club, 6))[0].Marked, true)

		w.reach(ann, id, 1024)
		equal(w, "marked at its next entry", w.entries(club, ranking.DefaultTable(&club, 6))[0].Marked, true)
		w.expectJobs(ledger.CheckFairness)
	})
}

func TestADailyIsCheckedTooAndMarkedOnItsCard(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.finishDaily(ann)
		w.writeCard(ann.place(), "card")
		w.expectJobs(ledger.CheckFairness, ledger.Job{Game: id})
		w.checked(id, w.toCheck(id), true)
		equal(w, "marked", w.entries(club, standingsOf(ranking.PeriodDay))[0].Marked, true)
		w.writeCard(edited, "card")
	})
}
