package store

import (
	"context"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

type eraser struct{ s *Store }

func (e eraser) Forget(ctx context.Context, p PlayerID) error {
	return e.s.Update(ctx, func(tx *Tx) error { return tx.ErasePlayer(p) })
}

func erasing(s *Store) (Forgetter, error) { return eraser{s}, nil }

// The fixtures have a secret of their own, so this also restores one store's backup over another store.
func testDeletionsReachABackupOfEveryFormat(t *testing.T, fresh func(testing.TB) Options) {
	replaced := fresh(t)
	s := open(t, replaced)
	ok(t, eraser{s}.Forget(t.Context(), ann), s.Close())
	for format := 1; format <= FormatVersion; format++ {
		to := fresh(t)
		equal(t, "deleted", got(got(ReadDeletions(t.Context(), replaced)).Restore(t.Context(), fixtureFile(t, format).Path, to, erasing)), 1)
		restored := open(t, to)
		failsWith(t, restored.Export(t.Context(), os.Stderr, ann), ErrNoPlayer)
		view(t, restored, func(tx *Tx) { equal(t, "the other player", got(tx.Player(bob)).Name, "Bob") })
		equal(t, "remembered", got(restored.deletions(t.Context())).when(ann) == 0, false)
		sound(t, restored)
	}
}

func testADeletionIsRememberedForAYear(t *testing.T, s *Store) {
	ok(t, eraser{s}.Forget(t.Context(), ann))
	for _, days := range []int{365, 367} {
		ok(t, s.Sweep(t.Context(), time.Now().AddDate(0, 0, days)))
		equal(t, "forgotten", got(s.deletions(t.Context())).when(ann) == 0, days > 366)
	}
}

func TestACopyFromTheFutureExpiresToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const week = 7 * 24 * time.Hour
		path, future := newFile(t).Path, time.Now().AddDate(5, 0, 0)
		copies := []string{path + ".format-1", path + ".replaced-" + future.Format(replacedLayout)}
		for _, file := range copies {
			ok(t, os.WriteFile(file, nil, 0o600), os.Chtimes(file, future, future))
		}
		equal(t, "removed at once", got(RemoveOldCopies(path, week)), nil)
		time.Sleep(week)
		equal(t, "removed a week later", got(RemoveOldCopies(path, week)), copies)
	})
}
