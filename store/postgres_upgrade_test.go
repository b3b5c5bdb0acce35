//go:build postgres

package store

import (
	"os"
	"strings"
	"testing"

	"chat2048/internal/pgtest"
	"chat2048/store/internal/backend"
)

// olderDatabase holds the fixture of format 1 in the tables of format 1.
func olderDatabase(t *testing.T, server *pgtest.Server) Options {
	o, from := Options{URL: server.URL(t)}, fixtureFile(t, 1)
	from.ReadOnly = true
	s, file := open(t, o), open(t, from)
	view(t, file, func(tx *Tx) {
		for _, table := range dataTables(1) {
			must(s.db.Load(t.Context(), table, got(tx.db.Scan(backend.Query{Table: table}))))
		}
	})
	update(t, s, func(tx *Tx) { must(secrets.put(tx, secretKey(), file.secret.Load())) })
	ok(t, s.Close())
	pgtest.Exec(t, o.URL, `DROP FUNCTION take_turns; DROP TABLE credits, votes, sharers, receipts;
		ALTER TABLE games DROP COLUMN joined; ALTER TABLE members DROP COLUMN username;
		DELETE FROM chat2048_migrations WHERE version_id > 1`)
	return o
}

func TestPostgresUpgrade(t *testing.T) {
	o := olderDatabase(t, pgtest.Start(t))
	usesReadOnly(t, o, 1)
	s := open(t, o)
	isUpgraded(t, s)
	update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
	ok(t, s.Close())

	_, goBack, _ := strings.Cut(string(got(os.ReadFile("internal/postgres/migrations/00002_crowds.sql"))), "-- +goose Down")
	pgtest.Exec(t, o.URL, goBack)
	usesReadOnly(t, o, 1)
	isUpgraded(t, open(t, o))
}
