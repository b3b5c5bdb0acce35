package main

import (
	"errors"
	"io/fs"

	"chat2048/store"
)

// The exit statuses.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
	// exitNeedsOperator tells a supervisor not to start the bot again. It is EX_CONFIG in sysexits.h.
	exitNeedsOperator = 78
)

// needsOperator marks an error that no restart can mend.
type needsOperator struct{ error }

func (e needsOperator) Unwrap() error { return e.error }

// markStoreError leaves unmarked what may pass by itself: a lock, a full disk, a database that is down.
func markStoreError(err error) error {
	if errors.Is(err, store.ErrUnusable) || errors.Is(err, store.ErrDamaged) || errors.Is(err, fs.ErrPermission) {
		return needsOperator{err}
	}
	return err
}
