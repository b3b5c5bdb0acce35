package postgres

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"chat2048/store/internal/backend"
)

// The names in this file's SQL come from the table definitions. Every value is a parameter.

// parameters collects a statement's arguments.
type parameters []any

// add appends values to the arguments, and returns their placeholders.
func (p *parameters) add(values ...any) string {
	marks := make([]string, len(values))
	for i, value := range values {
		*p = append(*p, columnValue(value))
		marks[i] = "$" + strconv.Itoa(len(*p))
	}
	return list(marks)
}

// compare returns a row comparison of the first columns with the values, such as (a, b) > ($1, $2).
func (p *parameters) compare(columns []backend.Column, operator string, values backend.Key) string {
	return "(" + list(names(columns[:len(values)])) + ") " + operator + " (" + p.add(values...) + ")"
}

func list(items []string) string { return strings.Join(items, ", ") }

func names(columns []backend.Column) []string {
	all := make([]string, len(columns))
	for i, c := range columns {
		all[i] = c.Name
	}
	return all
}

// storedColumns returns the SELECT list for the two fields of a [stored].
func storedColumns(t *backend.Table) string {
	if t.Field != "" {
		return "jsonb_build_object('" + t.Field + "', data->'" + t.Field + "'), NULL::bytea"
	}
	if t.Seed == nil {
		return "data, NULL::bytea"
	}
	return "data, seed"
}

// rowColumns names all of a table's columns, in the order of [rowValues].
func rowColumns(t *backend.Table) []string {
	columns := append(names(slices.Concat(t.Key, t.Columns)), "data")
	if t.Seed != nil {
		columns = append(columns, "seed")
	}
	return columns
}

// rowValues returns the column values for a record that is given as CBOR. For a nil record, it returns only the key's
// values.
func rowValues(t *backend.Table, key backend.Key, cbor []byte) ([]any, error) {
	if cbor == nil {
		return keyValues(key, 0), nil
	}
	// Decoding makes a private copy, with its times in UTC, in which encode may escape the strings.
	record, err := t.Unmarshal(cbor)
	if err != nil {
		return nil, err
	}
	values := keyValues(key, len(t.Columns)+2)
	for _, c := range t.Columns {
		values = append(values, columnValue(c.Of(record)))
	}
	data, err := encode(record)
	values = append(values, data)
	if t.Seed != nil {
		values = append(values, t.Seed(record))
	}
	return values, err
}

func keyValues(key backend.Key, room int) []any {
	values := make([]any, len(key), len(key)+room)
	for i, part := range key {
		values[i] = columnValue(part)
	}
	return values
}

// selectRange returns the SELECT for a query. [scanRow] reads its rows.
func selectRange(q backend.Query, withRecords bool) statement {
	var p parameters
	columns := q.Table.Index(q.By).Columns
	conditions := []string{"true"}
	for i, value := range q.Prefix {
		if columns[i].Type == backend.Texts {
			conditions = append(conditions, columns[i].Name+" @> ARRAY["+p.add(value)+"::text]")
		} else {
			conditions = append(conditions, columns[i].Name+" = "+p.add(value))
		}
	}
	rest := columns[len(q.Prefix):]
	if q.After != nil {
		conditions = append(conditions, p.compare(rest, ">", q.After))
	}
	if q.Before != nil {
		conditions = append(conditions, p.compare(rest, "<", q.Before))
	}
	sql := "SELECT " + list(names(q.Table.Key))
	if withRecords {
		sql += ", " + storedColumns(q.Table)
	}
	sql += " FROM " + q.Table.Name + " WHERE " + strings.Join(conditions, " AND ")
	if len(rest) > 0 {
		sql += " ORDER BY " + list(names(rest))
	}
	if q.Limit > 0 {
		sql += " LIMIT " + p.add(int64(q.Limit))
	}
	if q.Offset > 0 {
		sql += " OFFSET " + p.add(int64(q.Offset))
	}
	return statement{sql: sql, args: p}
}

func scanRow(t *backend.Table, result pgx.Row, withRecord bool) (key backend.Key, value *stored, err error) {
	key = make(backend.Key, len(t.Key))
	var targets []any
	for i := range key {
		targets = append(targets, &key[i])
	}
	if withRecord {
		value = new(stored)
		targets = append(targets, &value.data, &value.seed)
	}
	if err := result.Scan(targets...); err != nil {
		return nil, nil, err
	}
	for i, part := range key {
		if text, ok := part.(string); ok {
			key[i] = fromColumn(text)
		}
	}
	return key, value, nil
}
