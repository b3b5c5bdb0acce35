package boltdb

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"chat2048/store/internal/backend"
)

// maxBadSteps ends a walk that meets nothing but damage.
const maxBadSteps = 10_000

// A step is a key and its value, or the damage that was met in moving on to them.
// The key is valid until the next step.
type step struct {
	key, value []byte
	damage     error
}

// walk visits a bucket's keys in order, starting at from. It goes around a garbled page: a
// cursor that panics there has already moved on in the parent page, and can carry on.
func (t *tx) walk(index *backend.Index, from []byte) iter.Seq[step] {
	return func(yield func(step) bool) {
		var cursor *bbolt.Cursor
		var s step
		var end bool
		advance := func() error {
			var key []byte
			if cursor == nil {
				cursor = t.bucket(index).Cursor()
				key, s.value = cursor.Seek(from)
			} else {
				key, s.value = cursor.Next()
			}
			if len(key) > bbolt.MaxKeySize {
				return pageError{"a key is too long"}
			}
			s.key, end = append(s.key, key...), key == nil
			return nil
		}
		for bad := 0; bad < maxBadSteps; bad++ {
			s.key = s.key[:0]
			if s.damage = guard(advance); s.damage == nil {
				bad = 0
			}
			if end || !yield(s) || cursor == nil {
				return
			}
		}
	}
}

// selected visits what a query selects, but leaves its Limit to the caller.
func (t *tx) selected(q backend.Query) iter.Seq[step] {
	prefix := q.Prefix.Encode()
	from, before := prefix, []byte(nil)
	if q.After != nil {
		from = slices.Concat(prefix, q.After.Encode(), []byte{0})
	}
	if q.Before != nil {
		before = slices.Concat(prefix, q.Before.Encode())
	}
	return func(yield func(step) bool) {
		skip := q.Offset
		for s := range t.walk(q.Table.Index(q.By), from) {
			if s.damage == nil {
				if !bytes.HasPrefix(s.key, prefix) || before != nil && bytes.Compare(s.key, before) >= 0 {
					return
				}
				if skip--; skip >= 0 {
					continue
				}
			}
			if !yield(s) {
				return
			}
		}
	}
}

// Scan implements [backend.Tx].
func (t *tx) Scan(q backend.Query) ([]backend.Row, error) {
	var rows []backend.Row
	sound := 0
	for s := range t.selected(q) {
		row := t.row(q, s)
		if rows = append(rows, row); row.Damage == nil {
			if sound++; sound == q.Limit {
				break
			}
		}
	}
	return rows, nil
}

func (t *tx) row(q backend.Query, s step) (row backend.Row) {
	table, index := q.Table, q.Table.Index(q.By)
	entry, err := index.Decode(s.key)
	if s.damage != nil {
		err = s.damage
	}
	if err != nil {
		return backend.Row{Damage: table.Damaged(nil, err)}
	}
	row.Key = index.KeyOf(entry)
	switch {
	case q.KeysOnly:
	case index == table.Primary:
		err := guard(func() (err error) {
			row.Record, err = unseal(table, s.key, s.value)
			return err
		})
		if err != nil {
			row.Damage = table.Damaged(row.Key, err)
		}
	default:
		if row.Record, row.Damage = t.Get(table, row.Key); row.Record == nil && row.Damage == nil {
			row.Damage = table.Damaged(row.Key, "an index lists it, but it is missing")
		}
	}
	return row
}

// Count implements [backend.Tx].
func (t *tx) Count(q backend.Query) (int, error) {
	n := 0
	for s := range t.selected(q) {
		if s.damage == nil {
			if n++; n == q.Limit {
				break
			}
		}
	}
	return n, nil
}

// Expire implements [backend.Database].
func (db *DB) Expire(ctx context.Context, table *backend.Table, now time.Time, limit int) (int, error) {
	index := table.Index(table.Expiry)
	var due []string
	err := db.update(ctx, func(t *tx) error {
		due = nil
		for s := range t.selected(backend.Query{Table: table, By: table.Expiry, Before: backend.Key{now.Add(time.Microsecond)}}) {
			if s.damage == nil {
				if due = append(due, string(s.key)); len(due) == limit {
					break
				}
			}
		}
		for _, encoded := range due {
			if entry, err := index.Decode([]byte(encoded)); err == nil {
				if err := t.Put(table, index.KeyOf(entry), nil); err != nil && !errors.Is(err, backend.ErrDamaged) {
					return err
				}
			}
		}
		// An entry whose record is lost must go too, or it would head every later sweep.
		return guard(func() error { return t.writeEntries(index, due, nil) })
	})
	return len(due), err
}
