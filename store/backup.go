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

// Backup writes a verified copy of the store, as a bbolt file that only its owner can read. The
// file appears whole or not at all, and the bot may be serving. It holds no trace of what was
// deleted, and has the store's own format. Damaged records are left out, logged and counted.
func (s *Store) Backup(ctx context.Context, file string) (leftOut int, err error) {
	err = errors.New("that is the store itself")
	if !sameFile(file, s.path) {
		leftOut, err = s.writeFile(ctx, file, func() error { return boltdb.CheckFree(file) })
	}
	if err != nil {
		return 0, fmt.Errorf("back up to %s: %w", file, err)
	}
	return leftOut, nil
}

// writeFile copies the store to a draft, which takes the file's place if makeWay then allows it.
func (s *Store) writeFile(ctx context.Context, file string, makeWay func() error) (leftOut int, err error) {
	draft, err := boltdb.DraftBeside(file)
	if err != nil {
		return 0, err
	}
	defer boltdb.Discard(draft)
	c := &copier{from: s, scratch: filepath.Dir(draft)}
	err = firstError(
		func() error { return c.copyTo(ctx, Options{Path: draft}, s.db.Format()) },
		makeWay,
		func() error { return boltdb.Publish(draft, file) },
	)
	return c.leftOut, err
}

func (c *copier) copyTo(ctx context.Context, o Options, format int) (err error) {
	if c.to, err = openAs(ctx, o, format); err != nil {
		return err
	}
	return errors.Join(c.copy(ctx), c.to.Close())
}

// Restore verifies a backup and puts it in the place of a store. A file that is there, damaged or
// not, is kept beside it with ".replaced-" and the time added to its name; one that is in use is
// refused with [ErrLocked]. A PostgreSQL database must be empty.
func Restore(ctx context.Context, file string, to Options) (err error) {
	if to.URL == "" {
		// A link to the store stays a link.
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

// setAside keeps the file that is about to be replaced, under a name of its own.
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
	stem := o.Path + ".replaced-" + time.Now().UTC().Format("20060102-150405")
	kept := stem
	// With a link, the path never lacks a file. Not every file system has links.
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
