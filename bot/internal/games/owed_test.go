package games

import (
	"testing"
	"time"
)

// oweResult ends a duel, and returns what the consumer is told of that.
func (w *world) oweResult() []Change {
	_, _, his := w.duel(ann, bob, 0)
	w.does(bob, on(his, (*Tx).Resign, sure))
	owed := w.told(DuelEnded)
	equal(w, "results owed", len(owed), 1)
	return owed
}

func TestWhatIsOwedIsListedAgainAfterAnyStopUntilItIsSettled(t *testing.T) {
	inWorld(t, func(w *world) {
		owed := w.oweResult()
		for _, stop := range []time.Duration{0, 0, 7 * dayLength, 0} {
			w.stayDown(stop)
			w.pass(owedEvery)
			equal(w, "listed again", w.told(DuelEnded), owed)
		}
		w.update(func(tx *Tx) { tx.Settle(owed[0]) })
		w.restart()
		w.pass(time.Minute)
		equal(w, "listed once settled", w.told(DuelEnded), nil)
	})
}

func TestAMessageIsGivenUpAfterADayOfTrying(t *testing.T) {
	inWorld(t, func(w *world) {
		owed := w.oweResult()[0]
		w.update(func(tx *Tx) { tx.oweSince(owed, tx.Now.Add(2*owedEvery-owedLife)) })
		owes := func(tx *Tx) bool { return tx.Owes(owed) }
		w.pass(owedEvery)
		equal(w, "owed just before", read(w, owes), true)
		w.pass(owedEvery)
		equal(w, "owed after a day", read(w, owes), false)
	})
}
