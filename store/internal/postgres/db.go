// Package postgres keeps the store's tables in a PostgreSQL database, which several processes may share.
package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"chat2048/store/internal/backend"
	"chat2048/store/internal/pace"
)

const (
	// replyTimeout is how long the server may take to answer before it counts as down.
	replyTimeout = 2 * time.Second
	// commitTimeout is the extra time for a commit, which waits for the disk.
	commitTimeout = 3 * time.Second
	loadTimeout   = time.Minute
	// poolSize is the number of pooled connections, unless the URL sets pool_max_conns.
	poolSize = 12
)

// Options say which database to open.
type Options struct {
	URL string
	// Create makes the tables if there are none.
	Create bool
	// ReadOnly leaves the schema as it is, and refuses updates.
	ReadOnly bool
	Log      *slog.Logger
	// OnCommit, if set, is told of each commit.
	OnCommit func(took time.Duration, writes int)
}

// A DB is a set of connections to one database.
type DB struct {
	options Options
	pool    *pgxpool.Pool
	// schema is hashed into every lock's id, so that two stores in one database do not share locks.
	schema string
	format int
	// maxLocks is the most locks that one update may take without filling the server's lock table. An update that
	// needs more locks the whole store.
	maxLocks int
	// sender is a random id that this process puts in its notifications, so that it can recognise and ignore them.
	sender string
	// sql caches a *tableSQL for each *backend.Table.
	sql sync.Map

	// answers counts the round trips that got a reply. If it grows during a timeout, the server is busy, not down.
	answers atomic.Int64
	outage  atomic.Pointer[outage]
	// failing says that the server refused the last commit.
	failing atomic.Bool

	local localLocks
	// written holds when each record of a MostlyRead table was last written, by the id of its lock.
	written *lru.Cache[int64, time.Time]

	convoyQueue batchQueue[*request]
	session     session
	// paces holds in-process rate limits, which replace the shared rate limits while the server is down.
	paces pace.Book
}

// Open connects, and brings the schema up to date. No error holds the URL's password.
func Open(ctx context.Context, o Options) (*DB, error) {
	config, err := parseURL(o.URL)
	if err != nil {
		return nil, err
	}
	db := &DB{options: o, sender: rand.Text()}
	db.written, err = lru.New[int64, time.Time](maxRecentWrites)
	if err != nil {
		return nil, err
	}
	db.convoyQueue = batchQueue[*request]{workers: maxConvoys, batchSize: convoySize, serve: db.runConvoy}
	db.session = session{db: db, calls: batchQueue[*call]{workers: 1, batchSize: sessionBatch, serve: db.session.serve}}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, replyTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, commonSettings)
		return err
	}
	// The pool would ping an idle connection before each use, which costs a round trip. [pipeline.flush] retries on
	// a dead connection instead.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	if err := requireSessions(ctx, config.ConnConfig); err != nil {
		return nil, fmt.Errorf("open the PostgreSQL store: %w", err)
	}
	if err := db.migrate(ctx, config.ConnConfig); err != nil {
		return nil, fmt.Errorf("open the PostgreSQL store: %w", err)
	}
	db.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	return db, nil
}

// parseURL reads the store's URL. Its errors never quote the URL, which holds a password, and so never include the
// driver's errors.
func parseURL(url string) (*pgxpool.Config, error) {
	errURL := backend.Unusable(errors.New("the store's URL cannot be used: want postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
		"with any @ / ? # % in the password percent-encoded, and with valid options and certificate files"))
	scheme, rest, _ := strings.Cut(url, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, errURL
	}
	// With an unescaped delimiter in the password, the rest of the password would be read as a host or a database
	// name, and would then appear in errors.
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, errURL
	}
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, errURL
	}
	if !strings.Contains(url, "pool_max_conns=") {
		config.MaxConns = poolSize
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = replyTimeout
	}
	if config.ConnConfig.RuntimeParams["application_name"] == "" {
		config.ConnConfig.RuntimeParams["application_name"] = "chat2048"
	}
	return config, nil
}

// Close waits for the transactions under way, and frees every lock from [DB.TryLock].
func (db *DB) Close() error {
	db.pool.Close()
	db.session.close()
	return nil
}

// Format is the number of the last migration that was applied.
func (db *DB) Format() int { return db.format }

// Shared is true: other processes may use the same database.
func (*DB) Shared() bool { return true }

// Ping fails if the server does not answer. After a refused commit, it makes a trial write, and fails until that
// works.
func (db *DB) Ping(ctx context.Context) error {
	if !db.failing.Load() {
		return db.exec(ctx, statement{sql: "SELECT 1"})
	}
	err := db.exec(ctx, statement{sql: "UPDATE secrets SET data = data"})
	db.failing.Store(err != nil)
	return err
}

// exec runs statements in one round trip, as a transaction of their own. They must be safe to run twice.
func (db *DB) exec(ctx context.Context, statements ...statement) error {
	l := &pipeline{db: db, queued: statements}
	defer l.close(ctx)
	return l.flush(ctx, replyTimeout)
}

// Load implements [backend.Database].
func (db *DB) Load(ctx context.Context, t *backend.Table, rows []backend.Row) error {
	if db.options.ReadOnly {
		return backend.ErrOpenedReadOnly
	}
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
		cbor, err := backend.Marshal(rows[i].Record)
		if err != nil {
			return nil, err
		}
		return rowValues(t, rows[i].Key, cbor)
	})
	_, err := db.pool.CopyFrom(ctx, pgx.Identifier{t.Name}, rowColumns(t), source)
	return err
}

// Expire implements [backend.Database]. It skips the rows that are being written.
func (db *DB) Expire(ctx context.Context, t *backend.Table, now time.Time, limit int) (int, error) {
	if db.options.ReadOnly {
		return 0, backend.ErrOpenedReadOnly
	}
	return db.deleteSome(ctx, t.Name, fmt.Sprintf("%[1]s <= $2 ORDER BY %[1]s", t.Expiry), limit, now)
}

// deleteSome deletes up to limit rows that meet a condition, and counts them. It skips rows that are locked.
// The condition's own parameters start at $2.
func (db *DB) deleteSome(ctx context.Context, table, condition string, limit int, args ...any) (deleted int, err error) {
	err = db.exec(ctx, statement{
		sql: fmt.Sprintf(`WITH deleted AS (DELETE FROM %[1]s WHERE ctid = ANY (ARRAY(
			SELECT ctid FROM %[1]s WHERE %[2]s LIMIT $1 FOR UPDATE SKIP LOCKED)) RETURNING 1)
			SELECT count(*) FROM deleted`, table, condition),
		args: append([]any{limit}, args...),
		row:  func(row pgx.Row) error { return row.Scan(&deleted) },
	})
	return deleted, err
}

// Audit finds nothing: the server keeps the indexes.
func (*DB) Audit(context.Context, *backend.Table) ([]string, error) { return nil, nil }

// sqlState reports whether the server refused a statement and left the connection usable, and returns the SQLSTATE
// code.
func sqlState(err error) (code string, refused bool) {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.SeverityUnlocalized == "ERROR" {
		return e.Code, true
	}
	return "", false
}
