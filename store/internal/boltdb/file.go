package boltdb

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"chat2048/store/internal/backend"
)

// DraftBeside returns an unused name in path's directory, which it creates owner-only if need be.
func DraftBeside(path string) (string, error) {
	dir := filepath.Dir(path)
	return filepath.Join(dir, ".draft-"+rand.Text()), os.MkdirAll(dir, 0o700)
}

// Publish renames a finished draft, durably.
func Publish(draft, path string) error {
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// Discard removes a temporary file, if it is still there.
func Discard(path string) { _ = os.Remove(path) }

// CheckFree returns ErrLocked if a process has the file open for writing. The file may be damaged or missing.
func CheckFree(path string) error {
	db, err := openBolt(path, true)
	if err == nil {
		return db.Close()
	}
	if errors.Is(err, backend.ErrLocked) {
		return err
	}
	return nil
}
