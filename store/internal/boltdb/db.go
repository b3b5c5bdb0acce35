// Package boltdb keeps the store's tables in one bbolt file.
package boltdb

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"

	"chat2048/store/internal/backend"
	"chat2048/store/internal/pace"
)

// A DB is an open file. It starts no goroutine.
type DB struct {
	bolt    *bbolt.DB
	options Options
	// buckets names the bucket of each table's records and of each index.
	buckets map[*backend.Index][]byte
	// format is the version of the file. It is older than options.Format until [DB.Upgrade] has run.
	format int
	queue  queue
	// failing says that the last commit failed.
	failing atomic.Bool
	paces   pace.Book

	// The rest is for wiping free pages. file is bbolt's own handle, and views counts the open read transactions.
	file     *os.File
	pageSize int64
	views    atomic.Int64
	// committed is true once an update was saved. wiped is when the last wipe ended.
	committed atomic.Bool
	wiped     atomic.Pointer[time.Time]
}

// Close waits for the transactions under way, wipes the free pages if anything was written, and releases the file.
func (db *DB) Close() error {
	if db.committed.Swap(false) {
		_ = db.wipeFreePages() // The data is safe either way, and the next process wipes them too.
	}
	return db.bolt.Close()
}

// Format implements [backend.Database].
func (db *DB) Format() int { return db.format }

// View implements [backend.Database].
func (db *DB) View(ctx context.Context, fn func(backend.Tx) error) error {
	return db.view(ctx, func(t *tx) error { return fn(t) })
}

func (db *DB) view(ctx context.Context, fn func(*tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return db.read(func(b *bbolt.Tx) error { return fn(&tx{db: db, bolt: b}) })
}

// read runs a read transaction. All of them go through here, so that no page is wiped while a transaction may read it.
func (db *DB) read(fn func(*bbolt.Tx) error) error {
	db.views.Add(1)
	defer db.views.Add(-1)
	return db.bolt.View(fn)
}

// Update implements [backend.Database].
func (db *DB) Update(ctx context.Context, fn func(backend.Tx) error) error {
	return db.update(ctx, func(t *tx) error { return fn(t) })
}

// Snapshot runs fn on a temporary copy of the file. bbolt reuses no page while a reader is open, so a long read of
// the live file would make it grow, and it never shrinks.
//
// If the copy cannot be made, Snapshot reads the live file after all: a backup is most wanted when the disk is full
// or read-only.
func (db *DB) Snapshot(ctx context.Context, dir string, fn func(backend.Tx) error) error {
	if db.options.ReadOnly || dir == "" {
		return db.View(ctx, fn)
	}
	file := filepath.Join(dir, draftPrefix+rand.Text())
	defer Discard(file)
	if db.copyFile(file) != nil {
		Discard(file)
		return db.View(ctx, fn)
	}
	snapshot, err := Open(Options{Path: file, Format: db.options.Format, Tables: db.options.Tables, ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(snapshot.View(ctx, fn), snapshot.Close())
}

// copyFile writes a consistent copy of the file, page for page, which only its owner can read.
func (db *DB) copyFile(path string) error {
	return db.read(func(t *bbolt.Tx) error { return t.CopyFile(path, 0o600) })
}

// Load implements [backend.Database].
func (db *DB) Load(ctx context.Context, table *backend.Table, rows []backend.Row) error {
	return db.update(ctx, func(t *tx) error {
		for _, row := range rows {
			if err := t.Put(table, row.Key, row.Record); err != nil {
				return err
			}
		}
		// The rows arrive in key order, so the pages need no room for later inserts.
		t.bucket(table.Primary).FillPercent = denseFill
		return nil
	})
}

// probeSize is the size of Ping's trial write. It is more than a busy commit writes, because a smaller one could fit
// on a disk that is too full for presses.
const probeSize = 256 << 10

// Ping fails if the file is closed. After a failed commit, it also makes a trial write and deletes it, and fails
// until that works.
func (db *DB) Ping(ctx context.Context) error {
	if !db.failing.Load() {
		return db.view(ctx, func(*tx) error { return nil })
	}
	for _, probe := range [][]byte{make([]byte, probeSize), nil} {
		err := db.update(ctx, func(t *tx) error {
			return catchDamage(func() error { return t.write(t.bolt.Bucket([]byte(metaBucket)), []byte("probe"), probe) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// catchDamage runs fn, which reads pages. bbolt does not validate pages, so a corrupt one makes it panic or read
// outside the mapped file. catchDamage turns both into ErrDamaged.
func catchDamage(fn func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = pageError{cause}
		}
	}()
	return fn()
}

type pageError struct{ cause any }

func (e pageError) Error() string { return fmt.Sprintf("a page cannot be read (%v)", e.cause) }
func (pageError) Unwrap() error   { return backend.ErrDamaged }
