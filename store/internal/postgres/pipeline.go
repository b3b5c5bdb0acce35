package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A statement is some SQL, and what to do with each row of its result.
type statement struct {
	sql  string
	args []any
	row  func(pgx.Row) error
	// done is called if the statement succeeds. It is ignored if row is set.
	done func()
}

// A pipeline queues statements, and sends them in one round trip when it is flushed. It borrows a connection from
// the pool at the first flush, and keeps it until it is closed.
type pipeline struct {
	db     *DB
	conn   *pgxpool.Conn
	queued []statement
	// err is the first failure. Every later flush returns it, so a caller cannot carry on after ignoring it.
	err error
}

func (p *pipeline) queue(s statement) { p.queued = append(p.queued, s) }

// flush sends the queued statements, and reads their results.
func (p *pipeline) flush(ctx context.Context, timeout time.Duration) error {
	if p.err != nil {
		return p.err
	}
	first, answers := p.conn == nil, p.db.answers.Load()
	gotRows, err := p.send(ctx, timeout)
	if _, refused := sqlState(err); err != nil && first && p.conn != nil && !gotRows && !refused && !interrupted(err) {
		// The pooled connection was dead, as they all are after the server restarts. Try once more on a new one.
		p.close(ctx)
		p.db.pool.Reset()
		_, err = p.send(ctx, timeout)
	}
	p.queued = nil
	if err != nil {
		p.err = fmt.Errorf("postgres: %w", err)
	}
	if _, refused := sqlState(err); err == nil || refused {
		p.db.answers.Add(1)
		p.db.outage.Store(nil)
	} else if interrupted(err) && ctx.Err() == nil && p.db.answers.Load() == answers {
		p.db.outage.Store(&outage{time.Now(), p.err})
		p.db.pool.Reset() // The idle connections are probably dead too, and each would cost a timeout.
	}
	return p.err
}

// An outage records that a round trip timed out, and that the server has answered nobody since.
type outage struct {
	at  time.Time
	err error
}

// outageSince returns the error of an outage that was noticed after began. Updates that were queued during the
// outage then fail at once, and do not each wait for a timeout of their own.
func (db *DB) outageSince(began time.Time) error {
	if s := db.outage.Load(); s != nil && s.at.After(began) {
		return s.err
	}
	return nil
}

// send makes the round trip. It also reports whether any row came back, after which a retry is not safe.
func (p *pipeline) send(ctx context.Context, timeout time.Duration) (gotRows bool, err error) {
	if p.conn == nil {
		p.conn, err = p.db.acquire(ctx)
		if err != nil {
			return false, err
		}
	}
	statements := slices.Clone(p.queued)
	for i, s := range statements {
		if s.row != nil {
			statements[i].row = func(row pgx.Row) error {
				gotRows = true
				return s.row(row)
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = sendAll(ctx, p.conn.Conn(), statements)
	return gotRows, err
}

// sendAll sends statements in one round trip. It needs a second round trip if the connection has not prepared them yet.
func sendAll(ctx context.Context, conn *pgx.Conn, statements []statement) error {
	var batch pgx.Batch
	for _, s := range statements {
		switch queued := batch.Queue(s.sql, s.args...); {
		case s.row != nil:
			queued.Query(s.read)
		case s.done != nil:
			queued.Exec(func(pgconn.CommandTag) error {
				s.done()
				return nil
			})
		}
	}
	return conn.SendBatch(ctx, &batch).Close()
}

func (s statement) read(rows pgx.Rows) error {
	for rows.Next() {
		if err := s.row(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// close rolls back what was not committed, and returns the connection.
func (p *pipeline) close(ctx context.Context) {
	if p.conn == nil {
		return
	}
	if pg := p.conn.Conn().PgConn(); !pg.IsClosed() && pg.TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyTimeout)
		defer cancel()
		_, _ = p.conn.Exec(ctx, "ROLLBACK") // If this fails, Release closes the connection.
	}
	p.conn.Release()
	p.conn = nil
}

// acquire takes a connection from the pool. It keeps waiting, up to maxWait, as long as the server is answering
// other callers.
func (db *DB) acquire(ctx context.Context) (*pgxpool.Conn, error) {
	for deadline := time.Now().Add(maxWait); ; {
		answers := db.answers.Load()
		waiting, cancel := context.WithTimeout(ctx, replyTimeout)
		conn, err := db.pool.Acquire(waiting)
		cancel()
		if !interrupted(err) || ctx.Err() != nil || db.answers.Load() == answers || time.Now().After(deadline) {
			return conn, err
		}
	}
}

func interrupted(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}
