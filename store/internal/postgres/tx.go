package postgres

import (
	"bytes"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"chat2048/store/internal/backend"
)

// A tx is a view, or one attempt at an update. It reads each record once, and holds writes back.
type tx struct {
	db  *DB
	ask func(*request) error
	// err is the first failure. It ends the transaction, even if the caller ignores it.
	err error

	known map[recordID]*entry
	// expected is what the next request is to read, and dirty what has been put since the last was written.
	expected, dirty []*entry

	// The rest is set only in an update.
	attempt *attempt
	// ranges has the locks of the ranges that were changed.
	ranges []int64
	news   []backend.News
	wrote  bool
}

type recordID struct {
	table *backend.Table
	key   string
}

// An entry is a record as a transaction knows it.
type entry struct {
	table *backend.Table
	key   backend.Key
	// asked says that the record is among those expected, and loaded that it is known.
	asked, loaded, dirty bool
	// read is what the server sent, until it is decoded into packed, which is CBOR. Both are nil for no record.
	read   *stored
	packed []byte
	damage error
}

// record returns a new copy of the record.
func (e *entry) record() (record any, err error) {
	if e.read != nil {
		if record, e.damage = e.read.decode(e.table, e.key); e.damage == nil {
			e.packed, e.damage = backend.Marshal(record)
		}
		if e.read = nil; e.damage == nil {
			return record, nil
		}
	}
	if e.packed == nil {
		return nil, e.damage
	}
	return e.table.Unmarshal(e.packed)
}

// View implements [backend.Database].
func (db *DB) View(ctx context.Context, fn func(backend.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	l := &link{db: db}
	defer l.close(ctx)
	l.queue(statement{sql: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"})
	t := &tx{db: db, known: map[recordID]*entry{}, ask: func(r *request) error {
		l.queueWork(r)
		return l.flush(ctx, patienceFor(r))
	}}
	if err := fn(t); err != nil {
		return err
	}
	return t.err
}

// Snapshot is View: a long reader holds up no writer.
func (db *DB) Snapshot(ctx context.Context, _ string, fn func(backend.Tx) error) error {
	return db.View(ctx, fn)
}

// send has a request served, along with the reads that are expected, and the writes that it has to come after.
func (t *tx) send(r *request) error {
	if t.err != nil {
		return t.err
	}
	if r.last || r.query != nil {
		if r.writes, t.err = encodeWrites(t.dirty); t.err != nil {
			return t.err
		}
		t.dirty = nil
	}
	if !r.last {
		r.reads, t.expected = slices.DeleteFunc(t.expected, func(e *entry) bool { return e.loaded }), nil
	}
	for _, e := range r.reads {
		if t.attempt != nil {
			t.attempt.lockToRead(e.table, e.key)
		}
	}
	t.err = t.ask(r)
	for _, e := range r.reads {
		e.loaded = true
	}
	return t.err
}

func (t *tx) entry(table *backend.Table, key backend.Key) *entry {
	id := recordID{table, string(key.Encode())}
	e := t.known[id]
	if e == nil {
		e = &entry{table: table, key: key}
		t.known[id] = e
	}
	return e
}

// Expect implements [backend.Tx].
func (t *tx) Expect(table *backend.Table, key backend.Key) { t.expect(t.entry(table, key)) }

func (t *tx) expect(e *entry) {
	if !e.asked && !e.loaded {
		e.asked, t.expected = true, append(t.expected, e)
	}
}

func (t *tx) load(e *entry) error {
	if e.loaded {
		return t.err
	}
	t.expect(e)
	return t.send(&request{})
}

// Get implements [backend.Tx].
func (t *tx) Get(table *backend.Table, key backend.Key) (any, error) {
	e := t.entry(table, key)
	if err := t.load(e); err != nil {
		return nil, err
	}
	return e.record()
}

// Put implements [backend.Tx]. The write travels with the next scan, or with the commit.
func (t *tx) Put(table *backend.Table, key backend.Key, record any) (err error) {
	if t.attempt == nil {
		return backend.ErrReadOnly
	}
	var packed []byte
	if record != nil {
		if packed, err = backend.Marshal(record); err != nil {
			return err
		}
	}
	e := t.entry(table, key)
	// With no index to keep and its lock in hand, what a record replaces does not matter.
	blind := !e.loaded && len(table.Indexes) == 0 && guard(table) == 0 && t.attempt.held[t.db.keyLock(table, key)] == exclusive
	if !blind {
		if err := t.load(e); err != nil {
			return err
		}
		var old any
		if e.read != nil || len(table.Indexes) > 0 {
			old, _ = e.record() // A damaged record counts as none: its old entries cannot be known.
		}
		if e.damage == nil && bytes.Equal(e.packed, packed) {
			return nil
		}
		t.attempt.lockToWrite(table, key)
		t.noteChanges(e, old, record)
	}
	if !e.dirty {
		t.dirty = append(t.dirty, e)
	}
	e.packed, e.damage, e.loaded, e.dirty, t.wrote = packed, nil, true, true, true
	return t.err
}

// Tell implements [backend.Tx].
func (t *tx) Tell(n backend.News) error {
	if t.attempt == nil {
		return backend.ErrReadOnly
	}
	t.news = append(t.news, n)
	return nil
}

// Scan implements [backend.Tx].
func (t *tx) Scan(q backend.Query) ([]backend.Row, error) {
	if err := t.lockRange(q); err != nil {
		return nil, err
	}
	for wanted := q.Limit; ; {
		rows, err := t.scan(q)
		if err != nil {
			return nil, err
		}
		sound := 0
		for _, row := range rows {
			if row.Damage == nil {
				sound++
			}
		}
		if wanted == 0 || sound >= wanted || len(rows) < q.Limit {
			return rows, nil
		}
		q.Limit += wanted - sound
	}
}

func (t *tx) scan(q backend.Query) ([]backend.Row, error) {
	// A range's lock covers only which records there are, unless it is also the lock of each.
	i := guard(q.Table)
	covered := i >= 0 && q.Table.Key[i].Name == q.Table.Index(q.By).Columns[0].Name
	inline := t.attempt == nil && !q.KeysOnly || t.attempt != nil && covered
	var found []entry
	s := selectRange(q, inline)
	s.row = func(result pgx.Row) error {
		key, value, err := scanRow(q.Table, result, inline)
		found = append(found, entry{table: q.Table, key: key, read: value, loaded: inline})
		return err
	}
	if err := t.send(&request{query: &s}); err != nil {
		return nil, err
	}
	if t.attempt != nil {
		for _, f := range found {
			if e := t.entry(f.table, f.key); inline && !e.loaded {
				*e = f
			} else if !q.KeysOnly {
				t.expect(e)
			}
		}
	}
	var rows []backend.Row
	for _, f := range found {
		row := backend.Row{Key: f.key}
		switch {
		case q.KeysOnly:
		case t.attempt == nil:
			row.Record, row.Damage = f.read.decode(f.table, f.key)
		default:
			if row.Record, row.Damage = t.Get(f.table, f.key); row.Record == nil && row.Damage == nil {
				continue // A sweep has dropped the record since.
			}
		}
		rows = append(rows, row)
	}
	return rows, t.err
}

// Count implements [backend.Tx].
func (t *tx) Count(q backend.Query) (n int, err error) {
	if err := t.lockRange(q); err != nil {
		return 0, err
	}
	s := selectRange(q, false)
	s.sql = "SELECT count(*) FROM (" + s.sql + ") AS selected"
	s.row = func(row pgx.Row) error { return row.Scan(&n) }
	err = t.send(&request{query: &s})
	return n, err
}
