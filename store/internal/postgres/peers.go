package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"chat2048/store/internal/backend"
	"chat2048/store/internal/pace"
)

// TryLock implements [backend.Peers].
func (db *DB) TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error) {
	unlockSoon, ok, err := db.tryLock(ctx, name, &call{})
	if !ok {
		return nil, false, err
	}
	return func() {
		unlockSoon()
		db.session.unlockNow()
	}, true, nil
}

// TryLockAndRead implements [backend.Peers].
func (db *DB) TryLockAndRead(ctx context.Context, name string, t *backend.Table, key backend.Key) (unlock func(), ok bool, record any, err error) {
	c := &call{read: &entry{table: t, key: key}}
	unlock, ok, err = db.tryLock(ctx, name, c)
	if ok {
		record, _ = c.read.read.decode(t, key)
	}
	return unlock, ok, record, err
}

func (db *DB) tryLock(ctx context.Context, name string, c *call) (unlockSoon func(), ok bool, err error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	c.lock = &heldLock{id: db.lockID("lock", name)}
	if err := db.session.call(c); err != nil || c.lock.holder == nil {
		return nil, false, err
	}
	return sync.OnceFunc(func() { db.session.unlockSoon(*c.lock) }), true, nil
}

// Reserve implements [backend.Peers].
func (db *DB) Reserve(_ context.Context, paces []pace.Pace) (taken int, wait time.Duration) {
	// Check the local pauses too: the server may have been down during a Pause, or lost it in a crash.
	var paused time.Duration
	for i, p := range paces {
		paused = db.paces.Reserve(p.Name, 0, 0)
		if paused > 0 {
			paces = paces[:i+1]
			break
		}
	}
	c := &call{paces: paces}
	if err := db.session.call(c); err != nil || len(c.waits) == 0 {
		return db.paces.ReserveAll(paces)
	}
	taken, wait = len(c.waits), c.waits[len(c.waits)-1]
	if taken == len(paces) {
		wait = max(wait, paused)
	}
	return taken, wait
}

// reservePaces returns the statements that reserve a turn at each of the calls' rate limits, and fill in each call's waits.
func (db *DB) reservePaces(calls []*call) (all []statement) {
	var names []string
	var every, slack []time.Duration
	var follows []bool
	var askers []*call
	writes := false
	for _, c := range calls {
		c.waits = nil
		for i, p := range c.paces {
			names, follows, askers = append(names, toColumn(p.Name)), append(follows, i > 0), append(askers, c)
			every, slack = append(every, p.Every), append(slack, p.Every*time.Duration(max(p.Burst, 1)))
			writes = writes || p.Every > 0
		}
	}
	if writes {
		// Without this lock, two processes could lock the rows of the paces in different orders, and deadlock.
		all = append(all, lockSet{db.lockID("paces"): exclusive}.wait())
	}
	return append(all, statement{
		sql: "SELECT * FROM take_turns($1, $2, $3, $4)", args: []any{names, every, slack, follows},
		row: func(row pgx.Row) error {
			var wait *time.Duration
			err := row.Scan(&wait)
			if wait != nil {
				askers[0].waits = append(askers[0].waits, *wait)
			}
			askers = askers[1:]
			return err
		},
	})
}

// Pause implements [backend.Peers].
func (db *DB) Pause(ctx context.Context, name string, d time.Duration) {
	db.paces.Pause(name, d)
	err := db.exec(context.WithoutCancel(ctx), statement{
		sql: `INSERT INTO paces AS p (name, paused) VALUES ($1, now() + $2::interval)
			ON CONFLICT (name) DO UPDATE SET paused = greatest(p.paused, excluded.paused)`,
		args: []any{toColumn(name), d},
	})
	if err != nil {
		db.options.Log.Debug("a pause holds for this process alone", "error", err)
	}
}

// receiptBatch is how many receipts one statement deletes. Without a limit, a large backlog would time out on every
// attempt.
const receiptBatch = 10_000

// Tidy implements [backend.Peers].
func (db *DB) Tidy(ctx context.Context) error {
	// Idle paces are deleted in a separate transaction. Their table is unlogged, so that transaction does not keep the
	// rows locked while it waits for a disk sync.
	err := db.exec(ctx, statement{sql: `DELETE FROM paces WHERE name IN (
		SELECT name FROM paces WHERE greatest(rested, paused) < now() FOR UPDATE SKIP LOCKED)`})
	for dropped := receiptBatch; err == nil && dropped == receiptBatch; {
		dropped, err = db.deleteSome(ctx, "receipts", "written NOT BETWEEN now() - interval '2 minutes' AND now() + interval '1 day'", receiptBatch)
	}
	return err
}
