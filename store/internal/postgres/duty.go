package postgres

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// dutyPoll is how often a duty is asked for, and how often its holder makes sure of it.
	// Waiting within the server instead would hold a snapshot open, and stop vacuuming.
	dutyPoll = 500 * time.Millisecond
	// headStart is how long, after an outage, a process that waits for a duty leaves it to the one that was doing it.
	headStart = 4 * dutyPoll
)

var errDutyTaken = errors.New("another process has the duty")

// A duty is one process's claim to a named duty. It has a connection of its own.
type duty struct {
	db   *DB
	name string
	conn *pgx.Conn
	// token is a lock that is held along with the duty's. It tells a connection that this
	// process has lost, which the server may not have noticed yet, from a rival's.
	token int64
}

// Lead implements [backend.Peers].
func (db *DB) Lead(ctx context.Context, name string, work func(context.Context) error) error {
	d := &duty{db: db, name: name, token: rand.Int64()}
	defer d.disconnect()
	for d.await(ctx) {
		lost, err := d.hold(ctx, work)
		if !lost && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

// await reports false if ctx ends before the duty is ours.
func (d *duty) await(ctx context.Context) bool {
	for outage := false; ctx.Err() == nil; rest(ctx, dutyPoll) {
		if outage && d.connect(ctx) == nil {
			rest(ctx, headStart)
		}
		err := d.claim(ctx)
		if err == nil {
			return true
		}
		outage = !errors.Is(err, errDutyTaken)
	}
	return false
}

// hold runs work until it returns, and ends its context if another process has the duty.
func (d *duty) hold(ctx context.Context, work func(context.Context) error) (lost bool, err error) {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	holding, release := context.WithCancel(ctx)
	defer release()
	watcher.Go(func() {
		defer release()
		d.keep(holding)
	})
	err = work(holding)
	return holding.Err() != nil, err
}

// keep returns when ctx ends, or when another process has the duty.
func (d *duty) keep(ctx context.Context) {
	log := d.db.options.Log.With("duty", d.name)
	for {
		for alive(ctx, d.conn) {
		}
		if ctx.Err() != nil {
			return
		}
		d.disconnect()
		log.Warn("lost the database; going on with a duty until it is back")
		if !d.regain(ctx) {
			if ctx.Err() == nil {
				log.Warn("another process has taken over a duty")
			}
			return
		}
		log.Info("the database is back, and a duty is still this process's")
	}
}

// regain believes only the second refusal. A session that ends frees its locks one by one,
// so the token may be free a moment before the duty.
func (d *duty) regain(ctx context.Context) bool {
	for refusals := 0; ctx.Err() == nil; rest(ctx, dutyPoll) {
		switch err := d.claim(ctx); {
		case err == nil:
			return true
		case !errors.Is(err, errDutyTaken):
			refusals = 0
		case refusals > 0:
			return false
		default:
			refusals++
		}
	}
	return false
}

func (d *duty) claim(ctx context.Context) error {
	if err := d.connect(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var held bool
	err := d.conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1)", d.db.lockID("duty", d.name)).Scan(&held)
	if err != nil {
		d.disconnect()
		return err
	}
	if !held {
		return errDutyTaken
	}
	return nil
}

// connect returns with a connection that holds the token, and so with none of the earlier ones left.
func (d *duty) connect(ctx context.Context) (err error) {
	if d.conn != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	if d.conn, err = connect(ctx, d.db.pool.Config().ConnConfig); err != nil {
		return err
	}
	err = sendAll(ctx, d.conn, []statement{evict(d.token), {sql: "SELECT pg_advisory_lock($1)", args: []any{d.token}}})
	if err != nil {
		d.disconnect()
	}
	return err
}

func (d *duty) disconnect() {
	if d.conn != nil {
		disconnect(d.conn)
		d.conn = nil
	}
}

// alive watches a connection for a while. It sees at once if the server closes it, and then checks that it answers.
func alive(ctx context.Context, conn *pgx.Conn) bool {
	watching, cancel := context.WithTimeout(ctx, dutyPoll)
	defer cancel()
	if _, err := conn.WaitForNotification(watching); !interrupted(err) || ctx.Err() != nil {
		return false
	}
	return answers(ctx, conn)
}

func answers(ctx context.Context, conn *pgx.Conn) bool {
	// Cancelling a ping would close the connection, and give a duty away before its work has stopped.
	pinging, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return conn.Ping(pinging) == nil
}

func rest(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
