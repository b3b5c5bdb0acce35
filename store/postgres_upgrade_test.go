//go:build postgres

package store

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"chat2048/engine"
	"chat2048/internal/pgtest"
	"chat2048/store/internal/backend"
)

// olderDatabase holds the fixture of an older format, and any more games, in the tables of that format.
func olderDatabase(t *testing.T, server *pgtest.Server, format int, more ...backend.Row) Options {
	o, from := Options{URL: server.URL(t)}, fixtureFile(t, format)
	from.ReadOnly = true
	s, file := open(t, o), open(t, from)
	view(t, file, func(tx *Tx) {
		for _, table := range dataTables(format) {
			must(s.db.Load(t.Context(), table, got(tx.db.Scan(backend.Query{Table: table}))))
		}
	})
	ok(t, s.db.Load(t.Context(), games.Table, more))
	update(t, s, func(tx *Tx) { must(secrets.put(tx, secretKey(), file.secret.Load())) })
	ok(t, s.Close())
	pgtest.Exec(t, o.URL, `DROP TABLE deletions; ALTER TABLE receipts REPLICA IDENTITY DEFAULT;
		DELETE FROM chat2048_migrations WHERE version_id > 2`)
	if format == 1 {
		pgtest.Exec(t, o.URL, `DROP FUNCTION take_turns; DROP TABLE credits, votes, sharers, receipts;
			ALTER TABLE games DROP COLUMN joined; ALTER TABLE members DROP COLUMN username;
			DELETE FROM chat2048_migrations WHERE version_id > 1`)
	}
	return o
}

func TestPostgresUpgrade(t *testing.T) {
	server := pgtest.Start(t)
	for format, migrations := range map[int][]string{1: {"00003_deletions", "00002_crowds"}, 2: {"00003_deletions"}} {
		o := olderDatabase(t, server, format)
		for range 2 {
			usesReadOnly(t, o, format)
			s := open(t, o)
			if format == 1 {
				isUpgraded(t, s)
			}
			equal(t, "export", export(t, s, ""), export(t, open(t, fixtureFile(t, format)), ""))
			update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
			ok(t, s.Close())
			for _, name := range migrations {
				_, goBack, _ := strings.Cut(string(got(os.ReadFile("internal/postgres/migrations/"+name+".sql"))), "-- +goose Down")
				pgtest.Exec(t, o.URL, goBack)
			}
		}
		s := open(t, o)
		equal(t, "tables dropped early", got(s.DropOldTables(t.Context(), time.Hour)), nil)
		equal(t, "tables dropped", len(got(s.DropOldTables(t.Context(), 0))), len(allTables(format)))
		sound(t, s)
	}
}

func TestPostgresDeletesFromEveryTableOfAPublishedDatabase(t *testing.T) {
	server := pgtest.Start(t)
	for _, o := range []Options{olderDatabase(t, server, 1), olderDatabase(t, server, 2), {URL: server.URL(t)}} {
		pgtest.Exec(t, o.URL, "CREATE PUBLICATION everything FOR ALL TABLES")
		ok(t, open(t, o).Sweep(t.Context(), noon))
		pgtest.Exec(t, o.URL, `DO $$ DECLARE name text; BEGIN
			FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema() LOOP
				EXECUTE format('DELETE FROM %I', name);
			END LOOP; END $$`)
	}
}

func TestPostgresUpgradesAPopularGameFromTwoProcesses(t *testing.T) {
	g := newGame(77, ChatGame, ann, group)
	for i := range 5000 { // more players than the server has locks
		p := PlayerID(fmt.Sprint("crowd:", i))
		g.Credits = append(g.Credits, Credit{Player: p, Moves: i})
		if i%10 == 0 {
			g.Round.Votes = append(g.Round.Votes, Vote{Player: p, Direction: engine.Direction(i % 3)})
		}
	}
	o := olderDatabase(t, pgtest.Start(t), 1, backend.Row{Key: idKey(g.ID), Record: g})
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			s, err := Open(t.Context(), o)
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			view(t, s, func(tx *Tx) {
				equal(t, "credits in the record", len(got(tx.Game(77)).Credits), 1)
				equal(t, "the game", wholeGame(tx, 77), g)
			})
		})
	}
	both.Wait()
	sound(t, open(t, o))
}
