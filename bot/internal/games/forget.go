package games

import (
	"context"
	"errors"
	"io"

	"chat2048/store"
)

// Leave has the actor's data deleted. That takes a while, and is done whatever stops the program meanwhile.
func (tx *Tx) Leave(a Actor) { tx.owe(leaving(a.Player.ID)) }

func leaving(id store.PlayerID) Change { return Change{Kind: PlayerLeft, Player: id} }

// FinishLeaving returns once the data of a player who has left is deleted. It may be called any number of times.
func (s *Service) FinishLeaving(ctx context.Context, id store.PlayerID) error {
	_, err, _ := s.leavers.Do(string(id), func() (any, error) {
		var owed bool
		if err := s.View(ctx, func(tx *Tx) { owed = tx.Owes(leaving(id)) }); err != nil || !owed {
			return nil, err
		}
		err := s.Forget(ctx, id)
		if errors.Is(err, store.ErrNoPlayer) {
			err = s.Update(ctx, func(tx *Tx) { tx.Settle(leaving(id)) })
		}
		return nil, err
	})
	return err
}

// Forget resigns a player's duels and deletes their data. It fails with [store.ErrNoPlayer]
// for a player who is not known. If it is cut short, calling it again does the rest.
func (s *Service) Forget(ctx context.Context, id store.PlayerID) error {
	if err := s.store.EraseGames(ctx, id); err != nil {
		return err
	}
	return s.Update(ctx, func(tx *Tx) {
		if tx.check(tx.db.ExpectPlayer(id)); tx.err != nil {
			return
		}
		for _, d := range tx.openDuels(id) {
			tx.resign(d, id)
		}
		if day := tx.Player(id).Daily.Day; day >= tx.Today()-1 { // in any time zone
			tx.Remember(tx.usedDaily(id, day), tx.EndOf(day+1))
		}
		tx.refreshCardsOf(id)
		tx.check(tx.db.CancelTimer(store.ReminderTimer, string(id)))
		tx.settleAllAbout(id)
		tx.flush()
		tx.check(tx.db.ErasePlayer(id))
		*tx.held = Records{} // they may hold what is erased
	})
}

// Export writes all that is kept about a player, as JSON. It fails with [store.ErrNoPlayer] if that is nothing.
func (s *Service) Export(ctx context.Context, w io.Writer, id store.PlayerID) error {
	if id == "" { // the store would take that for everyone
		return store.ErrNoPlayer
	}
	return s.store.Export(ctx, w, id)
}
