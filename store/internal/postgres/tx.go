package postgres

import (
	"bytes"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"chat2048/store/internal/backend"
)

// A tx is a read-only transaction (a view), or one attempt at an update. It caches each record that it reads, and keeps
// its writes in memory until a scan or the commit needs them.
type tx struct {
	db *DB
	// ask makes a round trip for the transaction.
	ask func(*request) error
	// err is the first failure. Every later request returns it, so a caller cannot carry on after ignoring it.
	err error

	known map[recordID]*entry
	// expected holds the records that the next request is to read. dirty holds the records that were put and not yet
	// sent.
	expected, dirty []*entry

	// The rest is set only in an update.
	attempt *attempt
	// ranges holds the locks of the index ranges that the writes have changed.
	ranges []int64
	news   []backend.News
	wrote  bool
}

type recordID struct {
	table *backend.Table
	key   string
}

// An entry is a record in a transaction's cache.
type entry struct {
	table *backend.Table
	key   backend.Key
	// asked is true once the record is expected, loaded once its value is known, and dirty while it has an unsent
	// write.
	asked, loaded, dirty bool
	// read is what the server sent. It is converted to cbor at the first use. Both are nil if there is no such
	// record.
	read   *stored
	cbor   []byte
	damage error
}

// record returns a new copy of the record.
func (e *entry) record() (record any, err error) {
	if e.read != nil {
		record, e.damage = e.read.decode(e.table, e.key)
		if e.damage == nil {
			e.cbor, e.damage = backend.Marshal(record)
		}
		e.read = nil
		if e.damage == nil {
			return record, nil
		}
	}
	if e.cbor == nil {
		return nil, e.damage
	}
	return e.table.Unmarshal(e.cbor)
}

// View implements [backend.Database].
func (db *DB) View(ctx context.Context, fn func(backend.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	l := &pipeline{db: db}
	defer l.close(ctx)
	l.queue(statement{sql: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"})
	t := &tx{db: db, known: map[recordID]*entry{}, ask: func(r *request) error {
		l.queueWork(r)
		return l.flush(ctx, timeoutFor(r))
	}}
	if err := fn(t); err != nil {
		return err
	}
	return t.err
}

// Snapshot just calls View, because a long read blocks no writer in PostgreSQL.
func (db *DB) Snapshot(ctx context.Context, _ string, fn func(backend.Tx) error) error {
	return db.View(ctx, fn)
}

// send makes a round trip for a request, and adds the expected reads to it. A scan or a commit also carries the
// unsent writes.
func (t *tx) send(r *request) error {
	if t.err != nil {
		return t.err
	}
	if r.last || r.query != nil {
		r.writes, t.err = encodeWrites(t.dirty)
		if t.err != nil {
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

// Put implements [backend.Tx]. The write is sent with the next scan, or with the commit.
func (t *tx) Put(table *backend.Table, key backend.Key, record any) (err error) {
	if t.attempt == nil {
		return backend.ErrReadOnly
	}
	var cbor []byte
	if record != nil {
		cbor, err = backend.Marshal(record)
		if err != nil {
			return err
		}
	}
	e := t.entry(table, key)
	// The old record is normally read, to lock it and to see which index entries change. That can be skipped if the
	// table has no index and the update already holds the record's lock.
	skipRead := !e.loaded && len(table.Indexes) == 0 && lockColumn(table) == 0 && t.attempt.held[t.db.keyLock(table, key)] == exclusive
	if !skipRead {
		if err := t.load(e); err != nil {
			return err
		}
		var old any
		if e.read != nil || len(table.Indexes) > 0 {
			old, _ = e.record() // A damaged record counts as absent, since its index entries cannot be computed.
		}
		if e.damage == nil && bytes.Equal(e.cbor, cbor) {
			return nil
		}
		t.attempt.lockToWrite(table, key)
		t.noteRanges(e, old, record)
	}
	if !e.dirty {
		t.dirty = append(t.dirty, e)
	}
	e.cbor, e.damage, e.loaded, e.dirty, t.wrote = cbor, nil, true, true, true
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
	// The limit counts only undamaged rows, so scan again with a higher limit if some rows were damaged.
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
	// A range lock only keeps records from being added or removed. So an update fetches the keys first, and then
	// locks and reads each record. It can fetch both at once (inline) if the range's lock is also the lock of every
	// record in it.
	i := lockColumn(q.Table)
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
			row.Record, row.Damage = t.Get(f.table, f.key)
			if row.Record == nil && row.Damage == nil {
				continue // A sweep has deleted the record since the scan.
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
