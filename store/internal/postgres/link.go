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
	// done, in place of row, is called if the statement succeeds.
	done func()
}

// A link is a borrowed connection. It holds statements back until an answer is needed,
// and then sends them in one round trip.
type link struct {
	db     *DB
	conn   *pgxpool.Conn
	queued []statement
	// err is the first failure. It ends the transaction, even if the caller ignores it.
	err error
}

func (l *link) queue(s statement) { l.queued = append(l.queued, s) }

func (l *link) flush(ctx context.Context, timeout time.Duration) error {
	if l.err != nil {
		return l.err
	}
	first, answers := l.conn == nil, l.db.answers.Load()
	heard, err := l.send(ctx, timeout)
	if _, refused := refusal(err); err != nil && first && l.conn != nil && !heard && !refused && !interrupted(err) {
		// The connection died while it was idle, as all do when the server restarts.
		l.close(ctx)
		l.db.pool.Reset()
		_, err = l.send(ctx, timeout)
	}
	if l.queued = nil; err != nil {
		l.err = fmt.Errorf("postgres: %w", err)
	}
	if _, refused := refusal(err); err == nil || refused {
		l.db.answers.Add(1)
		l.db.silence.Store(nil)
	} else if interrupted(err) && ctx.Err() == nil && l.db.answers.Load() == answers {
		l.db.silence.Store(&silence{time.Now(), l.err})
		l.db.pool.Reset() // Each idle connection would cost another such wait.
	}
	return l.err
}

// A silence is a deadline that the server let pass, with no answer to anyone since.
type silence struct {
	at  time.Time
	err error
}

// silentSince spares those who were waiting in line through a silence a wait of their own.
func (db *DB) silentSince(began time.Time) error {
	if s := db.silence.Load(); s != nil && s.at.After(began) {
		return s.err
	}
	return nil
}

// send also reports whether any row came back.
func (l *link) send(ctx context.Context, timeout time.Duration) (heard bool, err error) {
	if l.conn == nil {
		if l.conn, err = l.db.acquire(ctx); err != nil {
			return false, err
		}
	}
	statements := slices.Clone(l.queued)
	for i, s := range statements {
		if s.row != nil {
			statements[i].row = func(row pgx.Row) error {
				heard = true
				return s.row(row)
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = sendAll(ctx, l.conn.Conn(), statements)
	return heard, err
}

// sendAll makes one round trip, and one before it if the connection has yet to prepare a statement.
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
func (l *link) close(ctx context.Context) {
	if l.conn == nil {
		return
	}
	if pg := l.conn.Conn().PgConn(); !pg.IsClosed() && pg.TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		_, _ = l.conn.Exec(ctx, "ROLLBACK") // If this fails, Release closes the connection.
	}
	l.conn.Release()
	l.conn = nil
}

// acquire waits for a connection for as long as the server is answering others.
func (db *DB) acquire(ctx context.Context) (*pgxpool.Conn, error) {
	for deadline := time.Now().Add(maxWait); ; {
		answers := db.answers.Load()
		waiting, cancel := context.WithTimeout(ctx, patience)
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
