package boltdb

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"chat2048/store/internal/backend"
)

const (
	draftPrefix = ".chat2048-draft-"
	// A draft that has not been written to for this long was left behind by a crash.
	abandonedAfter = 12 * time.Hour
)

// DraftBeside returns an unused name for a draft: a temporary file in path's directory that is renamed to path once it is
// complete. It creates the directory if need be, with access for its owner only. It also removes abandoned drafts there,
// which would otherwise keep players' data for ever.
func DraftBeside(path string) (string, error) {
	dir := filepath.Dir(path)
	RemoveOldDrafts(dir)
	return filepath.Join(dir, draftPrefix+rand.Text()), os.MkdirAll(dir, 0o700)
}

// RemoveOldDrafts removes the abandoned drafts in a directory.
func RemoveOldDrafts(dir string) {
	entries, _ := os.ReadDir(dir) // There may be no directory yet.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			Discard(filepath.Join(dir, entry.Name()))
		}
	}
}

// Publish renames a finished draft to path, and syncs both the file and the rename to disk.
func Publish(draft, path string) error {
	file, err := os.OpenFile(draft, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// Discard removes a temporary file, if it is still there.
func Discard(path string) { _ = os.Remove(path) }

// CheckFree returns ErrLocked if a process has the file open for writing. The file may be damaged or missing.
func CheckFree(path string) error {
	db, _, err := openBolt(path, true)
	if err == nil {
		return db.Close()
	}
	if errors.Is(err, backend.ErrLocked) {
		return err
	}
	return nil
}
