package games

import (
	"testing"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

func TestAnOffersTilesAreDealtOnceAndOnlyWhileItIsFresh(t *testing.T) {
	inWorld(t, func(w *world) {
		dealtAsOffered := func(offer *store.Game, message store.ChatID) bool {
			placed := ann.in(store.Chat{ID: message, Embedded: true})
			return offer.Seed == w.game(w.opens(placed, func(tx *ledger.Tx, a ledger.Actor) (*store.Game, *refuse.Refusal) {
				g, _ := play.TakeOffer(tx, a, offer.ID)
				return g, nil
			})).Seed
		}
		newOffer := func() *store.Game {
			tx := w.Detached(w.player(ann))
			return play.Offer(tx, ledger.Actor{Player: tx.Player(ann.id), Chat: &store.Chat{}}, store.GameID(tx.NewID()))
		}
		offer, stale := newOffer(), newOffer()
		equal(w, "stored before it is taken", w.game(offer.ID), nil)
		equal(w, "at the first press", dealtAsOffered(offer, "test:first"), true)
		equal(w, "at the next", dealtAsOffered(offer, "test:first"), true)
		equal(w, "placed twice", dealtAsOffered(offer, "test:second"), false)
		w.must(w.Forget(w.Context(), ann.id))
		equal(w, "after deleting her data", dealtAsOffered(offer, "test:third"), false)
		w.pass(offerLife)
		equal(w, "a day later", dealtAsOffered(stale, "test:fourth"), false)
	})
}
