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

// maxBadSteps is how many unreadable keys in a row make a walk give up.
const maxBadSteps = 10_000

// A step is one position of a cursor: a key and its value, or the damage that was found there. The key is valid
// until the next step.
type step struct {
	key, value []byte
	damage     error
}

// walk visits a bucket's keys in order, starting at from. It can skip a corrupt page: when the cursor panics there, it
// has already advanced in the parent page, so the next call continues after the damage.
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
			s.damage = catchDamage(advance)
			if s.damage == nil {
				bad = 0
			}
			if end || !yield(s) || cursor == nil {
				return
			}
		}
	}
}

// selected visits the keys that a query selects. The caller applies the query's Limit.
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
				skip--
				if skip >= 0 {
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
		rows = append(rows, row)
		if row.Damage != nil {
			continue
		}
		sound++
		if sound == q.Limit {
			break
		}
	}
	return rows, nil
}

// row turns a step into a row, and reads the record unless the query wants only keys.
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
		err := catchDamage(func() (err error) {
			row.Record, err = decodeValue(table, s.key, s.value)
			return err
		})
		if err != nil {
			row.Damage = table.Damaged(row.Key, err)
		}
	default:
		row.Record, row.Damage = t.Get(table, row.Key)
		if row.Record == nil && row.Damage == nil {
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
			n++
			if n == q.Limit {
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
				due = append(due, string(s.key))
				if len(due) == limit {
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
		// Deleting a record removes its index entry, unless the record is already lost. Such an entry has to be
		// removed here, or every later sweep would find it again.
		return catchDamage(func() error { return t.writeEntries(index, due, nil) })
	})
	return len(due), err
}
