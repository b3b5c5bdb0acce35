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
	// patience is how long the server may take to answer before it counts as down.
	patience = 2 * time.Second
	// commitPatience is added for a commit, which waits for the disk.
	commitPatience = 3 * time.Second
	bulkPatience   = time.Minute
	// poolSize holds unless the URL sets pool_max_conns.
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
	// schema keeps the advisory locks of two stores in one database apart.
	schema string
	format int
	// maxLocks spares the server's lock table. An update that needs more takes the whole store instead.
	maxLocks int
	// sender tells this process's news from that of others.
	sender string
	// sql holds a *tableSQL for each *backend.Table.
	sql sync.Map

	// answers counts the round trips that were answered, which tells a busy server from a lost one.
	answers atomic.Int64
	silence atomic.Pointer[silence]
	// failing says that the server refused the last commit.
	failing atomic.Bool

	local localLocks
	// written says when a record that is mostly read was last written, by its lock.
	written *lru.Cache[int64, time.Time]

	riders  line[*request]
	tellers line[telling]
	session session
	// paces stands in for the shared ones while the server is down.
	paces pace.Book
}

// Open connects, and brings the schema up to date. No error holds the URL's password.
func Open(ctx context.Context, o Options) (*DB, error) {
	config, err := parseURL(o.URL)
	if err != nil {
		return nil, err
	}
	db := &DB{options: o, sender: rand.Text()}
	if db.written, err = lru.New[int64, time.Time](busyRecords); err != nil {
		return nil, err
	}
	db.riders = line[*request]{lanes: convoyLanes, groupSize: convoySize, serve: db.drive}
	db.tellers = line[telling]{lanes: 1, groupSize: tellGroup, serve: db.tellAll}
	db.session = session{db: db, calls: line[*call]{lanes: 1, groupSize: sessionGroup, serve: db.session.serve}}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, err := conn.Exec(ctx, commonSettings)
		return err
	}
	// A ping would be a round trip. A connection that died while idle is replaced when it is used.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	if err := db.migrate(ctx, config.ConnConfig); err != nil {
		return nil, fmt.Errorf("open the PostgreSQL store: %w", err)
	}
	if db.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	return db, nil
}

// parseURL never quotes the URL, nor passes on the driver's errors, which do.
func parseURL(url string) (*pgxpool.Config, error) {
	errURL := backend.Unusable(errors.New("the store's URL cannot be used: want postgres://USER:PASSWORD@HOST:PORT/DATABASE, " +
		"with any @ / ? # % in the password percent-encoded, and with valid options and certificate files"))
	scheme, rest, _ := strings.Cut(url, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, errURL
	}
	// A bare delimiter in the password would turn the rest of it into a host or a database, which errors name.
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
		config.ConnConfig.ConnectTimeout = patience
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

// Shared is true.
func (*DB) Shared() bool { return true }

// Ping fails if the server does not answer. After a refused commit, it fails until one succeeds, and tries one itself.
func (db *DB) Ping(ctx context.Context) error {
	if !db.failing.Load() {
		return db.alone(ctx, statement{sql: "SELECT 1"})
	}
	err := db.alone(ctx, statement{sql: "UPDATE secrets SET data = data"})
	db.failing.Store(err != nil)
	return err
}

// alone runs statements in a transaction of their own. They may be run twice.
func (db *DB) alone(ctx context.Context, statements ...statement) error {
	l := &link{db: db, queued: statements}
	defer l.close(ctx)
	return l.flush(ctx, patience)
}

// Load implements [backend.Database].
func (db *DB) Load(ctx context.Context, t *backend.Table, rows []backend.Row) error {
	if db.options.ReadOnly {
		return backend.ErrOpenedReadOnly
	}
	ctx, cancel := context.WithTimeout(ctx, bulkPatience)
	defer cancel()
	source := pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
		packed, err := backend.Marshal(rows[i].Record)
		if err != nil {
			return nil, err
		}
		return rowValues(t, rows[i].Key, packed)
	})
	_, err := db.pool.CopyFrom(ctx, pgx.Identifier{t.Name}, rowColumns(t), source)
	return err
}

// Expire implements [backend.Database]. It passes over the rows that are being written.
func (db *DB) Expire(ctx context.Context, t *backend.Table, now time.Time, limit int) (int, error) {
	if db.options.ReadOnly {
		return 0, backend.ErrOpenedReadOnly
	}
	var dropped int
	err := db.alone(ctx, statement{
		sql: fmt.Sprintf(`WITH dropped AS (DELETE FROM %[1]s WHERE ctid = ANY (ARRAY(
			SELECT ctid FROM %[1]s WHERE %[2]s <= $1 ORDER BY %[2]s LIMIT $2 FOR UPDATE SKIP LOCKED)) RETURNING 1)
			SELECT count(*) FROM dropped`, t.Name, t.Expiry),
		args: []any{now, limit},
		row:  func(row pgx.Row) error { return row.Scan(&dropped) },
	})
	return dropped, err
}

// Audit finds nothing: the server keeps the indexes.
func (*DB) Audit(context.Context, *backend.Table) ([]string, error) { return nil, nil }

// refusal returns the SQLSTATE of a statement that the server refused, leaving the connection usable.
func refusal(err error) (code string, refused bool) {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.SeverityUnlocalized == "ERROR" {
		return e.Code, true
	}
	return "", false
}
