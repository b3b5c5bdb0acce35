package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"chat2048/store/internal/boltdb"
)

// Backup writes a verified copy of the store to a bbolt file that only its owner can read. The bot may be serving
// meanwhile. The file appears whole or not at all. It has the same format as the store, and holds no trace of
// deleted records. Damaged records are left out, logged and counted.
func (s *Store) Backup(ctx context.Context, file string) (leftOut int, err error) {
	if sameFile(file, s.path) {
		return 0, fmt.Errorf("back up to %s: that is the store itself", file)
	}
	leftOut, err = s.writeFile(ctx, file, func() error { return boltdb.CheckFree(file) })
	if err != nil {
		return 0, fmt.Errorf("back up to %s: %w", file, err)
	}
	return leftOut, nil
}

// writeFile copies the store to a temporary file, calls beforeRename, and then renames the copy to file. If any step
// fails, file stays as it was.
func (s *Store) writeFile(ctx context.Context, file string, beforeRename func() error) (leftOut int, err error) {
	draft, err := boltdb.DraftBeside(file)
	if err != nil {
		return 0, err
	}
	defer boltdb.Discard(draft)
	c := &copier{from: s, scratch: filepath.Dir(draft)}
	err = firstError(
		func() error { return c.copyTo(ctx, Options{Path: draft}, s.db.Format()) },
		beforeRename,
		func() error { return boltdb.Publish(draft, file) },
	)
	return c.leftOut, err
}

// copyTo opens the target in the given format, copies the source into it, and closes it.
func (c *copier) copyTo(ctx context.Context, o Options, format int) (err error) {
	c.to, err = openAs(ctx, o, format)
	if err != nil {
		return err
	}
	return errors.Join(c.copy(ctx), c.to.Close())
}

// Restore verifies a backup and puts it in the place of a store. Players who were deleted since the
// backup come back. [Deletions.Restore] prevents that.
//
// An existing store file, damaged or not, is kept as PATH.replaced-TIME. If another process has it open, Restore
// fails with [ErrLocked]. A PostgreSQL database must be empty.
func Restore(ctx context.Context, file string, to Options) (err error) {
	if to.URL == "" {
		// If the path is a symbolic link, replace the file that it points to and keep the link.
		if target, err := filepath.EvalSymlinks(to.Path); err == nil {
			to.Path = target
		}
		if err := boltdb.CheckFree(to.Path); err != nil {
			return fmt.Errorf("restore to %s: %w", to.Path, err)
		}
	}
	backup, err := openBackup(ctx, file, to)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, backup.Close()) }()
	if to.URL != "" {
		to.MustExist = false
		return (&copier{from: backup}).copyTo(ctx, to, FormatVersion)
	}
	_, err = backup.writeFile(ctx, to.Path, func() error { return setAside(to) })
	return err
}

// openBackup opens a file for reading only, and fails unless all of its records are sound.
func openBackup(ctx context.Context, file string, o Options) (*Store, error) {
	s, err := Open(ctx, Options{Path: file, Log: o.Log, ReadOnly: true})
	if err != nil {
		return nil, err
	}
	err = s.View(ctx, func(tx *Tx) error {
		for _, t := range dataTables(tx.format) {
			if _, err := strictDigest(ctx, tx, t); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("verify %s: %w", file, err), s.Close())
	}
	return s, nil
}

// setAside keeps the store file that is about to be replaced, as PATH.replaced-TIME.
func setAside(o Options) error {
	switch info, err := os.Stat(o.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a file", o.Path)
	}
	if err := boltdb.CheckFree(o.Path); err != nil {
		return err
	}
	stem := o.Path + ".replaced-" + time.Now().UTC().Format(replacedLayout)
	kept := stem
	// A hard link leaves the store at its path until the rename replaces it, so a crash cannot leave the path empty.
	// A file system without hard links gets a rename instead.
	err := os.Link(o.Path, kept)
	for n := 2; errors.Is(err, fs.ErrExist); n++ {
		kept = fmt.Sprintf("%s-%d", stem, n)
		err = os.Link(o.Path, kept)
	}
	if err != nil {
		err = os.Rename(o.Path, kept)
	}
	if err == nil {
		o.logger().Info("kept the store that is being replaced", "file", kept)
	}
	return err
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
