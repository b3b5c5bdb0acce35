package postgres

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"chat2048/store/internal/backend"
)

// This file batches reads and writes. A round trip has one statement to read, one to upsert and one to delete for
// each table, however many records it carries. Each parameter is an array with one column's values.

// A write holds the values of a row, in the order of [rowColumns]. To delete a row, it holds only the key.
type write struct {
	table  *backend.Table
	values []any
}

// encodeWrites turns changed entries into writes, and marks the entries as clean.
func encodeWrites(dirty []*entry) ([]write, error) {
	writes := make([]write, len(dirty))
	for i, e := range dirty {
		values, err := rowValues(e.table, e.key, e.cbor)
		if err != nil {
			return nil, err
		}
		writes[i], e.dirty = write{e.table, values}, false
	}
	return writes, nil
}

// timeoutFor returns how long the server may take over a request. A large one gets more time.
func timeoutFor(r *request) time.Duration {
	return replyTimeout + time.Duration(len(r.writes)+len(r.reads))*time.Millisecond
}

// queueWork queues the statements for a request's writes, reads and query, in that order.
func (l *pipeline) queueWork(r *request) {
	type verb struct {
		table   *backend.Table
		deletes bool
	}
	for _, group := range groupBy(r.writes, func(w write) verb { return verb{w.table, len(w.values) == len(w.table.Key)} }) {
		l.queue(l.db.writeAll(group))
	}
	l.queued = append(l.queued, l.db.readAll(r.reads)...)
	if r.query != nil {
		l.queue(*r.query)
	}
}

// groupBy groups items by a key. Groups and their items keep the order in which they first appear.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	var keys []K
	for _, item := range items {
		key := keyOf(item)
		i := slices.Index(keys, key)
		if i < 0 {
			i, keys, groups = len(keys), append(keys, key), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// tableSQL holds a table's statements, which are built once and cached.
type tableSQL struct{ read, upsert, delete string }

func (db *DB) sqlFor(t *backend.Table) *tableSQL {
	if sql, ok := db.sql.Load(t); ok {
		return sql.(*tableSQL)
	}
	sql := newTableSQL(t)
	db.sql.Store(t, sql)
	return sql
}

func newTableSQL(t *backend.Table) *tableSQL {
	columns, keySize := rowColumns(t), len(t.Key)
	var arrays, selected, updates, matches []string
	for i, name := range columns {
		element, cast := arrayType(t, i)
		arrays = append(arrays, fmt.Sprintf("$%d::%s[]", i+1, element))
		selected = append(selected, name+cast)
		updates = append(updates, name+" = excluded."+name)
		matches = append(matches, "t."+name+" = k."+name)
	}
	keys, key := "unnest("+list(arrays[:keySize])+")", list(columns[:keySize])
	// Each key is looked up by a subquery. A join could be planned as a scan while the table is still small, and the
	// prepared statement would keep that plan.
	lookUp := "FROM " + t.Name + " t WHERE " + strings.Join(matches[:keySize], " AND ") + " LIMIT 1"
	return &tableSQL{
		read: fmt.Sprintf("SELECT nth, %s FROM %s WITH ORDINALITY AS k(%s, nth), LATERAL (SELECT * %s) AS found",
			storedColumns(t), keys, key, lookUp),
		delete: fmt.Sprintf("DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT (SELECT ctid %s) FROM %s AS k(%s)))",
			t.Name, lookUp, keys, key),
		upsert: fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM unnest(%s) AS r(%[2]s) ON CONFLICT (%[5]s) DO UPDATE SET %[6]s",
			t.Name, list(columns), list(selected), list(arrays), key, list(updates[keySize:])),
	}
}

// arrayType returns the element type of the array parameter for column i of [rowColumns], and the cast that turns an
// element into the column's type.
func arrayType(t *backend.Table, i int) (element, cast string) {
	switch i - len(t.Key) - len(t.Columns) {
	// The data column. The seed follows it.
	case 0:
		return "text", "::jsonb"
	case 1:
		return "bytea", ""
	}
	switch slices.Concat(t.Key, t.Columns)[i].Type {
	case backend.Int:
		return "bigint", ""
	case backend.Time:
		return "timestamptz", ""
	case backend.Flag:
		return "boolean", ""
	case backend.Texts:
		return "text", "::text[]" // Each list travels as a literal, as nested arrays must all have one length.
	default:
		return "text", ""
	}
}

// transpose turns rows into an array for each column. A nil value becomes NULL.
func transpose(rows [][]any) []any {
	arrays := make([]any, len(rows[0]))
	for i := range arrays {
		column := make(pgtype.FlatArray[any], len(rows))
		for j, row := range rows {
			column[j] = row[i]
			if texts, ok := row[i].([]string); ok {
				column[j] = arrayLiteral(texts)
			}
		}
		arrays[i] = column
	}
	return arrays
}

// arrayLiteral writes texts as PostgreSQL spells an array.
func arrayLiteral(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
	}
	return "{" + strings.Join(quoted, ",") + "}"
}

// writeAll returns one statement for writes to one table. They must be all upserts or all deletes.
func (db *DB) writeAll(writes []write) statement {
	t, rows := writes[0].table, make([][]any, len(writes))
	for i, w := range writes {
		rows[i] = w.values
	}
	s := statement{sql: db.sqlFor(t).upsert, args: transpose(rows)}
	if len(rows[0]) == len(t.Key) {
		s.sql = db.sqlFor(t).delete
	}
	return s
}

// readAll returns one statement for each table, which reads the entries' records into them.
func (db *DB) readAll(entries []*entry) (all []statement) {
	for _, group := range groupBy(entries, func(e *entry) *backend.Table { return e.table }) {
		all = append(all, db.readTable(group))
	}
	return all
}

func (db *DB) readTable(entries []*entry) statement {
	t, keys := entries[0].table, make([][]any, len(entries))
	for i, e := range entries {
		keys[i], e.read = keyValues(e.key, 0), nil
	}
	return statement{sql: db.sqlFor(t).read, args: transpose(keys), row: func(row pgx.Row) error {
		var nth int64
		value := new(stored)
		if err := row.Scan(&nth, &value.data, &value.seed); err != nil {
			return err
		}
		entries[nth-1].read = value
		return nil
	}}
}
