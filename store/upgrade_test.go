package store

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"chat2048/store/internal/boltdb"
)

// isUpgraded checks a store that was made of the fixture of format 1.
func isUpgraded(t *testing.T, s *Store) {
	t.Helper()
	sameJSON(t, "export", export(t, s, ""), fixtureExport(1))
	equal(t, "secret", s.Secret(), [32]byte{1, 2, 3})
	view(t, s, func(tx *Tx) {
		g := got(tx.Game(1))
		equal(t, "credits in the record", g.Credits, []Credit{{Player: ann}})
		equal(t, "players", g.Players(), 2)
		equal(t, "Bob's vote", got(tx.Vote(g, bob)), &Vote{Player: bob})
	})
	sound(t, s)
}

func TestAnOlderFileIsBackedUpAndUpgraded(t *testing.T) {
	o := fixtureFile(t, 1)
	isUpgraded(t, open(t, o))
	backup := open(t, Options{Path: o.Path + ".format-1", ReadOnly: true})
	equal(t, "the backup's format", backup.db.Format(), 1)
	sameJSON(t, "the backup", export(t, backup, ""), fixtureExport(1))
	ownerOnly(t, backup.path)
}

func TestAFileOfFormat2IsBackedUpAndUpgraded(t *testing.T) {
	o := fixtureFile(t, 2)
	s := open(t, o)
	backup := open(t, Options{Path: o.Path + ".format-2", ReadOnly: true})
	equal(t, "formats", []int{backup.db.Format(), s.db.Format()}, []int{2, FormatVersion})
	equal(t, "export", export(t, s, ""), export(t, backup, ""))
}

func TestAFileIsNotUpgradedWithoutItsBackup(t *testing.T) {
	o := fixtureFile(t, 1)
	before := got(os.ReadFile(o.Path))
	ok(t, os.Mkdir(o.Path+".format-1", 0o700))
	_, err := Open(t.Context(), o)
	failsSaying(t, err, "after a backup")
	equal(t, "untouched", bytes.Equal(got(os.ReadFile(o.Path)), before), true)
}

func TestAnUpgradeThatWasCutShortGoesOn(t *testing.T) {
	o := fixtureFile(t, 1)
	db := got(boltdb.Open(boltdb.Options{Path: o.Path, Format: FormatVersion, Tables: allTables(FormatVersion)}))
	ok(t, db.Upgrade(o.Path+".format-1"))
	half := &Store{db: db, log: o.logger()}
	update(t, half, func(tx *Tx) { must(tx.lighten(idKey(newFullSet("", noon.Location()).Game.ID))) })
	sameJSON(t, "export midway", export(t, half, ""), fixtureExport(1))
	ok(t, half.Close())
	backup := got(os.ReadFile(o.Path + ".format-1"))

	isUpgraded(t, open(t, o))
	equal(t, "the backup is as it was", bytes.Equal(got(os.ReadFile(o.Path+".format-1")), backup), true)
}

func testRestoreOlder(t *testing.T, to Options) {
	ok(t, Restore(t.Context(), fixtureFile(t, 1).Path, to))
	isUpgraded(t, open(t, to))
}

// usesReadOnly does all that a store is good for when it is opened for reading only.
func usesReadOnly(t *testing.T, o Options, format int) {
	t.Helper()
	o.ReadOnly = true
	s := open(t, o)
	sound(t, s)
	sameJSON(t, "export", export(t, s, ""), fixtureExport(format))
	backup, copied := newFile(t), open(t, newFile(t))
	ok(t, backUp(t, s, backup.Path), Copy(t.Context(), copied, s, nil))
	equal(t, "Bob's export", export(t, s, bob), export(t, copied, bob))
	sameJSON(t, "the copy", export(t, copied, ""), fixtureExport(format))
	backup.ReadOnly = true
	sameJSON(t, "the backup", export(t, open(t, backup), ""), fixtureExport(format))
	equal(t, "formats", []int{s.db.Format(), open(t, backup).db.Format()}, []int{format, format})
	failsSaying(t, s.Update(t.Context(), func(tx *Tx) error { return tx.Remember("x", noon) }), "reading only")
	ok(t, s.Close())
}

func TestReadOnlyChangesNothing(t *testing.T) {
	for format := 1; format <= FormatVersion; format++ {
		o := fixtureFile(t, format)
		dir, before := filepath.Dir(o.Path), got(os.ReadFile(o.Path))
		// Root is not held back by the modes, but even a file that came and went would change the time.
		ok(t, os.Chmod(o.Path, 0o400), os.Chtimes(dir, noon, noon), os.Chmod(dir, 0o500))
		t.Cleanup(func() { ok(t, os.Chmod(dir, 0o700)) })
		usesReadOnly(t, o, format)
		equal(t, "untouched", bytes.Equal(got(os.ReadFile(o.Path)), before), true)
		equal(t, "the directory's time", got(os.Stat(dir)).ModTime(), noon)
	}
	o := newFile(t)
	o.ReadOnly = true
	_, err := Open(t.Context(), o)
	failsWith(t, err, os.ErrNotExist)
}
