package play

import (
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// An offer is a solo game that its owner can post in any chat as an inline message. Most are never posted,
// so an offer is not stored: its seed is derived from its id, and the game is stored at the first press.

// offerLife bounds how long an offer can be taken, so that nobody can learn its tiles and play them again.
const offerLife = 24 * time.Hour

// Offer deals the game that has an offer's id. In a detached transaction, the game is not stored.
func Offer(tx *ledger.Tx, a ledger.Actor, id store.GameID) *store.Game {
	return dealWithID(tx, a, id, store.SoloGame, defaultVariant(), tx.Ledger.Derive("offer", ledger.FormatID(id), string(a.Player.ID)))
}

// TakeOffer returns the actor's game in the place where an offer was posted, and whether it begins
// now. If the offer is stale, or was posted twice, the game is not the one that was offered.
func TakeOffer(tx *ledger.Tx, a ledger.Actor, id store.GameID) (g *store.Game, begun bool) {
	seat := seatFor(tx, a, store.SoloGame)
	if seat.Game == 0 && tx.Game(id) == nil && claimOffer(tx, id) {
		return seatGame(tx, a, Offer(tx, a, id)), true
	}
	if g, _ := GameFor(tx, a, id); g != nil {
		return g, false
	}
	if g := tx.Game(seat.Game); g != nil {
		return g, false
	}
	return replace(tx, a, nil, store.SoloGame, defaultVariant()), true
}

// claimOffer reports whether an offer is fresh and has never been taken, even by a player who has
// since been forgotten. If so, it marks the offer as taken.
func claimOffer(tx *ledger.Tx, id store.GameID) bool {
	made, key := ledger.TimeOf(id), "offer:"+ledger.FormatID(id)
	// Another process's clock may be a little ahead.
	if age := tx.Now.Sub(made); tx.Remembers(key) || age < -time.Minute || age >= offerLife {
		return false
	}
	tx.Remember(key, made.Add(offerLife))
	return true
}
