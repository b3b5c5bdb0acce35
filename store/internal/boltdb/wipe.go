package boltdb

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"
)

// bbolt never changes a page in place. It writes a new one, and puts the old one on a list of free
// pages, where its bytes stay until it happens to be reused. This file overwrites those pages with
// zeros, so that deleted data really leaves the file.

const (
	// wipeEvery is how often the free pages are wiped while the file is open.
	wipeEvery = 10 * time.Minute
	// wipeBatch is how many pages one transaction wipes. Updates wait for it.
	wipeBatch = 256
	// readersWait is how long a batch waits for a moment at which no view is open.
	readersWait = 50 * time.Millisecond
)

var errReading = errors.New("a view is open")

// Tidy wipes the free pages, unless it has done so lately. If a long view is open, Tidy leaves the wipe to its next call.
func (db *DB) Tidy(context.Context) error {
	if last := db.wiped.Load(); db.options.ReadOnly || last != nil && time.Since(*last) < wipeEvery {
		return nil
	}
	switch err := db.wipeFreePages(); {
	case err == nil:
		db.wiped.Store(new(time.Now()))
	case !errors.Is(err, errReading):
		return fmt.Errorf("wipe the free pages: %w", err)
	}
	return nil
}

// wipeFreePages zeroes every page that is free when it starts. It fails with errReading if a view stays open for longer
// than readersWait.
func (db *DB) wipeFreePages() error {
	var free []uint64
	err := db.exclusively(func(t *bbolt.Tx) (err error) {
		free, err = db.freePages(t)
		return cmp.Or(err, errNothingWritten)
	})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(free, wipeBatch) {
		if err := db.wipeBetweenViews(batch); err != nil {
			return err
		}
	}
	return nil
}

// wipeBetweenViews tries to wipe some pages until no view is in the way. It holds no lock between its
// attempts, so updates go on meanwhile.
func (db *DB) wipeBetweenViews(ids []uint64) error {
	for deadline := time.Now().Add(readersWait); ; time.Sleep(readersWait / 100) {
		err := db.exclusively(func(t *bbolt.Tx) error { return db.wipe(t, ids) })
		if !errors.Is(err, errReading) || time.Now().After(deadline) {
			return err
		}
	}
}

// exclusively runs fn as the file's writer, so that no page is allocated or freed meanwhile.
// If fn returns errNothingWritten, nothing is committed.
func (db *DB) exclusively(fn func(*bbolt.Tx) error) error {
	err := catchDamage(func() error { return db.bolt.Update(fn) })
	if errors.Is(err, errNothingWritten) {
		return nil
	}
	return err
}

// wipe zeroes each of the given pages that is still free. The commit that follows syncs the zeros.
func (db *DB) wipe(t *bbolt.Tx, ids []uint64) error {
	// A view that began before the last commit may still read the pages which that commit freed. A view that begins now
	// cannot.
	if db.views.Load() > 0 {
		return errReading
	}
	outcome := errNothingWritten
	page, zeros := make([]byte, db.pageSize), make([]byte, db.pageSize)
	for _, id := range ids {
		offset := int64(id) * db.pageSize
		if _, err := db.file.ReadAt(page, offset); err != nil {
			return err
		}
		if bytes.Equal(page, zeros) {
			continue
		}
		info, err := t.Page(int(id))
		if err != nil {
			return err
		}
		if info == nil || info.Type != "free" {
			continue
		}
		if _, err := db.file.WriteAt(zeros, offset); err != nil {
			return err
		}
		outcome = nil
	}
	return outcome
}

// freePages reads the list of free pages from the file. bbolt's API can only say whether a given page is
// free, and asking that of every page would read the whole file. [DB.wipe] confirms each id with bbolt.
func (db *DB) freePages(t *bbolt.Tx) ([]uint64, error) {
	// These are offsets in version 2 of bbolt's file format.
	const (
		countAt    = 10 // in a page's header
		headerSize = 16
		freelistAt = headerSize + 32 // in a meta page
		longList   = 0xFFFF          // this count means that the real count is the list's first element
	)
	var err error
	read := func(page uint64, offset, size int64) []byte {
		data := make([]byte, size)
		_, readErr := db.file.ReadAt(data, int64(page)*db.pageSize+offset)
		err = errors.Join(err, readErr)
		return data
	}
	order := binary.NativeEndian
	lastMeta := uint64(t.ID()-1) % 2 // Commits alternate between pages 0 and 1.
	list := order.Uint64(read(lastMeta, freelistAt, 8))
	start, count := int64(headerSize), uint64(order.Uint16(read(list, countAt, 2)))
	if count == longList {
		start, count = start+8, order.Uint64(read(list, start, 8))
	}
	ids := make([]uint64, min(count, uint64(t.Size()/db.pageSize)))
	_, decodeErr := binary.Decode(read(list, start, 8*int64(len(ids))), order, ids)
	return ids, errors.Join(err, decodeErr)
}
