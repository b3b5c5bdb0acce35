package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
)

func rewrite(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	ok(t, os.WriteFile(path, change(got(os.ReadFile(path))), 0o600))
}

func withBolt(t *testing.T, path string, fn func(*bbolt.Tx) error) {
	t.Helper()
	db := got(bbolt.Open(path, 0o600, nil))
	ok(t, db.Update(fn), db.Close())
}

func TestOpenRefusesABadFileUntouched(t *testing.T) {
	becomes := func(change func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, path string) { rewrite(t, path, change) }
	}
	cut := func(size int) func(*testing.T, string) { return becomes(func(b []byte) []byte { return b[:size] }) }
	page := os.Getpagesize()
	for name, c := range map[string]struct {
		spoil func(t *testing.T, path string)
		says  string
	}{
		"empty":             {cut(0), "the file is empty"},
		"cut in its header": {cut(100), "damaged"},
		"cut to one page":   {cut(page + 1000), "damaged"},
		"cut further in":    {cut(4 * page), "truncated"},
		"text":              {becomes(func([]byte) []byte { return bytes.Repeat([]byte("Dear diary,\n"), 5000) }), "not a chat2048 store"},
		"all pages garbled": {becomes(func(b []byte) []byte { clear(b[2*page:]); return b }), "a page cannot be read"},
		"free list garbled": {becomes(garbleFreeList), "a page cannot be read"},
		"locked":            {func(t *testing.T, path string) { open(t, Options{Path: path}) }, ErrLocked.Error()},
		"another program's": {func(t *testing.T, path string) {
			ok(t, os.Remove(path))
			withBolt(t, path, func(tx *bbolt.Tx) error { got(tx.CreateBucket([]byte("games"))); return nil })
		}, "another program"},
		"newer": {func(t *testing.T, path string) {
			withBolt(t, path, func(tx *bbolt.Tx) error {
				return tx.Bucket([]byte("chat2048")).Put([]byte("format"), fmt.Append(nil, FormatVersion+1))
			})
		}, "newer than this release"},
	} {
		t.Run(name, func(t *testing.T) {
			o := newFile(t)
			s := open(t, o)
			populate(t, s)
			ok(t, s.Close())
			c.spoil(t, o.Path)
			before := got(os.ReadFile(o.Path))
			// A refusal must leave no lock behind to change the second one.
			for range 2 {
				_, err := Open(t.Context(), o)
				failsSaying(t, err, c.says)
				failsSaying(t, err, o.Path)
				equal(t, "ErrLocked", errors.Is(err, ErrLocked), name == "locked")
				equal(t, "ErrUnusable", errors.Is(err, ErrUnusable), name == "newer" || name == "another program's")
			}
			equal(t, "untouched", bytes.Equal(got(os.ReadFile(o.Path)), before), true)
		})
	}
}

func garbleFreeList(file []byte) []byte {
	const flagsAt, freeListFlag = 8, 0x10
	for page := range slices.Chunk(file, os.Getpagesize()) {
		if page[flagsAt] == freeListFlag {
			clear(page)
		}
	}
	return file
}

func TestOpenMakesAPrivateFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	open(t, Options{Path: filepath.Join(dir, "games.db")})
	ownerOnly(t, dir, filepath.Join(dir, "games.db"))
	equal(t, "files", len(got(os.ReadDir(dir))), 1)
	_, err := Open(t.Context(), Options{Path: dir})
	failsSaying(t, err, "not a file")
}

const manyGames = 300

func marker(id GameID) string { return fmt.Sprintf("message %d.", id) }

// damagedStore returns a store of many games, after spoil has been at each page that holds the victim.
func damagedStore(t *testing.T, victim GameID, spoil func(page []byte, at int)) *Store {
	o := newFile(t)
	s := open(t, o)
	update(t, s, func(tx *Tx) {
		for id := GameID(1); id <= manyGames; id++ {
			g := newGame(id, SoloGame, ann, group)
			g.Post = Post{Message: marker(id), Version: 1}
			must(tx.PutGame(g))
		}
	})
	ok(t, s.Close())
	rewrite(t, o.Path, func(file []byte) []byte {
		for page := range slices.Chunk(file, os.Getpagesize()) {
			if at := bytes.Index(page, []byte(marker(victim))); at >= 0 {
				spoil(page, at)
			}
		}
		return file
	})
	return open(t, o)
}

// survives checks that Check names each game that cannot be read, and that Export and Backup hold all the others.
func survives(t *testing.T, s *Store) (lost []GameID) {
	report, exported := got(s.Check(t.Context())), export(t, s, "")
	damage := strings.Join(report.Damaged, "\n")
	view(t, s, func(tx *Tx) {
		for id := GameID(1); id <= manyGames; id++ {
			_, err := tx.Game(id)
			if err != nil {
				failsWith(t, err, ErrDamaged)
				lost = append(lost, id)
			}
			equal(t, fmt.Sprint("Check names game ", id), strings.Contains(damage, fmt.Sprintf("games %d:", id)), err != nil)
			equal(t, fmt.Sprint("Export holds game ", id), strings.Contains(exported, marker(id)), err == nil)
		}
	})
	equal(t, "Export admits the damage", strings.Contains(exported, `"damaged"`), true)
	backup := newFile(t)
	if leftOut := got(s.Backup(t.Context(), backup.Path)); leftOut == 0 {
		t.Error("the backup does not admit the damage")
	}
	equal(t, "the backup", got(open(t, backup).Check(t.Context())), Report{Games: manyGames - len(lost)})
	return lost
}

func TestADamagedRecordCostsOneGame(t *testing.T) {
	flip := func(page []byte, at int) { page[at] ^= 1 }
	s := damagedStore(t, 150, flip)
	equal(t, "lost", survives(t, s), []GameID{150})
	update(t, s, func(tx *Tx) { must(tx.PutGame(newGame(150, SoloGame, bob, "elsewhere"))) })
	sound(t, s)

	s = damagedStore(t, 150, flip)
	update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
	equal(t, "after erasing", got(s.Check(t.Context())), Report{})
}

func TestADamagedPageCostsOnlyItsGames(t *testing.T) {
	const header = 16
	for name, spoil := range map[string]func([]byte, int){
		"zeroed":         func(page []byte, _ int) { clear(page) },
		"wild pointers":  func(page []byte, _ int) { copy(page[header:], bytes.Repeat([]byte{0x70}, len(page))) },
		"another's data": func(page []byte, _ int) { copy(page, bytes.Repeat([]byte("junk"), len(page))) },
	} {
		for _, victim := range []GameID{1, 150, manyGames} {
			t.Run(fmt.Sprint(name, " at ", victim), func(t *testing.T) {
				s := damagedStore(t, victim, spoil)
				if lost := survives(t, s); !slices.Contains(lost, victim) || len(lost) > os.Getpagesize()/150 {
					t.Errorf("lost the games %v", lost)
				}
				update(t, s, func(tx *Tx) {
					failsWith(t, tx.PutGame(newGame(victim, SoloGame, bob, group)), ErrDamaged)
					must(tx.PutGame(play(tx, got(tx.Game(75)), 1)))
				})
				ok(t, s.Ping(t.Context()))
			})
		}
	}
}

func TestCheckComparesTheIndexes(t *testing.T) {
	o := newFile(t)
	s := open(t, o)
	populate(t, s)
	ok(t, s.Close())
	withBolt(t, o.Path, func(tx *bbolt.Tx) error {
		return errors.Join(
			tx.Bucket([]byte("games.players")).Delete(key{string(ann), int64(11)}.Encode()),
			tx.Bucket([]byte("games.behind")).Put(key{true, int64(12)}.Encode(), nil),
			tx.Bucket([]byte("duels")).Delete(idKey(MatchID(7)).Encode()),
		)
	})
	equal(t, "damage", got(open(t, o).Check(t.Context())).Damaged, []string{
		"duels 7: an index lists it, but it is missing",
		"games 11: the index by players lacks it",
		"games 12: the index by behind lists it wrongly",
	})
}
