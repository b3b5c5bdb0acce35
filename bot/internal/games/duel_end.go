package games

import (
	"cmp"
	"slices"

	"chat2048/store"
)

// finishSide notes that a duel's game is over, and ends the duel if the other is too.
func (tx *Tx) finishSide(g *store.Game) {
	d := tx.Duel(g.Duel)
	if d == nil || d.State != store.DuelPlaying {
		return
	}
	own, other := sides(d, g.Owner)
	if own.Done, own.Score = true, g.Position.Score; other.Done {
		tx.endDuel(d)
	} else {
		tx.saveDuel(d)
	}
}

// Resign gives up the duel that a game belongs to.
func (tx *Tx) Resign(a Actor, g *store.Game, sure bool) *Refusal {
	d := tx.Duel(g.Duel)
	r := cmp.Or(mayPlay(a, g), isOpen(g), refuseIf(d == nil || d.State != store.DuelPlaying, DuelGone), refuseIf(!sure, Unconfirmed))
	if r == nil {
		tx.resign(d, a.Player.ID)
	}
	return r
}

// resign gives up a duel, or drops a challenge that is still open.
func (tx *Tx) resign(d *store.Duel, id store.PlayerID) {
	own, _ := sides(d, id)
	own.Resigned = true
	tx.expireDuel(d)
}

// expireDuel ends a duel as it stands.
func (tx *Tx) expireDuel(d *store.Duel) {
	switch {
	case d == nil:
	case d.State == store.DuelOffered:
		d.State = store.DuelDropped
		tx.saveDuel(d)
		tx.owe(Change{Kind: ChallengeLapsed, Duel: d.ID, Place: d.Place})
	case d.State == store.DuelPlaying:
		tx.endDuel(d)
	}
}

// renewDuel gives a duel its full time again, from now.
func (tx *Tx) renewDuel(d *store.Duel) {
	if d != nil {
		d.Expires = tx.Now.Add(duelLife)
		tx.saveDuel(d)
	}
}

// Outcome returns the sides of a finished duel, the winner's first unless it is a draw.
func Outcome(d *store.Duel) (winner, loser store.Side, draw bool) {
	a, b := d.Challenger, d.Opponent
	if a.Resigned || !b.Resigned && a.Score < b.Score {
		return b, a, false
	}
	return a, b, !b.Resigned && a.Score == b.Score
}

func (tx *Tx) endDuel(d *store.Duel) {
	for _, side := range []*store.Side{&d.Challenger, &d.Opponent} {
		if g := tx.Game(side.Game); g != nil {
			side.Score = g.Position.Score
			tx.Player(side.Player).Tally.Moves += int64(g.Position.Moves)
			tx.cutShort(g)
		}
	}
	won, lost, draw := Outcome(d)
	winner, loser := tx.Player(won.Player), tx.Player(lost.Player)
	if draw {
		winner.Duels.Drawn++
		loser.Duels.Drawn++
	} else {
		winner.Duels.Won++
		loser.Duels.Lost++
	}
	tx.SavePlayer(winner)
	tx.SavePlayer(loser)
	d.State = store.DuelFinished
	tx.saveDuel(d)
	tx.owe(Change{Kind: DuelEnded, Duel: d.ID, Place: d.Place})
}

// HeadToHead counts the finished duels between two players, up to the given one, from the first one's side.
func (tx *Tx) HeadToHead(first, second store.PlayerID, upTo store.DuelID) (tally store.DuelTally) {
	if first == "" || second == "" {
		return tally
	}
	firsts, err := tx.db.DuelsOf(first)
	tx.checkRead(err)
	seconds, err := tx.db.DuelsOf(second)
	tx.checkRead(err)
	both := slices.DeleteFunc(firsts, func(id store.DuelID) bool {
		_, found := slices.BinarySearch(seconds, id)
		return !found || id > upTo
	})
	tx.db.Expect(store.Reads{Duels: both})
	for _, id := range both {
		d := tx.Duel(id)
		if d == nil || d.State != store.DuelFinished {
			continue
		}
		switch winner, _, draw := Outcome(d); {
		case draw:
			tally.Drawn++
		case winner.Player == first:
			tally.Won++
		default:
			tally.Lost++
		}
	}
	return tally
}
