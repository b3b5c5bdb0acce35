package games

import (
	"testing"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

func visit(link store.GameID, isMember bool) func(*ledger.Tx, ledger.Actor) (*store.Game, *refuse.Refusal) {
	return func(tx *ledger.Tx, a ledger.Actor) (*store.Game, *refuse.Refusal) {
		_, g, r := play.OpenLink(tx, a, link, func(_ *store.Chat, byRecord bool) bool { return isMember || byRecord })
		return g, r
	}
}

func TestALinkLeadsOnlyWhereItsHolderMayPlay(t *testing.T) {
	inWorld(t, func(w *world) {
		shared, solo, daily, private := w.together(ann, 4), w.solo(ann, 4), w.daily(ann), w.together(ann.inPrivate(), 4)
		refused := func(link store.GameID, isMember bool) {
			w.Helper()
			w.refuses(bob.inPrivate(), func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return second(visit(link, isMember)(tx, a)) }, refuse.Elsewhere)
		}
		refused(shared, false)
		refused(daily, true)
		refused(private, true)
		equal(w, "her own daily", w.opens(ann.inPrivate(), visit(daily, false)), daily)
		equal(w, "the group's game, for a member", w.opens(bob.inPrivate(), visit(shared, true)), shared)
		equal(w, "from her solo game to his", w.opens(bob.inPrivate(), visit(solo, false)), w.solo(bob, 4))
	})
}

func TestWithNoLinkAVisitOpensTheGameInHandUnlessThatIsAFinishedContest(t *testing.T) {
	inWorld(t, func(w *world) {
		p := ann.inPrivate()
		daily := w.daily(p)
		equal(w, "in hand", w.opens(p, visit(0, false)), daily)
		w.finish(p, daily)
		equal(w, "afterwards", w.opens(p, visit(0, false)), w.together(p, 4))
	})
}
