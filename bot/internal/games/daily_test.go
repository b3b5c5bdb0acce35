package games

import (
	"testing"
	"time"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

func share(id store.GameID) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		return second(play.Share(tx, a, tx.Game(id), byRecord))
	}
}

func (w *world) remindMe(p person, on bool) {
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) { contest.SetReminder(tx, a, on) })
}

func TestEveryoneHasOneAttemptADayAtTheSamePuzzle(t *testing.T) {
	inWorld(t, func(w *world) {
		hers := w.finishDaily(ann)
		equal(w, "asked again elsewhere", w.daily(ann.in(pub)), hers)
		equal(w, "his has the same tiles", w.game(w.daily(bob)).Seed == w.game(hers).Seed, true)
		equal(w, "a group that she enters afterwards", w.table(pub, standingsOf(ranking.PeriodDay)), scores{ann.id: w.score(hers)})
		w.pass(dayLength)
		equal(w, "tomorrow's has the same tiles", w.game(w.daily(ann)).Seed == w.game(hers).Seed, false)
	})
}

func TestStandingsAreKeptForYesterdayAndAddUpOverAWeek(t *testing.T) {
	inWorld(t, func(w *world) {
		monday := w.score(w.finishDaily(ann))
		w.pass(dayLength)
		tuesday := w.score(w.finishDaily(ann))
		equal(w, "today", w.table(club, standingsOf(ranking.PeriodDay)), scores{ann.id: tuesday})
		equal(w, "yesterday", w.table(club, standingsOf(ranking.PeriodYesterday)), scores{ann.id: monday})
		equal(w, "the week", w.table(club, standingsOf(ranking.PeriodWeek)), scores{ann.id: monday + tuesday})
		w.stayDown(6 * dayLength)
		monday = w.score(w.finishDaily(ann))
		equal(w, "the next week", w.table(club, standingsOf(ranking.PeriodWeek)), scores{ann.id: monday})
	})
}

func TestALateAttemptIsUnrankedAndKeepsAStreakOnlyForADay(t *testing.T) {
	inWorld(t, func(w *world) {
		hers, his := w.daily(ann), w.daily(bob)
		keepsStreak := func(id store.GameID) bool {
			return read(w, func(tx *ledger.Tx) bool { return contest.KeepsStreak(tx, tx.Game(id)) })
		}
		w.pass(dayLength)
		w.finishDaily(ann)
		equal(w, "promised after one day", keepsStreak(hers), true)
		w.finish(ann, hers)
		equal(w, "her streak", w.streak(ann), 2)
		equal(w, "its standings", w.table(club, standingsOf(ranking.PeriodYesterday)), scores{})

		w.stayDown(4 * dayLength)
		equal(w, "promised after five days", keepsStreak(his), false)
		w.finish(bob, his)
		equal(w, "his streak", w.streak(bob), 0)
	})
}

func TestOnlyAnInvitationEnrolsANewcomerFromAfar(t *testing.T) {
	inWorld(t, func(w *world) {
		w.daily(ann)
		id := w.finishDaily(bob.inPrivate())
		w.as(bob.inPrivate(), func(tx *ledger.Tx, a ledger.Actor) { contest.JoinStandingsByLink(tx, a, club.ID, false, byRecord) })
		equal(w, "uninvited", w.table(club, standingsOf(ranking.PeriodDay)), scores{})
		w.as(bob.inPrivate(), func(tx *ledger.Tx, a ledger.Actor) { contest.JoinStandingsByLink(tx, a, club.ID, true, byRecord) })
		equal(w, "invited", w.table(club, standingsOf(ranking.PeriodDay)), scores{bob.id: w.score(id)})
	})
}

func TestAResultIsSharedOnceInTheGroupThatItCountsFor(t *testing.T) {
	inWorld(t, func(w *world) {
		inGroup := ann.inTopic("games")
		id := w.daily(inGroup)
		w.refuses(ann, share(id), refuse.Invalid)
		w.finish(ann.inPrivate(), id)
		w.refuses(bob, share(id), refuse.NotYours)
		w.does(ann.inPrivate(), share(id))
		w.expectJobs(ledger.PostResult, ledger.Job{Game: id, Place: inGroup.place()})
		w.refuses(ann, share(id), refuse.AlreadyShared)
	})
}

func TestOneReminderComesOnADayWhenAStreakWouldEnd(t *testing.T) {
	inWorld(t, func(w *world) {
		for _, p := range []person{ann, bob, cat} {
			w.finishDaily(p)
			w.remindMe(p, true)
		}
		w.remindMe(bob, false)
		w.pass(dayLength)
		w.finishDaily(cat)
		w.pass(8 * time.Hour)
		w.expectJobs(ledger.SendReminder)
		w.pass(2 * time.Hour)
		w.expectJobs(ledger.SendReminder, ledger.Job{Player: ann.id, Place: ann.inPrivate().place()})

		w.remindMe(cat, false)
		w.remindMe(ann, false)
		w.remindMe(ann, true)
		w.started(ledger.SendReminder)
		w.pass(2 * dayLength)
		equal(w, "later reminders", w.started(ledger.SendReminder), nil)
	})
}

// byRecord is the check of a platform that cannot tell who is a member.
func byRecord(_ *store.Chat, isMember bool) bool { return isMember }
