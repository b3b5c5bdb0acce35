package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"chat2048/store/internal/boltdb"
	"chat2048/store/internal/postgres"
)

// This file expires the copies of a store that this package makes by itself. They hold players who
// have been deleted since, so they may not stay for ever.

// replacedLayout is the time in the name of a store file that [Restore] has replaced. It is in UTC.
const replacedLayout = "20060102-150405"

// RemoveOldCopies removes the copies beside a store file that are at least maxAge old: the backups of
// upgrades, and the files that restores have replaced. It also removes the drafts that a crash has left
// there. It returns the paths of the copies that it removed. The store file need not exist.
func RemoveOldCopies(path string, maxAge time.Duration) (removed []string, err error) {
	paths := []string{path}
	// An upgrade's backup goes beside a symbolic link, and a replaced file beside its target.
	if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
		paths = append(paths, target)
	}
	for _, path := range paths {
		dir := filepath.Dir(path)
		RemoveOldDrafts(dir)
		copyName := regexp.MustCompile(`^` + regexp.QuoteMeta(filepath.Base(path)) + `\.(?:format-\d+|replaced-(\d{8}-\d{6})(?:-\d+)?)$`)
		entries, readErr := os.ReadDir(dir)
		if !errors.Is(readErr, fs.ErrNotExist) {
			err = errors.Join(err, readErr)
		}
		for _, entry := range entries {
			match := copyName.FindStringSubmatch(entry.Name())
			if match == nil {
				continue
			}
			file := filepath.Join(dir, entry.Name())
			named, _ := time.Parse(replacedLayout, match[1]) // An upgrade's backup has no time in its name.
			gone, removeErr := RemoveIfOld(file, named, maxAge)
			if gone {
				removed = append(removed, file)
			}
			err = errors.Join(err, removeErr)
		}
	}
	return removed, err
}

// RemoveOldDrafts removes the unfinished backups that a crash has left in a directory.
func RemoveOldDrafts(dir string) { boltdb.RemoveOldDrafts(dir) }

// RemoveIfOld removes a copy of a store if it is at least maxAge old. Its age counts from the time in
// its name, or from its modification time if named is zero.
//
// A copy that was made while the clock was ahead seems to be from the future, and would never expire.
// So its modification time is reset to now, and its age counts from then.
func RemoveIfOld(file string, named time.Time, maxAge time.Duration) (removed bool, err error) {
	info, err := os.Stat(file)
	if err != nil {
		return false, err
	}
	now, made := time.Now(), named
	if made.IsZero() || made.After(now) {
		made = info.ModTime()
	}
	if made.After(now) {
		return false, os.Chtimes(file, now, now)
	}
	if now.Sub(made) < maxAge {
		return false, nil
	}
	err = os.Remove(file)
	return err == nil, err
}

// DropOldTables does what [RemoveOldCopies] does, on PostgreSQL, where an upgrade's backup is a set of
// tables. It returns their names. On a file it does nothing.
func (s *Store) DropOldTables(ctx context.Context, maxAge time.Duration) (dropped []string, err error) {
	if db, ok := s.db.(*postgres.DB); ok {
		return db.DropOldBackups(ctx, maxAge, allTables(FormatVersion))
	}
	return nil, nil
}
