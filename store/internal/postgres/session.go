package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

var (
	errDown   = errors.New("postgres: the server is not answering")
	errClosed = errors.New("postgres: the store is closed")
)

// A session is a connection outside the pool, for statements that never wait. It holds
// any number of advisory locks, which the server frees when it ends.
type session struct {
	mu   sync.Mutex
	conn *pgx.Conn
	// broken says that the last use failed. Callers then do not queue behind one that is trying again.
	broken atomic.Bool
	// retryAt spares callers the wait for a server that has just let a deadline pass.
	retryAt time.Time
	closed  bool
}

// inSession calls use with the connection that serves a lock or a pace. Its context is
// not the caller's, as cancelling a statement would end the session and free all its locks.
func (db *DB) inSession(id int64, use func(context.Context, *pgx.Conn) error) error {
	s := db.session(id)
	if !s.broken.Load() {
		s.mu.Lock()
	} else if !s.mu.TryLock() {
		return errDown
	}
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	if time.Now().Before(s.retryAt) {
		return errDown
	}
	wasOpen := s.conn != nil
	err := s.use(db, use)
	if wasOpen && s.conn == nil && !interrupted(err) {
		err = s.use(db, use) // The connection had died while it was idle.
	}
	s.broken.Store(s.conn == nil)
	if err != nil {
		return fmt.Errorf("postgres: %w", err)
	}
	return nil
}

func (db *DB) session(id int64) *session { return &db.sessions[uint64(id)%uint64(len(db.sessions))] }

func (s *session) use(db *DB, use func(context.Context, *pgx.Conn) error) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if s.conn == nil {
		s.conn, err = connect(ctx, db.pool.Config().ConnConfig)
	}
	if err == nil {
		err = use(ctx, s.conn)
	}
	if _, refused := refusal(err); err != nil && !refused {
		s.drop()
	}
	if interrupted(err) {
		s.retryAt = time.Now().Add(patience)
	}
	return err
}

func (s *session) drop() {
	if s.conn != nil {
		disconnect(s.conn)
		s.conn = nil
	}
}

func (s *session) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.drop()
}

// connect opens a connection that is to hold locks. If this machine vanishes, the
// server notices within about 10 seconds, and frees them.
func connect(ctx context.Context, config *pgx.ConnConfig) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	const keepAlive = `SET tcp_keepalives_idle = 4; SET tcp_keepalives_interval = 2;
		SET tcp_keepalives_count = 3; SET tcp_user_timeout = 10000`
	if _, err := conn.Exec(ctx, keepAlive); err != nil {
		disconnect(conn)
		return nil, err
	}
	return conn, nil
}

func disconnect(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = conn.Close(ctx) // The socket is closed even if the goodbye fails.
}
