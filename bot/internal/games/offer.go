package games

import (
	"time"

	"chat2048/engine"
	"chat2048/store"
)

// An offer is a solo game that its owner can place in any chat. It is not stored, since most are
// never placed: its seed is derived from its id, and the game is stored at the first press.

// offerLife bounds how long an offer's tiles stay on offer, so that nobody can learn them and play them again.
const offerLife = 24 * time.Hour

func (s *Service) offeredSeed(id store.GameID, owner store.PlayerID) engine.Seed {
	return s.derive("offer", decimal(id), string(owner))
}

// Offer returns a new game, and a transaction in which to show it: one that has its owner, and can read nothing else.
func (s *Service) Offer(owner *store.Player) (*Tx, *store.Game) {
	tx := s.begin(nil, nil)
	tx.held.players.hold(owner.ID, owner)
	id := store.GameID(newID(tx.Now))
	g, _ := dealt(id, store.SoloGame, defaultVariant(), s.offeredSeed(id, owner.ID)) // the default variant is valid
	g.Owner = owner.ID
	return tx, g
}

// TakeOffer returns the actor's game in the place where an offer was put, and whether it begins now.
// If the offer is stale, or was placed twice, that is another game than the one offered.
func (tx *Tx) TakeOffer(a Actor, id store.GameID) (g *store.Game, begun bool) {
	seat := tx.seatFor(a, store.SoloGame)
	if seat.Game == 0 && tx.Game(id) == nil && tx.claimOffer(id) {
		return tx.seatGame(a, tx.dealAs(a, id, store.SoloGame, defaultVariant(), tx.service.offeredSeed(id, a.Player.ID))), true
	}
	if g, _ := tx.GameFor(a, id); g != nil {
		return g, false
	}
	if g := tx.Game(seat.Game); g != nil {
		return g, false
	}
	return tx.replace(a, nil, store.SoloGame, defaultVariant()), true
}

// claimOffer reports whether an offer is fresh and has never been taken, even by a player who is forgotten since.
func (tx *Tx) claimOffer(id store.GameID) bool {
	made, key := time.UnixMilli(int64(id>>idNoise)), "offer:"+decimal(id)
	// Another process's clock may be a little ahead.
	if age := tx.Now.Sub(made); tx.Remembers(key) || age < -time.Minute || age >= offerLife {
		return false
	}
	tx.Remember(key, made.Add(offerLife))
	return true
}
