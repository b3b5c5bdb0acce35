package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A statement is some SQL, and what to do with each row of its result.
type statement struct {
	sql  string
	args []any
	row  func(pgx.Row) error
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
	first := l.conn == nil
	err := l.send(ctx, timeout)
	if _, refused := refusal(err); err != nil && first && l.conn != nil && !refused && !interrupted(err) {
		// The connection died while it was idle, as all do when the server restarts.
		l.close(ctx)
		l.db.pool.Reset()
		err = l.send(ctx, timeout)
	}
	if l.queued = nil; err != nil {
		l.err = fmt.Errorf("postgres: %w", err)
	} else {
		l.db.answers.Add(1)
	}
	return l.err
}

func (l *link) send(ctx context.Context, timeout time.Duration) (err error) {
	if l.conn == nil {
		if l.conn, err = l.db.acquire(ctx); err != nil {
			return err
		}
	}
	var batch pgx.Batch
	for _, s := range l.queued {
		if queued := batch.Queue(s.sql, s.args...); s.row != nil {
			queued.Query(s.read)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return l.conn.SendBatch(ctx, &batch).Close()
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
