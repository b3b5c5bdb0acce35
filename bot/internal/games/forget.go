package games

import (
	"context"
	"io"

	"chat2048/store"
)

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
		if today := tx.Today(); tx.Player(id).Daily.Day >= today {
			tx.Remember(tx.usedDaily(id, today), startOf(today+1))
		}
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
