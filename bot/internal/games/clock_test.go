package games

import (
	"testing"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

// wrongBy has the clock be wrong for 2 s, during which the timers run.
func (w *world) wrongBy(skew time.Duration, meanwhile func()) {
	w.skew = skew
	w.pass(time.Second)
	meanwhile()
	w.pass(time.Second)
	w.skew = 0
	w.pass(time.Second)
}

func TestAllIsAsItWasAfterTheClockWasAYearAhead(t *testing.T) {
	inWorld(t, func(w *world) {
		w.wantSummary(mod)
		w.finishDaily(ann)
		w.pass(dayLength)
		w.complete(ledger.PostSummary)
		today, attempt := w.today(), w.finishDaily(ann)
		duel, _, _ := w.duel(ann, bob, 0)
		var offer store.MatchID

		w.wrongBy(year, func() {
			w.finishDaily(ann)
			w.daily(bob)
			w.wantSummary(mod)
			offer = w.challenge(ann, cat.id, 0)
		})

		equal(w, "her attempt", w.daily(ann), attempt)
		equal(w, "the day of his", w.game(w.daily(bob)).Day, today)
		equal(w, "her streak", w.streak(ann), 2)
		equal(w, "the standings", w.table(club, standingsOf(ranking.PeriodDay)), scores{ann.id: w.score(attempt)})
		equal(w, "the duel", w.duelOf(duel).State, store.MatchPlaying)

		w.pass(dayLength)
		w.expectJobs(ledger.PostSummary, ledger.Job{Day: today, Place: mod.place()})
		w.expectJobs(ledger.CloseChallenge, ledger.Job{Match: offer, Place: ann.place()})
		w.finishDaily(ann)
		equal(w, "her streak next day", w.streak(ann), 3)
	})
}

func TestAClockThatWasBehindGivesNoSecondAttemptAndBreaksNoStreak(t *testing.T) {
	inWorld(t, func(w *world) {
		w.finishDaily(ann)
		w.pass(dayLength)
		attempt := w.daily(ann)
		w.wrongBy(-year, func() {
			w.finish(ann, attempt)
			w.daily(ann)
		})
		equal(w, "her attempt", w.daily(ann), attempt)
		equal(w, "her streak", w.streak(ann), 2)
	})
}

func TestARoundClosesThoughTheClockIsSetAnHourBack(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.votedGame()
		w.does(ann, push(id, 0))
		w.skew = -time.Hour
		w.pass(play.RoundLength)
		equal(w, "moves", w.game(id).Position.Moves, 1)
	})
}

func TestAClockThatKeepsToItsNewTimeIsBelieved(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.challenge(ann, bob.id, 0)
		w.skew = duelLife
		w.pass(time.Second)
		w.expectJobs(ledger.CloseChallenge)
		w.pass(clockProbation)
		w.expectJobs(ledger.CloseChallenge, ledger.Job{Match: id, Place: ann.place()})
	})
}

func TestAZoneThatWasChosenUnderAWrongClockTakesEffect(t *testing.T) {
	inWorld(t, func(w *world) {
		w.daily(ann)
		w.wrongBy(year, func() { w.moveTo("Asia/Tokyo") })
		w.restart()
		time.Sleep(dayLength)
		equal(w, "when the day ends", w.endOfToday().Format(time.TimeOnly), "00:00:00")
	})
}
