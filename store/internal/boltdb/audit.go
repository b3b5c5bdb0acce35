package boltdb

import (
	"bytes"
	"context"
	"slices"

	"chat2048/store/internal/backend"
)

// auditBatch is how many keys one read transaction of an audit covers.
const auditBatch = 2000

// Audit implements [backend.Database]. It also names the records that are lost on a corrupt page, since the indexes
// still list their keys.
func (db *DB) Audit(ctx context.Context, table *backend.Table) ([]string, error) {
	if len(table.Indexes) == 0 {
		return nil, nil
	}
	var faults []string
	for _, index := range append([]*backend.Index{table.Primary}, table.Indexes...) {
		if db.buckets[index] == nil {
			continue // The file's format is older than this index.
		}
		err := db.inBatches(ctx, index, func(t *tx, s step) {
			row := t.row(backend.Query{Table: table, By: index.Name}, s)
			var fault error
			if index == table.Primary {
				fault = t.auditRecord(table, row)
			} else {
				fault = auditEntry(table, index, s.key, row)
			}
			if fault != nil {
				faults = append(faults, fault.Error())
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return faults, nil
}

// inBatches visits every key of a bucket. It uses many short transactions, because a long one keeps bbolt from
// reusing pages.
func (db *DB) inBatches(ctx context.Context, index *backend.Index, visit func(*tx, step)) error {
	for from := []byte{}; from != nil; {
		err := db.view(ctx, func(t *tx) error {
			start, n := from, 0
			from = nil
			for s := range t.walk(index, start) {
				n++
				if n > auditBatch && s.damage == nil && bytes.Compare(s.key, start) > 0 {
					from = s.key
					break
				}
				visit(t, s)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// auditRecord checks that every index lists a record.
func (t *tx) auditRecord(table *backend.Table, row backend.Row) error {
	for _, index := range table.Indexes {
		for _, entry := range index.Entries(row.Key, row.Record) {
			listed := false
			err := catchDamage(func() error {
				listed = t.bucket(index).Get(entry.Encode()) != nil
				return nil
			})
			if err != nil || !listed {
				return table.Damaged(row.Key, "the index by "+index.Name+" lacks it")
			}
		}
	}
	return nil
}

// auditEntry checks that an index entry agrees with the record that it points to.
func auditEntry(table *backend.Table, index *backend.Index, encoded []byte, row backend.Row) error {
	if row.Damage != nil {
		return row.Damage
	}
	same := func(entry backend.Key) bool { return bytes.Equal(entry.Encode(), encoded) }
	if !slices.ContainsFunc(index.Entries(row.Key, row.Record), same) {
		return table.Damaged(row.Key, "the index by "+index.Name+" lists it wrongly")
	}
	return nil
}
