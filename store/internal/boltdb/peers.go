package boltdb

import (
	"context"
	"errors"
	"time"

	"chat2048/store/internal/backend"
	"chat2048/store/internal/pace"
)

// Shared is false: the file's lock keeps every other process out.
func (*DB) Shared() bool { return false }

// TryLock always succeeds, as there is no other process.
func (*DB) TryLock(context.Context, string) (unlock func(), ok bool, err error) {
	return func() {}, true, nil
}

// TryLockAndRead only reads the record.
func (db *DB) TryLockAndRead(ctx context.Context, _ string, table *backend.Table, key backend.Key) (unlock func(), ok bool, record any, err error) {
	err = db.view(ctx, func(t *tx) error {
		record, err = t.Get(table, key)
		return err
	})
	if err != nil && !errors.Is(err, backend.ErrDamaged) {
		return nil, false, nil, err
	}
	return func() {}, true, record, nil
}

// Tell does nothing, as there is no other process.
func (*DB) Tell(context.Context, backend.News) error { return nil }

// Listen only waits for ctx to end.
func (*DB) Listen(ctx context.Context, _ string, _ func(string), _ func()) { <-ctx.Done() }

// Lead calls work at once.
func (*DB) Lead(ctx context.Context, _ string, work func(context.Context) error) error {
	if err := work(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}

// Reserve implements [backend.Peers].
func (db *DB) Reserve(_ context.Context, paces []pace.Pace) (taken int, wait time.Duration) {
	return db.paces.ReserveAll(paces)
}

// Pause implements [backend.Peers].
func (db *DB) Pause(_ context.Context, name string, d time.Duration) { db.paces.Pause(name, d) }
