package postgres

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"chat2048/store/internal/backend"
)

//go:embed migrations/*.sql
var migrations embed.FS

const versionTable = "chat2048_migrations"

// migrate applies the migrations that the database lacks. It refuses a database that a newer release has migrated.
func (db *DB) migrate(ctx context.Context, config *pgx.ConnConfig) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	pool := stdlib.OpenDB(*config)
	defer pool.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, pool, files,
		goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}

	// goose's own lock would not cover its version table's creation, nor the check for a newer schema.
	lockHolder, err := connect(ctx, config)
	if err != nil {
		return err
	}
	defer disconnect(lockHolder)
	if err := db.inspect(ctx, lockHolder); err != nil {
		return err
	}
	switch current, known := db.format, len(provider.ListSources()); {
	case current == 0 && !db.options.Create:
		return errors.New("the database holds no chat2048 store")
	case current > known:
		return backend.Unusable(fmt.Errorf("its schema has version %d, which is newer than this release's %d; upgrade chat2048", current, known))
	case current == known || db.options.ReadOnly:
		return nil
	default:
		if _, err := provider.Up(ctx); err != nil {
			return err
		}
		db.format = known
		if current > 0 {
			db.options.Log.Info("upgraded the database; its backup expires after some days",
				"from", current, "to", known, "backup", fmt.Sprintf("the tables format%d_*", current))
		}
		return nil
	}
}

// inspect reads the schema's name, how many locks one transaction may take, and the store's format. It also takes the migration lock,
// which the connection holds until it is closed.
func (db *DB) inspect(ctx context.Context, conn *pgx.Conn) error {
	// The server's lock table has max_locks_per_transaction slots for each connection, but one transaction may use
	// them all.
	err := conn.QueryRow(ctx, `SELECT coalesce(current_schema(), ''),
		current_setting('max_locks_per_transaction')::int * current_setting('max_connections')::int * 3 / 4`).Scan(&db.schema, &db.maxLocks)
	if err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1)", db.lockID("migrate")); err != nil {
		return err
	}
	var exists bool
	if err := conn.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL", versionTable).Scan(&exists); err != nil || !exists {
		return err
	}
	return conn.QueryRow(ctx, "SELECT coalesce(max(version_id), 0) FROM "+versionTable).Scan(&db.format)
}

// DropOldBackups drops the tables into which a migration copied the store, once that migration is maxAge old.
// Migration N+1 made the tables formatN_*. It returns the names of the tables that it dropped.
func (db *DB) DropOldBackups(ctx context.Context, maxAge time.Duration, tables []*backend.Table) (dropped []string, err error) {
	var names []string
	for _, t := range tables {
		names = append(names, t.Name)
	}
	err = db.exec(ctx, statement{
		sql: `SELECT tablename FROM ` + versionTable + `, unnest($2::text[]) AS name, pg_tables
			WHERE tstamp <= now() - $1::interval AND schemaname = current_schema()
			AND tablename = 'format' || (version_id - 1) || '_' || name`,
		args: []any{maxAge, names},
		row: func(row pgx.Row) error {
			dropped = append(dropped, "")
			return row.Scan(&dropped[len(dropped)-1])
		},
	})
	if err != nil || len(dropped) == 0 {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	if _, err := db.pool.Exec(ctx, "DROP TABLE IF EXISTS "+list(dropped)); err != nil {
		return nil, err
	}
	return dropped, nil
}
