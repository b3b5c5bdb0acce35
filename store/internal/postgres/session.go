package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"chat2048/store/internal/pace"
)

var (
	errDown   = errors.New("postgres: the server is not answering")
	errClosed = errors.New("postgres: the store is closed")
)

const (
	// sessionGroup bounds the calls that share a round trip.
	sessionGroup = 1024
	// unlockDelay is how long an unlock waits for a call to travel with.
	unlockDelay = 10 * time.Millisecond
)

// A session is a connection outside the pool, for locks and paces. It holds any number of advisory
// locks, which the server frees when it ends. No caller's context reaches it, as cancelling a
// statement would end the session.
type session struct {
	db    *DB
	calls line[*call]
	// reconnecting says that a call is trying a server that failed before. Others then do not queue behind it.
	reconnecting atomic.Bool

	// inUse is held through a round trip, and guards the fields below it.
	inUse  sync.Mutex
	conn   *pgx.Conn
	broken bool
	// retryAt spares callers the wait for a server that has just let a deadline pass.
	retryAt time.Time
	closed  bool

	mu      sync.Mutex
	unlocks []heldLock
}

type heldLock struct {
	id     int64
	holder *pgx.Conn
}

// A call is what one caller wants of a session.
type call struct {
	// lock is given its holder if it is taken. After that, read is read.
	lock *heldLock
	read *entry
	// waits is given a value for each of paces at which a turn was taken.
	paces []pace.Pace
	waits []time.Duration
	done  chan error
}

func (s *session) call(c *call) error {
	if s.reconnecting.Load() {
		return errDown
	}
	return s.await(c)
}

func (s *session) await(c *call) error {
	c.done = make(chan error, 1)
	s.calls.join(c)
	return <-c.done
}

// unlockSoon frees a lock with the next call, and makes one if none comes.
func (s *session) unlockSoon(lock heldLock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unlocks = append(s.unlocks, lock); len(s.unlocks) == 1 {
		time.AfterFunc(unlockDelay, s.unlockNow)
	}
}

// unlockNow cannot fail: a failure ends the session, which frees the locks as well.
func (s *session) unlockNow() { _ = s.await(&call{}) }

func (s *session) serve(calls []*call) {
	err := s.serveAll(calls)
	for _, c := range calls {
		c.done <- err
	}
}

func (s *session) serveAll(calls []*call) error {
	s.inUse.Lock()
	defer s.inUse.Unlock()
	if s.closed {
		return errClosed
	}
	if time.Now().Before(s.retryAt) {
		return errDown
	}
	s.reconnecting.Store(s.broken)
	defer s.reconnecting.Store(false)
	wasOpen := s.conn != nil
	err := s.roundTrip(calls)
	if _, refused := refusal(err); err != nil && wasOpen && !refused && !interrupted(err) {
		err = s.roundTrip(calls) // The connection had died while it was idle.
	}
	if interrupted(err) {
		s.retryAt = time.Now().Add(patience)
	}
	if s.broken = err != nil; s.broken {
		return fmt.Errorf("postgres: %w", err)
	}
	return nil
}

// roundTrip ends the session if it fails, since it is then unknown which locks are held.
func (s *session) roundTrip(calls []*call) (err error) {
	statements := s.statements(calls)
	if len(statements) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if s.conn == nil {
		if s.conn, err = connect(ctx, s.db.pool.Config().ConnConfig); err != nil {
			return err
		}
	}
	if err = sendAll(ctx, s.conn, statements); err != nil {
		s.drop()
	}
	return err
}

func (s *session) statements(calls []*call) (all []statement) {
	if ids := s.takeUnlocks(); len(ids) > 0 {
		all = append(all, statement{sql: "SELECT count(pg_advisory_unlock(id)) FROM unnest($1::bigint[]) AS id", args: []any{ids}})
	}
	var locking, pacing []*call
	var reading []*entry
	for _, c := range calls {
		if c.lock != nil {
			locking = append(locking, c)
		}
		if c.read != nil {
			reading = append(reading, c.read)
		}
		if len(c.paces) > 0 {
			pacing = append(pacing, c)
		}
	}
	if len(locking) > 0 {
		all = append(all, s.tryLocks(locking))
	}
	all = append(all, s.db.readAll(reading)...)
	if len(pacing) > 0 {
		all = append(all, s.db.takeTurns(pacing)...)
	}
	return all
}

// takeUnlocks leaves out the locks of an earlier connection, which went with it.
func (s *session) takeUnlocks() (ids []int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, lock := range s.unlocks {
		if lock.holder == s.conn {
			ids = append(ids, lock.id)
		}
	}
	s.unlocks = nil
	return ids
}

func (s *session) tryLocks(calls []*call) statement {
	ids := make([]int64, len(calls))
	for i, c := range calls {
		ids[i], c.lock.holder = c.lock.id, nil
	}
	return statement{
		sql:  "SELECT nth FROM unnest($1::bigint[]) WITH ORDINALITY AS l(id, nth) WHERE pg_try_advisory_lock(id)",
		args: []any{ids},
		row: func(row pgx.Row) error {
			var nth int64
			if err := row.Scan(&nth); err != nil {
				return err
			}
			calls[nth-1].lock.holder = s.conn
			return nil
		},
	}
}

func (s *session) drop() {
	if s.conn != nil {
		disconnect(s.conn)
		s.conn = nil
	}
}

func (s *session) close() {
	s.inUse.Lock()
	defer s.inUse.Unlock()
	s.closed = true
	s.drop()
}

// commonSettings are those of every connection. Each statement has an index to use, though the
// planner may not think so of a table that was empty when it last looked.
const commonSettings = "SET default_transaction_isolation = 'read committed'; SET enable_seqscan = off; SET jit = off"

// connect opens a connection that is to hold locks. If this machine vanishes, the
// server notices within about 10 seconds, and frees them.
func connect(ctx context.Context, config *pgx.ConnConfig) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	const settings = commonSettings + `; SET plan_cache_mode = force_generic_plan;
		SET tcp_keepalives_idle = 4; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3; SET tcp_user_timeout = 10000`
	if _, err := conn.Exec(ctx, settings); err != nil {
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
