package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"chat2048/store/internal/backend"
)

// A tx is a view, or one attempt at an update.
type tx struct {
	link
	ctx context.Context

	// The rest is set only in an update.
	plan          *lockPlan
	held, changed lockSet
	// known holds the records that are locked and so cannot change, with nil for an absent one.
	known map[string]*stored
	wrote bool
}

// View implements [backend.Database].
func (db *DB) View(ctx context.Context, fn func(backend.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t := &tx{link: link{db: db}, ctx: ctx}
	defer t.close(ctx)
	t.queue(statement{sql: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"})
	if err := fn(t); err != nil {
		return err
	}
	return t.err
}

// Snapshot is View: a long reader holds up no writer.
func (db *DB) Snapshot(ctx context.Context, _ string, fn func(backend.Tx) error) error {
	return db.View(ctx, fn)
}

// Update implements [backend.Database].
func (db *DB) Update(ctx context.Context, fn func(backend.Tx) error) error {
	plan := &lockPlan{wanted: lockSet{}}
	for deadline := time.Now().Add(maxWait); ctx.Err() == nil; {
		t := &tx{link: link{db: db}, ctx: ctx, plan: plan, held: lockSet{}, changed: lockSet{}, known: map[string]*stored{}}
		if err := t.attempt(fn); !contended(t.err) || time.Now().After(deadline) {
			return err
		}
		db.answers.Add(1)
	}
	return ctx.Err()
}

// ExpectCrowd does nothing: the server groups commits by itself.
func (db *DB) ExpectCrowd() {}

func (t *tx) attempt(fn func(backend.Tx) error) error {
	defer t.close(t.ctx)
	t.beginUpdate()
	if err := fn(t); err != nil {
		return err
	}
	if !t.wrote {
		return t.err
	}
	t.lockAll(t.changed)
	t.queue(statement{sql: "COMMIT"})
	start := time.Now()
	err := t.flush(context.WithoutCancel(t.ctx), commitPatience)
	if _, refused := refusal(err); err == nil || refused && !contended(err) {
		t.db.failing.Store(refused)
	}
	if err == nil && t.db.options.OnCommit != nil {
		t.db.options.OnCommit(time.Since(start), 1)
	}
	return err
}

func (t *tx) query(s statement) error {
	t.queue(s)
	return t.flush(t.ctx, patience)
}

// Get implements [backend.Tx].
func (t *tx) Get(table *backend.Table, key backend.Key) (any, error) {
	value, err := t.fetch(table, key)
	if err != nil {
		return nil, err
	}
	return value.decode(table, key)
}

func knownAs(table *backend.Table, key backend.Key) string {
	return table.Name + " " + string(key.Encode())
}

func (t *tx) fetch(table *backend.Table, key backend.Key) (*stored, error) {
	value, known := t.known[knownAs(table, key)]
	if known {
		return value, t.err
	}
	// The lock is a statement of its own, so that the read sees what its last holder wrote.
	t.lock(t.db.keyLock(table, key), exclusive)
	s := selectRecord(table, key)
	s.row = func(row pgx.Row) error {
		value = new(stored)
		return row.Scan(&value.data, &value.seed)
	}
	if err := t.query(s); err != nil {
		return nil, err
	}
	if t.plan != nil {
		t.known[knownAs(table, key)] = value
	}
	return value, nil
}

// Put implements [backend.Tx]. The write travels with the next read, or with the commit.
func (t *tx) Put(table *backend.Table, key backend.Key, record any) error {
	if t.plan == nil {
		return backend.ErrReadOnly
	}
	before, err := t.fetch(table, key)
	if err != nil || before == nil && record == nil {
		return err
	}
	var after *stored
	write := deleteRecord(table, key)
	if record != nil {
		if after, err = encode(table, record); err != nil {
			return err
		}
		write = upsertRecord(table, key, record, after)
	}
	// A damaged record counts as none: its old entries cannot be known.
	old, _ := before.decode(table, key)
	if old != nil && record != nil && sameRecord(old, record) {
		return nil
	}
	if err := t.noteChanges(table, key, old, record); err != nil {
		return err
	}
	t.queue(write)
	t.known[knownAs(table, key)], t.wrote = after, true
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
	// An update reads each record under its own lock. The range's lock covers only which records there are.
	inline := !q.KeysOnly && t.plan == nil
	var rows []backend.Row
	s := selectRange(q, inline)
	s.row = func(result pgx.Row) error {
		row, err := scanRow(q.Table, result, inline)
		rows = append(rows, row)
		return err
	}
	if err := t.query(s); err != nil || inline || q.KeysOnly {
		return rows, err
	}
	var present []backend.Row
	for _, row := range rows {
		// A sweep may have dropped the record since.
		if row.Record, row.Damage = t.Get(q.Table, row.Key); row.Record != nil || row.Damage != nil {
			present = append(present, row)
		}
	}
	return present, t.err
}

// Count implements [backend.Tx].
func (t *tx) Count(q backend.Query) (n int, err error) {
	if err := t.lockRange(q); err != nil {
		return 0, err
	}
	s := selectRange(q, false)
	s.sql = "SELECT count(*) FROM (" + s.sql + ") AS selected"
	s.row = func(row pgx.Row) error { return row.Scan(&n) }
	err = t.query(s)
	return n, err
}

func (t *tx) lockRange(q backend.Query) error {
	if t.plan == nil {
		return nil
	}
	index := q.Table.Index(q.By)
	if len(q.Prefix) == 0 && index.Columns[0].Type != backend.Time {
		return fmt.Errorf("an update cannot scan all of %s", q.Table.Name)
	}
	t.lock(t.db.rangeLock(q.Table, index, q.Prefix), exclusive)
	return nil
}
