package games

import (
	"cmp"
	"time"

	"chat2048/store"
)

const (
	// duelLife is how long a challenge stands, and then how long the players have.
	duelLife = 24 * time.Hour
	// openChallenges bounds the duels that one player has started and that have not ended.
	openChallenges = 5
)

// Duel returns nil if there is none. Unlike a game, it is a new copy each time.
func (tx *Tx) Duel(id store.DuelID) *store.Duel {
	d, err := tx.db.Duel(id)
	tx.checkRead(err)
	return d
}

// saveDuel also keeps the duel's timer.
func (tx *Tx) saveDuel(d *store.Duel) {
	tx.check(tx.db.PutDuel(d))
	if d.State == store.DuelOffered || d.State == store.DuelPlaying {
		tx.check(tx.db.SetTimer(store.Timer{Kind: store.DuelTimer, Subject: decimal(d.ID), Due: d.Expires, Place: d.Place}))
	} else {
		tx.check(tx.db.CancelTimer(store.DuelTimer, decimal(d.ID)))
	}
}

func (tx *Tx) openDuels(id store.PlayerID) (duels []*store.Duel) {
	ids, err := tx.db.OpenDuels(id)
	tx.checkRead(err)
	for _, id := range ids {
		if d := tx.Duel(id); d != nil {
			duels = append(duels, d)
		}
	}
	return duels
}

// sides returns a player's side of a duel and the other one, or nil for an onlooker.
func sides(d *store.Duel, id store.PlayerID) (own, other *store.Side) {
	switch id {
	case "":
	case d.Challenger.Player:
		return &d.Challenger, &d.Opponent
	case d.Opponent.Player:
		return &d.Opponent, &d.Challenger
	}
	return nil, nil
}

// DuelFor returns a duel of the actor's, who names it in its own chat or in their private one.
func (tx *Tx) DuelFor(a Actor, id store.DuelID) (*store.Duel, *Refusal) {
	d := tx.Duel(id)
	if d == nil || d.Place.Chat != a.Chat.ID && !a.Chat.Private {
		return nil, refuse(DuelGone)
	}
	if own, _ := sides(d, a.Player.ID); own == nil {
		return nil, refuse(NotYourDuel)
	}
	return d, nil
}

// UnfinishedDuel returns a duel in which the actor has yet to finish their game.
func (tx *Tx) UnfinishedDuel(a Actor) (*store.Duel, *Refusal) {
	for _, d := range tx.openDuels(a.Player.ID) {
		if own, _ := sides(d, a.Player.ID); d.State == store.DuelPlaying && !own.Done {
			return d, nil
		}
	}
	return nil, refuse(NoDuel)
}

// Challenge offers a duel in the actor's place, or returns the offer that stands there between the two.
func (tx *Tx) Challenge(a Actor, opponent store.PlayerID) (*store.Duel, *Refusal) {
	if r := cmp.Or(isPerson(a), refuseIf(opponent == a.Player.ID, DuelWithSelf), refuseIf(a.Chat.Private, DuelNeedsGroup)); r != nil {
		return nil, r
	}
	started := 0
	for _, d := range tx.openDuels(a.Player.ID) {
		switch _, other := sides(d, a.Player.ID); {
		case other.Player != opponent:
		case d.State == store.DuelOffered && d.Place.Chat == a.Chat.ID:
			return d, nil
		default:
			return nil, refuse(DuelExists)
		}
		if d.Challenger.Player == a.Player.ID {
			started++
		}
	}
	if started >= openChallenges {
		return nil, refuse(TooManyDuels)
	}
	d := &store.Duel{
		ID: store.DuelID(newID(tx.Now)), Place: a.Place(), Expires: tx.Now.Add(duelLife),
		Challenger: store.Side{Player: a.Player.ID}, Opponent: store.Side{Player: opponent},
	}
	for tx.Duel(d.ID) != nil {
		d.ID++
	}
	tx.SavePlayer(a.Player)
	tx.saveDuel(d)
	return d, nil
}

// Rematch challenges the other player of a finished duel.
func (tx *Tx) Rematch(a Actor, d *store.Duel) (*store.Duel, *Refusal) {
	_, other := sides(d, a.Player.ID)
	if other == nil || other.Player == "" || d.State != store.DuelFinished {
		return nil, refuse(DuelGone)
	}
	return tx.Challenge(a, other.Player)
}

// mayAnswer says whether a challenge still waits for the actor, or for their opponent.
func (tx *Tx) mayAnswer(a Actor, d *store.Duel) *Refusal {
	own, _ := sides(d, a.Player.ID)
	return cmp.Or(
		refuseIf(own == nil, NotYourDuel),
		refuseIf(d.State == store.DuelPlaying, AlreadyAccepted),
		refuseIf(d.State != store.DuelOffered || !tx.Now.Before(d.Expires), DuelGone),
	)
}

// Accept deals both players the same game.
func (tx *Tx) Accept(a Actor, d *store.Duel) *Refusal {
	if r := cmp.Or(tx.mayAnswer(a, d), refuseIf(d.Opponent.Player != a.Player.ID, OwnChallenge)); r != nil {
		return r
	}
	seed := tx.service.sources.seed()
	for _, side := range []*store.Side{&d.Challenger, &d.Opponent} {
		g := tx.deal(a, store.DuelGame, contestVariant(), seed)
		g.Owner, g.Duel, side.Game = side.Player, d.ID, g.ID
		tx.join(d.Place.Chat, side.Player)
	}
	d.State, d.Expires = store.DuelPlaying, tx.Now.Add(duelLife)
	tx.SavePlayer(a.Player)
	tx.saveDuel(d)
	return nil
}

// Decline turns a challenge down, or withdraws it if the actor made it.
func (tx *Tx) Decline(a Actor, d *store.Duel) (withdrawn bool, _ *Refusal) {
	if r := tx.mayAnswer(a, d); r != nil {
		return false, r
	}
	d.State = store.DuelDropped
	tx.saveDuel(d)
	return d.Challenger.Player == a.Player.ID, nil
}

// OpenDuel opens the actor's game in a duel.
func (tx *Tx) OpenDuel(a Actor, d *store.Duel) (*store.Game, *Refusal) {
	if own, _ := sides(d, a.Player.ID); own != nil && tx.Game(own.Game) != nil {
		return tx.open(a, tx.Game(own.Game)), nil
	}
	return nil, refuse(DuelGone)
}
