// Package backups keeps a backup for each of the last few days.
package backups

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"
)

const (
	// nameLayout names a backup after its UTC day. The files are the only record of which backups were made, so a
	// restart neither repeats a backup nor delays one.
	nameLayout = "daily-2006-01-02.db"

	// checkEvery is how often to check whether the day has changed. One timer until midnight would not do, because
	// timers stand still while a machine sleeps.
	checkEvery = 10 * time.Minute
	retryAfter = time.Hour
)

// Daily makes one backup a day in Dir, and removes all but the newest Keep.
type Daily struct {
	Dir  string
	Keep int
	// Backup writes a verified copy of the store. The file must appear whole or not at all.
	Backup func(ctx context.Context, file string) (leftOut int, err error)
	Log    *slog.Logger
}

// Run works until ctx ends. If today has no backup yet, it starts on one at once.
func (d Daily) Run(ctx context.Context) {
	for {
		wait := checkEvery
		if err := d.backUpAndPrune(ctx, time.Now().UTC().Format(nameLayout)); err != nil && ctx.Err() == nil {
			wait = retryAfter
			d.Log.Error("the daily backup failed", "error", err, "retry_in", wait)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// Newest returns when the newest backup was made, or the zero time if there is none.
func (d Daily) Newest() time.Time {
	var newest time.Time
	names, _ := d.list() // an unreadable directory counts as empty
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(d.Dir, name)); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	return newest
}

// backUpAndPrune makes today's backup if it is missing. Only then does it remove the oldest ones.
func (d Daily) backUpAndPrune(ctx context.Context, today string) error {
	_, err := os.Stat(filepath.Join(d.Dir, today))
	if errors.Is(err, fs.ErrNotExist) {
		err = d.write(ctx, today)
	}
	if err != nil {
		return err
	}
	names, err := d.list()
	for _, name := range names[:max(0, len(names)-d.Keep)] {
		if name != today { // today's is not the newest if the clock was once ahead
			err = errors.Join(err, os.Remove(filepath.Join(d.Dir, name)))
		}
	}
	return err
}

func (d Daily) write(ctx context.Context, name string) error {
	// Earlier releases wrote their drafts here, and a crash may have left one.
	if err := os.RemoveAll(filepath.Join(d.Dir, ".unfinished")); err != nil {
		return err
	}
	start, file := time.Now(), filepath.Join(d.Dir, name)
	if _, err := d.Backup(ctx, file); err != nil { // the store logs what it leaves out
		return err
	}
	d.Log.Info("made the daily backup", "file", file, "took", time.Since(start).Round(time.Millisecond))
	return nil
}

// list returns the backups' names, oldest first. It ignores other files.
func (d Daily) list() ([]string, error) {
	entries, err := os.ReadDir(d.Dir)
	var names []string
	for _, e := range entries {
		if _, err := time.Parse(nameLayout, e.Name()); err == nil {
			names = append(names, e.Name())
		}
	}
	return names, err
}
