package games

import (
	"context"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// The app's tickets are not stored. Each ticket holds the epoch that its player had at sign-in, and
// signing out starts a new epoch.

const (
	// SignInLife is how long a sign-in to the app lasts.
	SignInLife   = 24 * time.Hour
	signOutTopic = "app sign-outs"
)

func epochKey(tx *ledger.Tx, id store.PlayerID) string {
	return "signed out:" + tx.Ledger.ShortMAC("signed out", string(id))
}

// SignInEpoch returns the epoch that a player's sign-in must have. It is zero, which allows any
// ticket, unless they have signed out lately.
func SignInEpoch(tx *ledger.Tx, id store.PlayerID) uint64 { return tx.Counter(epochKey(tx, id)) }

// SignOut ends all of a player's sign-ins to the app, and their sign-in links.
func (s *Service) SignOut(tx *ledger.Tx, id store.PlayerID) {
	deleteLaunches(tx, id)
	epoch := max(SignInEpoch(tx, id)+1, uint64(tx.Now.Unix()))
	tx.SetCounter(epochKey(tx, id), epoch, tx.Now.Add(SignInLife+time.Hour)) // the hour is for a process whose clock is behind
	if s.store.Shared() {
		tx.Check(tx.DB.Tell(signOutTopic, string(id)))
	}
	tx.OnCommit(func(*ledger.Records) {
		if see := s.onSignOut.Load(); see != nil {
			(*see)(id)
		}
	})
}

// WatchSignOuts calls see with each player who is signed out in any process, until ctx ends. It calls missed
// if it may have missed some. Neither may block.
func (s *Service) WatchSignOuts(ctx context.Context, see func(store.PlayerID), missed func()) {
	s.onSignOut.Store(&see)
	s.store.Listen(ctx, signOutTopic, func(id string) { see(store.PlayerID(id)) }, missed)
}
