package games

import (
	"testing"
	"time"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// oweResult ends a duel, and returns what the consumer is told of that.
func (w *world) oweResult() []ledger.Job {
	_, _, his := w.duel(ann, bob, 0)
	w.does(bob, on(his, contest.Resign, sure))
	owed := w.started(ledger.PostDuelResult)
	equal(w, "results owed", len(owed), 1)
	return owed
}

func TestWhatIsOwedIsListedAgainAfterAnyStopUntilItIsSettled(t *testing.T) {
	inWorld(t, func(w *world) {
		owed := w.oweResult()
		for _, stop := range []time.Duration{0, 0, 7 * dayLength, 0} {
			w.stayDown(stop)
			w.pass(ledger.JobRetry)
			equal(w, "listed again", w.started(ledger.PostDuelResult), owed)
		}
		w.update(func(tx *ledger.Tx) { tx.Complete(owed[0]) })
		w.restart()
		w.pass(time.Minute)
		equal(w, "listed once settled", w.started(ledger.PostDuelResult), nil)
	})
}

func TestAMessageIsGivenUpAfterADayOfTrying(t *testing.T) {
	inWorld(t, func(w *world) {
		owed := w.oweResult()[0]
		w.update(func(tx *ledger.Tx) {
			tx.SetTimer(store.Timer{
				Kind: store.JobTimer, Subject: owed.Key(), Place: owed.Place, Due: tx.Now.Add(ledger.JobRetry), Since: tx.Now.Add(2*ledger.JobRetry - ledger.JobLife),
			})
		})
		owes := func(tx *ledger.Tx) bool { return tx.IsPending(owed) }
		w.pass(ledger.JobRetry)
		equal(w, "owed just before", read(w, owes), true)
		w.pass(ledger.JobRetry)
		equal(w, "owed after a day", read(w, owes), false)
	})
}
