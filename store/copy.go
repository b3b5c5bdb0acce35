package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"chat2048/store/internal/backend"
)

// Copy copies a consistent state of a store, with its secret, into an empty store. It then reads the copy back to
// verify it. Damaged records are left out and logged. If progress is set, it is told how many records of a table are
// done. If the copy fails midway, [Open] refuses the target.
func Copy(ctx context.Context, to, from *Store, progress func(table string, copied int64)) error {
	return (&copier{to: to, from: from, progress: progress}).copy(ctx)
}

// A copier holds the state of one copy from a store to another.
type copier struct {
	to, from *Store
	progress func(table string, copied int64)
	// scratch is a directory for a temporary snapshot of the source. If it is empty, the source is read in place.
	scratch string
	// leftOut counts the damaged records and pages that were skipped.
	leftOut int
}

func (c *copier) copy(ctx context.Context) error {
	if c.to == c.from {
		return errors.New("a store cannot be copied onto itself")
	}
	if err := c.to.View(ctx, checkEmpty); err != nil {
		return err
	}
	// The target counts as unfinished until the source's secret replaces this placeholder.
	if err := c.to.Update(ctx, func(tx *Tx) error { return secrets.put(tx, secretKey(), &secret{Copying: true}) }); err != nil {
		return err
	}
	err := c.from.db.Snapshot(ctx, c.scratch, func(source backend.Tx) error {
		for _, t := range dataTables(c.from.db.Format()) {
			if err := c.copyTable(ctx, source, t); err != nil {
				return fmt.Errorf("copy %s: %w", t.Name, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.to.Update(ctx, func(tx *Tx) error { return secrets.put(tx, secretKey(), c.from.secret.Load()) }); err != nil {
		return err
	}
	return c.to.prepare(ctx)
}

func checkEmpty(tx *Tx) error {
	for _, t := range dataTables(tx.format) {
		if n, err := tx.db.Count(backend.Query{Table: t, Limit: 1}); err != nil {
			return err
		} else if n > 0 {
			return fmt.Errorf("%w: it holds %s", ErrNotEmpty, t.Name)
		}
	}
	return nil
}

// copyTable copies one table, and checks that the target's rows hash to the same digest as the source's.
func (c *copier) copyTable(ctx context.Context, source backend.Tx, t *backend.Table) error {
	var copied int64
	lost := func(damage error) error {
		c.leftOut++
		c.from.log.Error("a damaged record was left out of the copy", "error", damage)
		return nil
	}
	sent, err := digest(source, t, lost, func(rows []backend.Row) error {
		if err := c.to.db.Load(ctx, t, rows); err != nil {
			return err
		}
		copied += int64(len(rows))
		if c.progress != nil {
			c.progress(t.Name, copied)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return c.to.View(ctx, func(tx *Tx) error {
		arrived, err := strictDigest(ctx, tx, t)
		if err == nil && !bytes.Equal(sent, arrived) {
			return errors.New("the copy differs from the original")
		}
		return err
	})
}

// digest hashes a table's keys and records. It calls damaged for each row that cannot be read, and
// page with each page of the other rows. It stops if either function returns an error.
func digest(tx backend.Tx, t *backend.Table, damaged func(error) error, page func([]backend.Row) error) ([]byte, error) {
	sum := sha256.New()
	for rows, err := range pages(tx.Scan, backend.Query{Table: t}) {
		if err != nil {
			return nil, err
		}
		sound := make([]backend.Row, 0, len(rows))
		for _, row := range rows {
			if row.Damage != nil {
				if err := damaged(row.Damage); err != nil {
					return nil, err
				}
				continue
			}
			data, err := backend.Marshal(row.Record)
			if err != nil {
				return nil, err
			}
			sum.Write(append(row.Key.Encode(), data...))
			sound = append(sound, row)
		}
		if err := page(sound); err != nil {
			return nil, err
		}
	}
	return sum.Sum(nil), nil
}

// strictDigest calls digest, and treats any damage as an error.
func strictDigest(ctx context.Context, tx *Tx, t *backend.Table) ([]byte, error) {
	return digest(tx.db, t, func(damage error) error { return damage }, func([]backend.Row) error { return ctx.Err() })
}
