package store

import (
	"fmt"
	"iter"

	"chat2048/store/internal/backend"
)

// A table gives a backend's table the type of its records.
type table[R any] struct{ *backend.Table }

type key = backend.Key

func define[R any](t backend.Table, indexes ...[]string) table[R] {
	t.New = func() any { return new(R) }
	return table[R]{backend.Define(t, indexes...)}
}

// as gives a backend's record its type. It returns nil for no record.
func as[R any](record any) *R {
	r, _ := record.(*R)
	return r
}

func (t table[R]) get(tx *Tx, k key) (*R, error) {
	record, err := tx.db.Get(t.Table, k)
	return as[R](record), err
}

// maxKeyText is the longest text in a key. It is well within what both databases can index.
const maxKeyText = 400

func (t table[R]) put(tx *Tx, k key, record *R) error {
	for _, value := range k {
		if text, _ := value.(string); len(text) > maxKeyText {
			return fmt.Errorf("a key of %s has %d bytes, and may have %d", t.Name, len(text), maxKeyText)
		}
	}
	return tx.db.Put(t.Table, k, record)
}

func (t table[R]) delete(tx *Tx, k key) error { return tx.db.Put(t.Table, k, nil) }

func (t table[R]) expect(tx *Tx, k key) { tx.db.Expect(t.Table, k) }

// where selects the records that have the given value in the first column of the index by, or of the
// primary key if by is empty.
func (t table[R]) where(by string, value any) backend.Query {
	return backend.Query{Table: t.Table, By: by, Prefix: key{value}}
}

// list returns the records that a query selects, leaving out the damaged ones.
func (t table[R]) list(tx *Tx, q backend.Query) ([]R, error) {
	rows, err := tx.db.Scan(q)
	var records []R
	for _, row := range rows {
		if row.Damage == nil {
			records = append(records, *as[R](row.Record))
		}
	}
	return records, err
}

// ids returns the ids of the records that a query selects.
func ids[ID ~uint64](tx *Tx, q backend.Query) ([]ID, error) {
	q.KeysOnly = true
	rows, err := tx.db.Scan(q)
	var found []ID
	for _, row := range rows {
		if row.Damage == nil {
			id, _ := row.Key[0].(int64)
			found = append(found, ID(id))
		}
	}
	return found, err
}

// pageSize is how many records are read at a time when a whole table is scanned.
const pageSize = 1000

// pages reads all that a query selects, a page at a time. The query must be in the order of the table's key.
func pages(scan func(backend.Query) ([]backend.Row, error), q backend.Query) iter.Seq2[[]backend.Row, error] {
	return func(yield func([]backend.Row, error) bool) {
		q := q // the sequence can be ranged over again
		q.Limit = pageSize
		for {
			rows, err := scan(q)
			if !yield(rows, err) || err != nil || len(rows) < pageSize || rows[len(rows)-1].Damage != nil {
				return
			}
			q.After = rows[len(rows)-1].Key
		}
	}
}
