package games

import (
	"testing"

	"chat2048/store"
)

func TestAnOffersTilesAreDealtOnceAndOnlyWhileItIsFresh(t *testing.T) {
	inWorld(t, func(w *world) {
		dealtAsOffered := func(offer *store.Game, message store.ChatID) bool {
			placed := ann.in(store.Chat{ID: message, Embedded: true})
			return offer.Seed == w.game(w.opens(placed, func(tx *Tx, a Actor) (*store.Game, *Refusal) {
				g, _ := tx.TakeOffer(a, offer.ID)
				return g, nil
			})).Seed
		}
		_, offer := w.Offer(w.player(ann))
		_, stale := w.Offer(w.player(ann))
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
