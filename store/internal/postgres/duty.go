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
	// dutyPoll is how often a waiting process tries to take a duty's lock, and how often the holder checks its
	// connection. A blocking wait in the server would hold a snapshot open, which stops vacuuming.
	dutyPoll = 500 * time.Millisecond
	// headStart is how long a waiting process holds back after an outage, so that the process that had the duty can
	// take it again.
	headStart = 4 * dutyPoll
)

var errDutyTaken = errors.New("another process has the duty")

// A duty is this process's part in a leader election. The leader is whoever holds the duty's advisory lock. Each
// duty has a connection of its own.
type duty struct {
	db   *DB
	name string
	conn *pgx.Conn
	// token is the id of a random lock that the connection holds too. If the connection breaks, the server may keep
	// its session alive for a while, with the duty's lock. The token identifies that session as ours, so that the
	// next connection can end it.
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

// await waits until this process has the duty. It reports false if ctx ends first.
func (d *duty) await(ctx context.Context) bool {
	for outage := false; ctx.Err() == nil; sleep(ctx, dutyPoll) {
		if outage && d.connect(ctx) == nil {
			sleep(ctx, headStart)
		}
		err := d.claim(ctx)
		if err == nil {
			return true
		}
		outage = !errors.Is(err, errDutyTaken)
	}
	return false
}

// hold runs work until it returns. If another process takes the duty meanwhile, hold cancels work and returns lost as
// true.
func (d *duty) hold(ctx context.Context, work func(context.Context) error) (lost bool, err error) {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	holding, release := context.WithCancel(ctx)
	defer release()
	watcher.Go(func() {
		defer release()
		d.watch(holding)
	})
	err = work(holding)
	return holding.Err() != nil, err
}

// watch checks the connection, and takes the duty again after an outage. It returns when ctx ends, or when another
// process has the duty.
func (d *duty) watch(ctx context.Context) {
	log := d.db.options.Log.With("duty", d.name)
	for {
		for staysAlive(ctx, d.conn) {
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

// regain tries to take the duty again, and reports false if another process has it. One refusal is no proof of that:
// our old session releases its locks one by one, so it may still hold the duty's lock just after releasing the
// token. So regain gives up only at the second refusal in a row.
func (d *duty) regain(ctx context.Context) bool {
	for refusals := 0; ctx.Err() == nil; sleep(ctx, dutyPoll) {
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

// claim tries once to take the duty's lock.
func (d *duty) claim(ctx context.Context) error {
	if err := d.connect(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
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

// connect opens the duty's connection if there is none. It ends our earlier session, if the server still has it, and
// takes the token.
func (d *duty) connect(ctx context.Context) (err error) {
	if d.conn != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*replyTimeout)
	defer cancel()
	d.conn, err = connect(ctx, d.db.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	err = sendAll(ctx, d.conn, []statement{terminateHolder(d.token), {sql: "SELECT pg_advisory_lock($1)", args: []any{d.token}}})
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

// staysAlive watches a connection for dutyPoll, which shows at once if the server closes it, and then pings it.
func staysAlive(ctx context.Context, conn *pgx.Conn) bool {
	watching, cancel := context.WithTimeout(ctx, dutyPoll)
	defer cancel()
	if _, err := conn.WaitForNotification(watching); !interrupted(err) || ctx.Err() != nil {
		return false
	}
	return answersPing(ctx, conn)
}

func answersPing(ctx context.Context, conn *pgx.Conn) bool {
	// The ping ignores ctx. Cancelling it would close the connection, and so release a duty before its work has
	// stopped.
	pinging, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyTimeout)
	defer cancel()
	return conn.Ping(pinging) == nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
