// Package backups makes the daily backups, and expires every copy of the store that the program has made. A copy still
// holds the data of players who were deleted after it was made, and the bot tells those players how long copies are kept.
package backups

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"chat2048/store"
)

const (
	// nameLayout names a backup after its UTC day. The files are the only record of which backups were made, so a
	// restart neither repeats a backup nor delays one.
	nameLayout = "daily-2006-01-02.db"

	// checkEvery is how often to check whether the day has changed. One timer until midnight would not do, because
	// timers stand still while a machine sleeps.
	checkEvery = 10 * time.Minute
	retryAfter = time.Hour
	// maxDays is a century, which a Duration can still hold.
	maxDays = 36_500
)

// Daily makes one backup a day, and removes old copies.
type Daily struct {
	// Dir holds the daily backups. If it is empty, there are no daily backups to expire.
	Dir string
	// Days is how long any copy is kept.
	Days int
	// Backup writes a verified copy of the store. The file must appear whole or not at all. If Backup is nil, no backups
	// are made, but existing backups still expire.
	Backup func(ctx context.Context, file string) (leftOut int, err error)
	// ExpireOthers removes the copies other than daily backups that are at least maxAge old, and names them.
	ExpireOthers func(ctx context.Context, maxAge time.Duration) (removed []string, err error)
	Log          *slog.Logger
}

// Run works until ctx ends. If today has no backup yet, it starts on one at once.
//
// It makes the backup before it removes old copies, so that a bot that was stopped for long is never without a backup.
// But old copies are removed even if the backup fails, because the promise to players has no exception.
func (d Daily) Run(ctx context.Context) {
	var nextBackup time.Time
	for {
		if d.Backup != nil && !time.Now().Before(nextBackup) {
			if err := d.backUp(ctx); err != nil && ctx.Err() == nil {
				nextBackup = time.Now().Add(retryAfter)
				d.Log.Error("the daily backup failed", "error", err, "retry_in", retryAfter)
			}
		}
		if ctx.Err() != nil {
			return
		}
		if err := d.expire(ctx); err != nil && ctx.Err() == nil {
			d.Log.Error("could not remove an old copy of the store", "error", err, "retry_in", checkEvery)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkEvery):
		}
	}
}

// Newest returns the newest backup and when it was made, or zero values if there is none.
func (d Daily) Newest() (file string, made time.Time) {
	names, _ := d.list() // an unreadable directory counts as empty
	for _, name := range names {
		path := filepath.Join(d.Dir, name)
		if info, err := os.Stat(path); err == nil && info.ModTime().After(made) {
			file, made = path, info.ModTime()
		}
	}
	return file, made
}

// backUp makes today's backup if it is missing.
func (d Daily) backUp(ctx context.Context) error {
	start := time.Now()
	file := filepath.Join(d.Dir, start.UTC().Format(nameLayout))
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := d.Backup(ctx, file); err != nil { // the store logs what it leaves out
		return err
	}
	d.Log.Info("made the daily backup", "file", file, "took", time.Since(start).Round(time.Millisecond))
	return nil
}

// expire removes every copy that is Days old. A daily backup's age counts from the start of its day.
func (d Daily) expire(ctx context.Context) error {
	maxAge := time.Duration(min(d.Days, maxDays)) * 24 * time.Hour
	removed, err := d.ExpireOthers(ctx, maxAge)
	if len(removed) > 0 {
		d.Log.Info("removed old copies of the store", "copies", removed)
	}
	if d.Dir == "" {
		return err
	}
	store.RemoveOldDrafts(d.Dir)
	// Earlier releases wrote their drafts here, and a crash may have left one.
	err = errors.Join(err, os.RemoveAll(filepath.Join(d.Dir, ".unfinished")))
	names, listErr := d.list()
	if !errors.Is(listErr, fs.ErrNotExist) {
		err = errors.Join(err, listErr)
	}
	for _, name := range names {
		day, _ := time.Parse(nameLayout, name) // list has parsed it
		_, removeErr := store.RemoveIfOld(filepath.Join(d.Dir, name), day, maxAge)
		err = errors.Join(err, removeErr)
	}
	return err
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
