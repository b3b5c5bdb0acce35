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
	// sessionBatch is the most calls that share a round trip.
	sessionBatch = 1024
	// unlockDelay is how long an unlock waits for another call, whose round trip it can share.
	unlockDelay = 10 * time.Millisecond
)

// A session is one connection outside the pool, which serves named locks and paces for the whole process. It holds
// any number of advisory locks, and the server releases them when it ends. Its statements never use a caller's
// context, because cancelling one would close the connection and lose every lock.
type session struct {
	db    *DB
	calls batchQueue[*call]
	// reconnecting is true while a call tries to reach a server that failed before. Other calls then fail at once.
	reconnecting atomic.Bool

	// inUse is held during a round trip. It guards conn, broken, retryAt and closed.
	inUse  sync.Mutex
	conn   *pgx.Conn
	broken bool
	// retryAt is set after a timeout. Until then calls fail at once, and do not wait for another timeout.
	retryAt time.Time
	closed  bool

	// mu guards unlocks, the locks that the next round trip is to release.
	mu      sync.Mutex
	unlocks []heldLock
}

type heldLock struct {
	id     int64
	holder *pgx.Conn
}

// A call is one caller's request to the session.
type call struct {
	// lock is a lock to try to take. The session sets lock.holder on success. read is a record to read afterwards.
	lock *heldLock
	read *entry
	// paces are the rate limits under which to reserve a request. waits receives each reservation's delay.
	paces []pace.Pace
	waits []time.Duration
	done  chan error
}

// call is await, but fails at once during a reconnect.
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

// unlockSoon releases a lock in the next round trip. If no round trip starts within unlockDelay, unlockSoon starts one.
func (s *session) unlockSoon(lock heldLock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unlocks = append(s.unlocks, lock)
	if len(s.unlocks) == 1 {
		time.AfterFunc(unlockDelay, s.unlockNow)
	}
}

// unlockNow releases the pending locks. It can ignore a failure, as that ends the session and so releases them too.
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
	if _, serverAnswered := sqlState(err); err != nil && wasOpen && !serverAnswered && !interrupted(err) {
		err = s.roundTrip(calls) // The connection had died while it was idle.
	}
	if interrupted(err) {
		s.retryAt = time.Now().Add(replyTimeout)
	}
	s.broken = err != nil
	if s.broken {
		return fmt.Errorf("postgres: %w", err)
	}
	return nil
}

// roundTrip serves the calls, and connects first if need be. After a failure it closes the connection, since it is
// then unknown which locks are held.
func (s *session) roundTrip(calls []*call) (err error) {
	statements := s.statements(calls)
	if len(statements) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), replyTimeout)
	defer cancel()
	if s.conn == nil {
		s.conn, err = connect(ctx, s.db.pool.Config().ConnConfig)
		if err != nil {
			return err
		}
	}
	err = sendAll(ctx, s.conn, statements)
	if err != nil {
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
		all = append(all, s.db.reservePaces(pacing)...)
	}
	return all
}

// takeUnlocks returns the ids of the locks to release. It skips the locks of an earlier connection, which the server has
// released already.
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

// commonSettings apply to every connection. Sequential scans are off because every statement has an index to use,
// and the planner would ignore it for a table that was empty when it was last analysed.
const commonSettings = "SET default_transaction_isolation = 'read committed'; SET enable_seqscan = off; SET jit = off"

// connect opens a connection outside the pool, for session-level locks or LISTEN. It turns on keepalives, so that if
// this machine vanishes, the server releases its locks within about 10 seconds.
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
	ctx, cancel := context.WithTimeout(context.Background(), replyTimeout)
	defer cancel()
	_ = conn.Close(ctx) // The socket is closed even if the goodbye fails.
}
