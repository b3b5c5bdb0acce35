package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

// dutyPoll is how often a duty is asked for, and how often its holder makes sure of it.
// Waiting within the server instead would hold a snapshot open, and stop vacuuming.
const dutyPoll = 500 * time.Millisecond

const tryLockSQL = "SELECT pg_try_advisory_lock($1)"

// TryLock implements [backend.Peers].
func (db *DB) TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	id := db.lockID("lock", name)
	var holder *pgx.Conn
	err = db.inSession(id, func(ctx context.Context, conn *pgx.Conn) error {
		holder = conn
		return conn.QueryRow(ctx, tryLockSQL, id).Scan(&ok)
	})
	if err != nil || !ok {
		return nil, false, err
	}
	return sync.OnceFunc(func() {
		// A failure ends the session, which frees the lock as well.
		_ = db.inSession(id, func(ctx context.Context, conn *pgx.Conn) (err error) {
			if conn == holder {
				_, err = conn.Exec(ctx, "SELECT pg_advisory_unlock($1)", id)
			}
			return err
		})
	}), true, nil
}

// Lead implements [backend.Peers]. Each duty has a connection of its own.
func (db *DB) Lead(ctx context.Context, duty string, work func(context.Context) error) error {
	for ctx.Err() == nil {
		conn, err := db.awaitDuty(ctx, duty)
		if err != nil {
			rest(ctx)
			continue
		}
		lost, err := hold(ctx, conn, work)
		switch {
		case ctx.Err() != nil:
		case lost:
			db.options.Log.Warn("lost the database, and with it a duty", "duty", duty)
		default:
			return err
		}
	}
	return nil
}

// awaitDuty returns a connection that holds the duty's lock.
func (db *DB) awaitDuty(ctx context.Context, duty string) (*pgx.Conn, error) {
	connecting, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	conn, err := connect(connecting, db.pool.Config().ConnConfig)
	if err != nil {
		return nil, err
	}
	for {
		var held bool
		asking, cancel := context.WithTimeout(ctx, patience)
		err := conn.QueryRow(asking, tryLockSQL, db.lockID("duty", duty)).Scan(&held)
		cancel()
		if err != nil {
			disconnect(conn)
			return nil, err
		}
		if held {
			return conn, nil
		}
		rest(ctx)
	}
}

// hold runs work for as long as the connection lives, and closes it once work has returned.
func hold(ctx context.Context, conn *pgx.Conn, work func(context.Context) error) (lost bool, err error) {
	defer disconnect(conn)
	var watcher sync.WaitGroup
	defer watcher.Wait()
	holding, release := context.WithCancel(ctx)
	defer release()
	watcher.Go(func() {
		defer release()
		for holding.Err() == nil && alive(holding, conn) {
		}
	})
	err = work(holding)
	return holding.Err() != nil, err
}

// alive watches a connection for a while. It sees at once if the server closes it, and then checks that it answers.
func alive(ctx context.Context, conn *pgx.Conn) bool {
	watching, cancel := context.WithTimeout(ctx, dutyPoll)
	defer cancel()
	if _, err := conn.WaitForNotification(watching); !interrupted(err) || ctx.Err() != nil {
		return false
	}
	// Cancelling a ping would close the connection, and give the duty away before the work has stopped.
	pinging, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return conn.Ping(pinging) == nil
}

func rest(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(dutyPoll):
	}
}

// The paces follow the same rule as [pace.Book], on the server's clock.
const (
	reserveSQL = `INSERT INTO paces AS p (name, rested) VALUES ($1, now() + $2::interval)
		ON CONFLICT (name) DO UPDATE SET rested = greatest(p.rested, p.paused, now()) + $2::interval
		RETURNING greatest(now(), paused, rested - $3::interval) - now()`
	pausedSQL = `SELECT greatest(now(), max(paused)) - now() FROM paces WHERE name = $1`
	pauseSQL  = `INSERT INTO paces AS p (name, paused) VALUES ($1, now() + $2::interval)
		ON CONFLICT (name) DO UPDATE SET paused = greatest(p.paused, excluded.paused)
		RETURNING paused - now()`
)

// Reserve implements [backend.Peers].
func (db *DB) Reserve(_ context.Context, name string, every time.Duration, burst int) time.Duration {
	var wait time.Duration
	var err error
	if every > 0 {
		wait, err = db.askPace(reserveSQL, name, every, every*time.Duration(max(burst, 1)))
	} else {
		wait, err = db.askPace(pausedSQL, name)
	}
	if err != nil {
		return db.paces.Reserve(name, every, burst)
	}
	// The server may have missed a pause, or lost it in a crash.
	return max(wait, db.paces.Reserve(name, 0, 0))
}

// Pause implements [backend.Peers].
func (db *DB) Pause(_ context.Context, name string, d time.Duration) {
	db.paces.Pause(name, d)
	if _, err := db.askPace(pauseSQL, name, d); err != nil {
		db.options.Log.Debug("a pause holds for this process alone", "error", err)
	}
}

func (db *DB) askPace(sql, name string, args ...any) (wait time.Duration, err error) {
	err = db.inSession(db.lockID("pace", name), func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, sql, append([]any{toColumn(name)}, args...)...).Scan(&wait)
	})
	return wait, err
}

// DropIdlePaces implements [backend.Peers].
func (db *DB) DropIdlePaces(ctx context.Context) error {
	db.paces.DropIdle()
	return db.alone(ctx, statement{sql: `DELETE FROM paces WHERE name IN (
		SELECT name FROM paces WHERE greatest(rested, paused) < now() FOR UPDATE SKIP LOCKED)`})
}
