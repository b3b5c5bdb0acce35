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

// DuelFor returns a duel of the actor's, or an open challenge. They name it in its own chat or in their private one.
func (tx *Tx) DuelFor(a Actor, id store.DuelID) (*store.Duel, *Refusal) {
	d := tx.Duel(id)
	if d == nil || d.Place.Chat != a.Chat.ID && !a.Chat.Private {
		return nil, refuse(DuelGone)
	}
	if own, _ := sides(d, a.Player.ID); own == nil && !d.Open {
		return nil, refuse(NotYourDuel)
	}
	return d, nil
}

// UnfinishedDuel returns a duel in which the actor has yet to finish their game: that of their chat if there is one, and else the latest.
func (tx *Tx) UnfinishedDuel(a Actor) (found *store.Duel, _ *Refusal) {
	for _, d := range tx.openDuels(a.Player.ID) {
		own, _ := sides(d, a.Player.ID)
		if d.State == store.DuelPlaying && !own.Done && (found == nil || d.Place.Chat == a.Chat.ID || found.Place.Chat != a.Chat.ID) {
			found = d
		}
	}
	return found, refuseIf(found == nil, NoDuel)
}

// LargestDuel is the largest size of a duel. A larger game takes too long to end.
const LargestDuel = 4

// SizeOf returns the size of a duel's boards.
func SizeOf(d *store.Duel) int { return cmp.Or(d.Size, contestVariant().Size) }

// Challenge offers a duel in the actor's place, to whoever accepts first if there is no opponent. A size
// of zero is the usual one. It returns the offer that stands there already, if there is one, and with
// [DuelUnderWay] that duel.
func (tx *Tx) Challenge(a Actor, opponent store.PlayerID, size int) (*store.Duel, *Refusal) {
	if r := cmp.Or(
		isPerson(a), refuseIf(opponent == a.Player.ID, DuelWithSelf), refuseIf(!IsGroup(a.Chat), DuelNeedsGroup), refuseIf(size > LargestDuel, DuelTooLarge),
	); r != nil {
		return nil, r
	}
	started := 0
	for _, d := range tx.openDuels(a.Player.ID) {
		switch _, other := sides(d, a.Player.ID); {
		case other.Player != opponent:
		case d.State == store.DuelOffered && d.Place.Chat == a.Chat.ID:
			if size != 0 && size != SizeOf(d) { // it is another challenge now, and the actor's
				d.Size, d.Challenger, d.Opponent = size, store.Side{Player: a.Player.ID}, store.Side{Player: opponent}
				tx.saveDuel(d)
			}
			return d, nil
		case opponent != "":
			return d, standsInTheWay(d, a.Player.ID)
		}
		if d.Challenger.Player == a.Player.ID {
			started++
		}
	}
	if started >= openChallenges {
		return nil, refuse(TooManyDuels)
	}
	d := &store.Duel{
		ID: store.DuelID(newID(tx.Now)), Place: a.Place(), Expires: tx.Now.Add(duelLife), Size: size, Open: opponent == "",
		Challenger: store.Side{Player: a.Player.ID}, Opponent: store.Side{Player: opponent},
	}
	for tx.Duel(d.ID) != nil {
		d.ID++
	}
	tx.SavePlayer(a.Player)
	tx.saveDuel(d)
	return d, nil
}

// standsInTheWay says why a player cannot have another duel with their opponent in this one.
func standsInTheWay(d *store.Duel, player store.PlayerID) *Refusal {
	own, _ := sides(d, player)
	return cmp.Or(refuseIf(d.State == store.DuelOffered, DuelOfferedElsewhere), refuseIf(own.Done, DuelAwaitsOther), refuse(DuelUnderWay))
}

// NoteChallenge notes which message shows a challenge, so that it can be told when that lapses.
func (tx *Tx) NoteChallenge(id store.DuelID, in store.Place, message string) {
	if d := tx.Duel(id); d != nil && d.State == store.DuelOffered {
		d.Place, d.Message = in, message
		tx.saveDuel(d)
	}
}

// Rematch challenges the other player of a finished duel.
func (tx *Tx) Rematch(a Actor, d *store.Duel) (*store.Duel, *Refusal) {
	_, other := sides(d, a.Player.ID)
	if other == nil || other.Player == "" || d.State != store.DuelFinished {
		return nil, refuse(DuelGone)
	}
	return tx.Challenge(a, other.Player, SizeOf(d))
}

// isOffered says whether a challenge still waits for its answer.
func (tx *Tx) isOffered(d *store.Duel) *Refusal {
	return cmp.Or(
		refuseIf(d.State == store.DuelPlaying, AlreadyAccepted),
		refuseIf(d.State != store.DuelOffered || !tx.Now.Before(d.Expires), DuelGone),
	)
}

// Accept deals both players the same game, in the duel's chat.
func (tx *Tx) Accept(a Actor, d *store.Duel) *Refusal {
	id := a.Player.ID
	if r := cmp.Or(
		isPerson(a), tx.isOffered(d),
		refuseIf(d.Challenger.Player == id, OwnChallenge),
		refuseIf(d.Opponent.Player != id && !d.Open || d.Place.Chat != a.Chat.ID, NotYourDuel),
	); r != nil {
		return r
	}
	for _, other := range tx.openDuels(id) {
		if _, rival := sides(other, id); other.State == store.DuelPlaying && rival.Player == d.Challenger.Player {
			return standsInTheWay(other, id)
		}
	}
	d.Opponent.Player, d.Open = id, false
	seed := tx.service.sources.seed()
	for _, side := range []*store.Side{&d.Challenger, &d.Opponent} {
		g := tx.deal(a, store.DuelGame, Variant{Size: SizeOf(d)}, seed)
		g.Owner, g.Duel, side.Game = side.Player, d.ID, g.ID
		tx.join(d.Place.Chat, side.Player)
	}
	d.State, d.Expires = store.DuelPlaying, tx.Now.Add(duelLife)
	tx.SavePlayer(a.Player)
	tx.saveDuel(d)
	tx.owe(Change{Kind: ChallengeAccepted, Duel: d.ID, Place: d.Place})
	return nil
}

// Decline turns a challenge down, or withdraws it if the actor made it.
func (tx *Tx) Decline(a Actor, d *store.Duel) (withdrawn bool, _ *Refusal) {
	own, _ := sides(d, a.Player.ID)
	if r := cmp.Or(tx.isOffered(d), refuseIf(own == nil, NotYourChallenge)); r != nil {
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
