package postgres

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

const versionTable = "chat2048_migrations"

// migrate applies the migrations that the database lacks, and refuses one that has more than this release.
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
	guard, err := connect(ctx, config)
	if err != nil {
		return err
	}
	defer disconnect(guard)
	if err := guard.QueryRow(ctx, "SELECT coalesce(current_schema(), '')").Scan(&db.schema); err != nil {
		return err
	}
	if _, err := guard.Exec(ctx, "SELECT pg_advisory_lock($1)", db.lockID("migrate")); err != nil {
		return err
	}
	var exists bool
	if err := guard.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL", versionTable).Scan(&exists); err != nil {
		return err
	}
	if !exists && !db.options.Create {
		return errors.New("the database holds no chat2048 store")
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > known {
		return fmt.Errorf("its schema has version %d, which is newer than this release's %d; upgrade chat2048", current, known)
	}
	applied, err := provider.Up(ctx)
	if len(applied) > 0 {
		db.options.Log.Info("migrated the database", "from", current, "to", known)
	}
	return err
}
