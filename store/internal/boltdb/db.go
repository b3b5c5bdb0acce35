// Package boltdb keeps the store's tables in one bbolt file.
package boltdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"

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
	// format is the file's own, which is behind that of the options until [DB.Upgrade].
	format int
	queue  queue
	// failing says that the last commit failed.
	failing atomic.Bool
	paces   pace.Book
}

// Close waits for the transactions under way, and releases the file.
func (db *DB) Close() error { return db.bolt.Close() }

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
	return db.bolt.View(func(b *bbolt.Tx) error { return fn(&tx{db: db, bolt: b}) })
}

// Update implements [backend.Database].
func (db *DB) Update(ctx context.Context, fn func(backend.Tx) error) error {
	return db.update(ctx, func(t *tx) error { return fn(t) })
}

// Snapshot works on a temporary copy of the file. No page is reused while a reader is open,
// so a long reader of the file itself would swell it for good. It reads in place where no copy
// can be made, as a disk that is full or read-only is when a snapshot is wanted most.
func (db *DB) Snapshot(ctx context.Context, dir string, fn func(backend.Tx) error) error {
	if db.options.ReadOnly || dir == "" {
		return db.View(ctx, fn)
	}
	file, err := os.CreateTemp(dir, draftPrefix+"*")
	if err != nil {
		return db.View(ctx, fn)
	}
	defer Discard(file.Name())
	if errors.Join(db.writeTo(file), file.Close()) != nil {
		Discard(file.Name())
		return db.View(ctx, fn)
	}
	frozen, err := Open(Options{Path: file.Name(), Format: db.options.Format, Tables: db.options.Tables, ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(frozen.View(ctx, fn), frozen.Close())
}

func (db *DB) writeTo(file *os.File) error {
	return db.bolt.View(func(t *bbolt.Tx) error {
		_, err := t.WriteTo(file)
		return err
	})
}

// Load implements [backend.Database].
func (db *DB) Load(ctx context.Context, table *backend.Table, rows []backend.Row) error {
	return db.update(ctx, func(t *tx) error {
		for _, row := range rows {
			if err := t.Put(table, row.Key, row.Record); err != nil {
				return err
			}
		}
		// The rows come in order, so no room is needed between them.
		t.bucket(table.Primary).FillPercent = packed
		return nil
	})
}

// probeSize is more than a busy commit writes. A smaller probe could fit where presses do not.
const probeSize = 256 << 10

// Ping fails if the file is closed. After a failed commit, it fails until one succeeds, and tries one itself.
func (db *DB) Ping(ctx context.Context) error {
	if !db.failing.Load() {
		return db.view(ctx, func(*tx) error { return nil })
	}
	for _, probe := range [][]byte{make([]byte, probeSize), nil} {
		err := db.update(ctx, func(t *tx) error {
			return guard(func() error { return t.write(t.bolt.Bucket([]byte(metaBucket)), []byte("probe"), probe) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// guard runs fn, which reads pages. bbolt trusts them, so a garbled one makes it panic or
// read outside the file. Both become ErrDamaged.
func guard(fn func() error) (err error) {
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
