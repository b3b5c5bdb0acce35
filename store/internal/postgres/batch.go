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

// However many records a round trip carries, it has one statement for each table and verb,
// whose parameters are an array for each column.

// A write is a row in the order of [rowColumns], or only the key of one to delete.
type write struct {
	table  *backend.Table
	values []any
}

func encodeWrites(dirty []*entry) ([]write, error) {
	writes := make([]write, len(dirty))
	for i, e := range dirty {
		values, err := rowValues(e.table, e.key, e.packed)
		if err != nil {
			return nil, err
		}
		writes[i], e.dirty = write{e.table, values}, false
	}
	return writes, nil
}

// patienceFor allows a large request more time than a small one.
func patienceFor(r *request) time.Duration {
	return patience + time.Duration(len(r.writes)+len(r.reads))*time.Millisecond
}

func (l *link) queueWork(r *request) {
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

// tableSQL is a table's statements, which are put together once.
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
	// A subquery for each key, unlike a join, uses the index whatever size the table had when it was planned.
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

// arrayType returns the type in which one of [rowColumns] travels, and any cast that it then needs.
func arrayType(t *backend.Table, i int) (element, cast string) {
	switch i - len(t.Key) - len(t.Columns) {
	case 0:
		return "text", "::jsonb"
	case 1:
		return "bytea", ""
	}
	switch columnAt(t, i).Type {
	case backend.Int:
		return "bigint", ""
	case backend.Time:
		return "timestamptz", ""
	case backend.Flag:
		return "boolean", ""
	case backend.Texts:
		return "text", "::text[]" // An array cannot hold arrays of different lengths.
	default:
		return "text", ""
	}
}

func columnAt(t *backend.Table, i int) backend.Column {
	if i < len(t.Key) {
		return t.Key[i]
	}
	return t.Columns[i-len(t.Key)]
}

// transpose turns rows into an array for each column.
func transpose(t *backend.Table, rows [][]any) []any {
	arrays := make([]any, len(rows[0]))
	for i := range arrays {
		switch element, _ := arrayType(t, i); element {
		case "bigint":
			arrays[i] = array(rows, i, func(v any) pgtype.Int8 { return pgtype.Int8{Int64: v.(int64), Valid: true} })
		case "timestamptz":
			arrays[i] = array(rows, i, func(v any) pgtype.Timestamptz { return pgtype.Timestamptz{Time: v.(time.Time), Valid: true} })
		case "boolean":
			arrays[i] = array(rows, i, func(v any) pgtype.Bool { return pgtype.Bool{Bool: v.(bool), Valid: true} })
		case "bytea":
			arrays[i] = array(rows, i, func(v any) []byte { return v.([]byte) })
		default:
			arrays[i] = array(rows, i, asText)
		}
	}
	return arrays
}

// array leaves a zero element, which is NULL, for a row that has no value.
func array[E any](rows [][]any, column int, element func(any) E) pgtype.FlatArray[E] {
	all := make([]E, len(rows))
	for i, row := range rows {
		if row[column] != nil {
			all[i] = element(row[column])
		}
	}
	return all
}

func asText(value any) pgtype.Text {
	texts, several := value.([]string)
	if !several {
		return pgtype.Text{String: value.(string), Valid: true}
	}
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
	}
	return pgtype.Text{String: "{" + strings.Join(quoted, ",") + "}", Valid: true}
}

// writeAll takes writes that either all delete from one table, or all put into it.
func (db *DB) writeAll(writes []write) statement {
	t, rows := writes[0].table, make([][]any, len(writes))
	for i, w := range writes {
		rows[i] = w.values
	}
	s := statement{sql: db.sqlFor(t).upsert, args: transpose(t, rows)}
	if len(rows[0]) == len(t.Key) {
		s.sql = db.sqlFor(t).delete
	}
	return s
}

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
	return statement{sql: db.sqlFor(t).read, args: transpose(t, keys), row: func(row pgx.Row) error {
		var nth int64
		value := new(stored)
		if err := row.Scan(&nth, &value.data, &value.seed); err != nil {
			return err
		}
		entries[nth-1].read = value
		return nil
	}}
}
