package store

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"
)

func testCopy(t *testing.T, s *Store) {
	first, last := open(t, newFile(t)), open(t, newFile(t))
	populate(t, first)
	update(t, first, func(tx *Tx) { newFullSet(awkward, time.UTC).put(tx) })
	progress := map[string]int64{}
	ok(t, Copy(t.Context(), s, first, nil), Copy(t.Context(), last, s, func(table string, n int64) { progress[table] = n }))
	equal(t, "games copied", progress["games"], 8)
	for _, copied := range []*Store{s, last} {
		equal(t, "export", export(t, copied, ""), export(t, first, ""))
		equal(t, "secret", copied.Secret(), first.Secret())
		view(t, copied, func(tx *Tx) { equal(t, "remembered", got(tx.Remembered("event")), true) })
		sound(t, copied)
	}
	failsSaying(t, Copy(t.Context(), s, first, nil), "not empty")
}

func testBackup(t *testing.T, s *Store) {
	populate(t, s)
	writing, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	writer.Go(func() {
		for i := 0; i < 100 && writing.Err() == nil; i++ {
			failsWith(t, s.Update(t.Context(), func(tx *Tx) error { return tx.PutGame(play(tx, got(tx.Game(1)), 30)) }), nil)
		}
	})
	backup := Options{Path: filepath.Join(t.TempDir(), "new", "backup.db"), MustExist: true}
	for range 2 {
		failsWith(t, backUp(t, s, backup.Path), nil)
		sound(t, s)
	}
	stop()
	writer.Wait()

	equal(t, "files left", len(got(os.ReadDir(filepath.Dir(backup.Path)))), 1)
	ownerOnly(t, backup.Path, filepath.Dir(backup.Path))
	copied := open(t, backup)
	equal(t, "report", got(copied.Check(t.Context())), Report{Games: 7, Players: 2, Chats: 3})
	equal(t, "secret", copied.Secret(), s.Secret())
	failsWith(t, backUp(t, s, backup.Path), ErrLocked)
}

func ownerOnly(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if mode := got(os.Stat(path)).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, mode)
		}
	}
}

// newBackup returns a backup's path, and the store that it was made of.
func newBackup(t *testing.T) (string, *Store) {
	s, path := open(t, newFile(t)), newFile(t).Path
	populate(t, s)
	ok(t, backUp(t, s, path))
	return path, s
}

func testRestore(t *testing.T, to Options) {
	backup, original := newBackup(t)
	ok(t, Restore(t.Context(), backup, to))
	s := open(t, to)
	equal(t, "export", export(t, s, ""), export(t, original, ""))
	equal(t, "secret", s.Secret(), original.Secret())
	if Restore(t.Context(), backup, to) == nil {
		t.Error("a store in use was replaced")
	}
}

func TestRestoreKeepsEachReplacedFile(t *testing.T) {
	backup, original := newBackup(t)
	to := newFile(t)
	ok(t, os.WriteFile(to.Path, []byte("wreck"), 0o600), Restore(t.Context(), backup, to), Restore(t.Context(), backup, to))
	kept := got(filepath.Glob(to.Path + ".replaced-*"))
	equal(t, "files kept", len(kept), 2)
	equal(t, "the first", string(got(os.ReadFile(kept[0]))), "wreck")
	equal(t, "export", export(t, open(t, to), ""), export(t, original, ""))
	failsWith(t, Restore(t.Context(), backup, to), ErrLocked)
}

func TestRestoreRefusesADamagedBackup(t *testing.T) {
	backup, _ := newBackup(t)
	rewrite(t, backup, func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("Bob"), []byte("Rob")) })
	to := newFile(t)
	ok(t, os.WriteFile(to.Path, []byte("precious"), 0o600))
	failsWith(t, Restore(t.Context(), backup, to), ErrDamaged)
	failsWith(t, Restore(t.Context(), backup+".missing", to), os.ErrNotExist)
	equal(t, "the target", string(got(os.ReadFile(to.Path))), "precious")
}

func TestBackupHoldsNoTraceOfAnErasedPlayer(t *testing.T) {
	backup, s := newBackup(t)
	update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
	ok(t, backUp(t, s, backup))
	equal(t, "her id is in the file", bytes.Contains(got(os.ReadFile(backup)), []byte(ann)), false)
}

func TestBackupRefusesTheStoreItself(t *testing.T) {
	o := newFile(t)
	failsSaying(t, backUp(t, open(t, o), o.Path), "the store itself")
}

func TestBackupClearsAwayAnAbandonedDraft(t *testing.T) {
	backup, s := newBackup(t)
	dir, lastWeek := filepath.Dir(backup), time.Now().AddDate(0, 0, -7)
	for _, name := range []string{".chat2048-draft-OLD", "older-backup.db"} {
		ok(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600), os.Chtimes(filepath.Join(dir, name), lastWeek, lastWeek))
	}
	ok(t, backUp(t, s, backup))
	equal(t, "files", got(filepath.Glob(filepath.Join(dir, "*"))), []string{backup, filepath.Join(dir, "older-backup.db")})
}

func backUp(t *testing.T, s *Store, file string) error {
	_, err := s.Backup(t.Context(), file)
	return err
}

func TestAnUnfinishedCopyIsRefused(t *testing.T) {
	_, from := newBackup(t)
	target := newFile(t)
	to := open(t, target)
	ctx, interrupt := context.WithCancel(t.Context())
	failsWith(t, Copy(ctx, to, from, func(string, int64) { interrupt() }), context.Canceled)
	ok(t, to.Close())
	_, err := Open(t.Context(), target)
	failsSaying(t, err, "unfinished copy")
	failsSaying(t, Restore(t.Context(), target.Path, newFile(t)), "unfinished copy")
}
