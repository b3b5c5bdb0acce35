package games

import (
	"context"
	"errors"
	"io"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// Deletion returns the job that deletes a player's data. As a job, it is done even if the program stops meanwhile.
func Deletion(id store.PlayerID) ledger.Job { return ledger.Job{Kind: ledger.DeletePlayer, Player: id} }

// RunDeletion does a player's [Deletion] if it is pending, and returns once it is done. It may be called any number of times.
func (s *Service) RunDeletion(ctx context.Context, id store.PlayerID) error {
	_, err, _ := s.deletions.Do(string(id), func() (any, error) {
		var pending bool
		if err := s.View(ctx, func(tx *ledger.Tx) { pending = tx.IsPending(Deletion(id)) }); err != nil || !pending {
			return nil, err
		}
		err := s.Forget(ctx, id)
		if errors.Is(err, store.ErrNoPlayer) {
			err = s.Update(ctx, func(tx *ledger.Tx) { tx.Complete(Deletion(id)) })
		}
		return nil, err
	})
	return err
}

// Forget resigns a player's matches and deletes their data. It fails with [store.ErrNoPlayer]
// for a player who is not known. If it is cut short, calling it again does the rest.
func (s *Service) Forget(ctx context.Context, id store.PlayerID) error {
	if err := s.store.EraseGames(ctx, id); err != nil {
		return err
	}
	return s.Update(ctx, func(tx *ledger.Tx) {
		tx.Check(tx.DB.RequirePlayer(id))
		if tx.Err() != nil {
			return
		}
		contest.Withdraw(tx, id)
		s.SignOut(tx, id)
		for _, job := range tx.PendingJobs() {
			if job.Player == id {
				tx.Complete(job)
			}
		}
		tx.ErasePlayer(id)
	})
}

// Export writes all that is kept about a player, as JSON. It fails with [store.ErrNoPlayer] if that is nothing.
func (s *Service) Export(ctx context.Context, w io.Writer, id store.PlayerID) error {
	if id == "" { // the store would export everyone
		return store.ErrNoPlayer
	}
	return s.store.Export(ctx, w, id)
}
