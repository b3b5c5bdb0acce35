//go:build postgres

package store

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"chat2048/engine"
	"chat2048/internal/pgtest"
	"chat2048/store/internal/backend"
)

// olderDatabase holds the fixture of format 1, and any more games, in the tables of format 1.
func olderDatabase(t *testing.T, server *pgtest.Server, more ...backend.Row) Options {
	o, from := Options{URL: server.URL(t)}, fixtureFile(t, 1)
	from.ReadOnly = true
	s, file := open(t, o), open(t, from)
	view(t, file, func(tx *Tx) {
		for _, table := range dataTables(1) {
			must(s.db.Load(t.Context(), table, got(tx.db.Scan(backend.Query{Table: table}))))
		}
	})
	ok(t, s.db.Load(t.Context(), games.Table, more))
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

func TestPostgresUpgradesAPopularGameFromTwoProcesses(t *testing.T) {
	g := newGame(77, ChatGame, ann, group)
	for i := range 5000 { // more players than the server has locks
		p := PlayerID(fmt.Sprint("crowd:", i))
		g.Credits = append(g.Credits, Credit{Player: p, Moves: i})
		if i%10 == 0 {
			g.Round.Votes = append(g.Round.Votes, Vote{Player: p, Direction: engine.Direction(i % 3)})
		}
	}
	o := olderDatabase(t, pgtest.Start(t), backend.Row{Key: idKey(g.ID), Record: g})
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
