package games

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
	_ "time/tzdata"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

func (w *world) moveTo(zone string) {
	var err error
	w.zone, err = time.LoadLocation(zone)
	w.must(err)
	w.restart()
}

func (w *world) endOfToday() time.Time {
	return read(w, func(tx *ledger.Tx) time.Time { return tx.Local(tx.EndOf(tx.Today())) })
}

func TestChangingTheTimeZoneSkipsNoDayAndRepeatsNone(t *testing.T) {
	zones := []string{"UTC", "Etc/GMT+12", "America/Los_Angeles", "Europe/Berlin", "Asia/Kathmandu", "Asia/Tokyo", "Pacific/Kiritimati"}
	for seed := range uint64(6) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			inWorld(t, func(w *world) {
				chance, first := rand.New(rand.NewPCG(seed, 0)), w.today()
				day, attempt := first, w.finishDaily(ann)
				for step := range 60 {
					if time.Sleep(time.Duration(chance.Int64N(int64(shortestDay)))); step < 40 && chance.IntN(3) == 0 {
						today := w.today()
						w.moveTo(zones[chance.IntN(len(zones))])
						equal(w, "the day after a change", w.today(), today)
					}
					if w.must(w.Sweep(w.Context())); w.today() != day {
						day++
						equal(w, "the next day", w.today(), day)
						attempt = w.finishDaily(ann)
					}
					equal(w, "today's attempt", w.daily(ann), attempt)
					equal(w, "her streak", w.streak(ann), int(day-first)+1)
				}
				equal(w, "when the day ends in the end", w.endOfToday().Format(time.TimeOnly), "00:00:00")
			})
		})
	}
}

func TestANewStoreTakesItsTimeZoneAtOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.moveTo("Pacific/Kiritimati")
		equal(w, "today", w.today().Date().Format(time.DateOnly), "2030-01-08")
	})
}

func TestADayEndsWhereSummerTimeSkipsMidnight(t *testing.T) {
	inWorld(t, func(w *world) {
		w.moveTo("America/Santiago")
		time.Sleep(time.Until(time.Date(2030, time.September, 7, 23, 30, 0, 0, w.zone)))
		equal(w, "today", w.today().Date().Format(time.DateOnly), "2030-09-07")
	})
}

func TestADayThatGrowsLongerKeepsItsTableAndItsReminder(t *testing.T) {
	inWorld(t, func(w *world) {
		w.finishDaily(ann)
		w.remindMe(ann, true)
		w.pass(dayLength)
		id := w.finish(bob, w.solo(bob, 3))
		w.moveTo("America/Los_Angeles")
		w.pass(16 * time.Hour)
		equal(w, "today's table", w.table(club, ranking.Table{Scope: ranking.ScopeChat, Period: ranking.PeriodDay, Size: 3}), scores{bob.id: w.score(id)})
		w.expectJobs(ledger.SendReminder)
		w.pass(2 * time.Hour)
		w.expectJobs(ledger.SendReminder, ledger.Job{Player: ann.id, Place: store.Place{Chat: store.ChatID(ann.id)}})
	})
}
