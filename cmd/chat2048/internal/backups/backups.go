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
	// nameLayout names a backup after its UTC day. The files are the only record of what
	// was done, so a restart neither repeats a day nor puts it off.
	nameLayout = "daily-2006-01-02.db"
	// unfinished is a directory for the backup in hand, and so for all that a crash leaves behind.
	unfinished = ".unfinished"

	// The clock is read this often, because timers stand still while a machine sleeps.
	lookEvery  = 10 * time.Minute
	retryAfter = time.Hour
)

// Daily makes one backup a day in Dir, and removes all but the newest Keep.
type Daily struct {
	Dir  string
	Keep int
	// Backup writes a verified copy of the store.
	Backup func(ctx context.Context, file string) error
	Log    *slog.Logger
}

// Run works until ctx ends. If today has no backup yet, it starts on one at once.
func (d Daily) Run(ctx context.Context) {
	for {
		wait := lookEvery
		if err := d.ensure(ctx, time.Now().UTC().Format(nameLayout)); err != nil && ctx.Err() == nil {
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
	names, _ := d.list() // a directory that cannot be read has no backup to offer
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(d.Dir, name)); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	return newest
}

// ensure removes old backups only once today's is there.
func (d Daily) ensure(ctx context.Context, today string) error {
	_, err := os.Stat(filepath.Join(d.Dir, today))
	if errors.Is(err, fs.ErrNotExist) {
		err = d.write(ctx, today)
	}
	if err != nil {
		return err
	}
	names, err := d.list()
	for _, name := range names[:max(0, len(names)-d.Keep)] {
		if name != today { // which is not the last if the clock was once ahead
			err = errors.Join(err, os.Remove(filepath.Join(d.Dir, name)))
		}
	}
	return err
}

func (d Daily) write(ctx context.Context, name string) error {
	scratch := filepath.Join(d.Dir, unfinished)
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	start := time.Now()
	draft, file := filepath.Join(scratch, name), filepath.Join(d.Dir, name)
	if err := d.Backup(ctx, draft); err != nil {
		return err
	}
	if err := os.Rename(draft, file); err != nil {
		return err
	}
	d.Log.Info("made the daily backup", "file", file, "took", time.Since(start).Round(time.Millisecond))
	return nil
}

// list returns the backups' names, oldest first. Other files are none of its business.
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
