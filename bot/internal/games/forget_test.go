package games

import (
	"strings"
	"testing"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// leaveTraces has Ann do a little of everything.
func (w *world) leaveTraces() {
	w.finishDaily(ann.in(lobby))
	w.meet(ann.in(lobby), "Annie", "ann_tiles")
	w.remindMe(ann, true)
	w.finish(bob, w.solo(bob, 3))
	w.reach(ann, w.solo(ann, 6), 2048)
	w.does(ann.inPrivate(), share(w.finish(ann.inPrivate(), w.solo(ann.inPrivate(), 3))))
	w.duel(ann, bob, 0)
	w.challenge(ann, cat.id, 0)
	id := w.votedGame()
	w.voteAlike(id, bob, ann)
	w.does(ann, push(id, 0))
	w.does(mod, unrank(ann, true))
}

func (w *world) expectNoTraceOfAnn() {
	w.Helper()
	for line := range strings.Lines(strings.ToLower(w.everything())) {
		if strings.Contains(line, ":ann") || strings.Contains(line, `"ann`) {
			w.Errorf("a trace stays: %s", line)
		}
	}
}

func TestAForgottenPlayerLeavesNoTrace(t *testing.T) {
	inWorld(t, func(w *world) {
		w.leaveTraces()
		w.must(w.Forget(w.Context(), ann.id))
		w.expectNoTraceOfAnn()
		equal(w, "her rival's duels", w.player(bob).Duels, store.DuelTally{Won: 1})
		w.refuses(ann, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return second(contest.Daily(tx, a)) }, refuse.DailyUsed)
		w.pass(dayLength)
		w.expectNoTraceOfAnn()
	})
}

func TestAnExportHasAllOfAPlayersOwnDataAndNobodyElses(t *testing.T) {
	inWorld(t, func(w *world) {
		w.leaveTraces()
		var out strings.Builder
		equal(w, "error for nobody", w.Export(w.Context(), &out, ""), store.ErrNoPlayer)
		w.must(w.Export(w.Context(), &out, ann.id))
		data := out.String()
		for _, part := range []string{"Annie", "ann_tiles", `"reminder"`, `"results"`, "unranked/"} {
			equal(w, "it has "+part, strings.Contains(data, part), true)
		}
		equal(w, "it names her rival", strings.Contains(data, string(bob.id)), false)
	})
}

func TestAConfirmedDeletionThatIsCutShortFinishesAfterARestart(t *testing.T) {
	inWorld(t, func(w *world) {
		w.leaveTraces()
		w.update(func(tx *ledger.Tx) { tx.Enqueue(Deletion(ann.id)) })
		w.must(w.store.EraseGames(w.Context(), ann.id)) // it gets this far
		w.started(ledger.DeletePlayer)

		w.stayDown(3 * dayLength)
		w.pass(ledger.JobRetry)
		equal(w, "listed", w.started(ledger.DeletePlayer), []ledger.Job{Deletion(ann.id)})
		w.must(w.RunDeletion(w.Context(), ann.id))
		w.expectNoTraceOfAnn()

		id := w.solo(ann, 4)
		w.must(w.RunDeletion(w.Context(), ann.id))
		equal(w, "her games since she came back", w.gamesOf(ann), []store.GameID{id})
	})
}
