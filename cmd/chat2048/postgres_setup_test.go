//go:build unix && postgres

package main

import (
	"strings"
	"testing"

	"chat2048/internal/pgtest"
)

func TestCopiesOfAFormerFileExpireOnPostgreSQL(t *testing.T) {
	testCopiesExpire(newMachine(t).with("CHAT2048_STORE_URL="+pgtest.Start(t).URL(t)), 7)
}

func TestAnUpgradesTablesExpire(t *testing.T) {
	database := pgtest.Start(t).URL(t)
	m := newMachine(t).with("CHAT2048_STORE_URL=" + database)
	first := m.start()
	first.await("msg=started")
	first.stop()
	pgtest.Exec(t, database, `CREATE TABLE format1_players AS TABLE players; CREATE TABLE format1_mine AS TABLE players;
		CREATE TABLE format2_players AS TABLE players;
		UPDATE chat2048_migrations SET tstamp = now() - interval '7 days' WHERE version_id = 2;
		UPDATE chat2048_migrations SET tstamp = now() - interval '6 days' WHERE version_id = 3`)
	m.start().await(`removed old copies of the store" copies=\[format1_players\]`)
	pgtest.Exec(t, database, "CREATE TABLE format1_players (); TABLE format1_mine; TABLE format2_players")
}

func TestRestoreKeepsDeletionsOnPostgreSQL(t *testing.T) {
	server := pgtest.Start(t)
	database := server.URL(t)
	testRestoreKeepsDeletions(newMachine(t).withTelegram().with("CHAT2048_STORE_URL="+database), func(m machine, backup string) machine {
		m.fail("--replaces", "restore", backup)
		replaced := database
		database = server.URL(t)
		m = m.with("CHAT2048_STORE_URL=" + database)
		m.succeed("restore", backup, "--replaces", replaced)
		return m
	})
}

func TestPgBouncerWorksInSessionModeAndIsRefusedInTheOthers(t *testing.T) {
	server := pgtest.Start(t)
	database := server.URL(t)
	behind := func(settings ...string) machine {
		return newMachine(t).withTelegram().with("CHAT2048_STORE_URL=" + server.Bouncer(t, database, settings...))
	}
	for _, settings := range [][]string{
		{"pool_mode = transaction"},
		{"pool_mode = transaction", "default_pool_size = 1"},
		{"pool_mode = transaction", "server_round_robin = 1", "min_pool_size = 2"},
		{"pool_mode = statement"},
	} {
		m := behind(settings...)
		if status, _, complaint := m.finish("serve"); status != exitNeedsOperator || !strings.Contains(complaint, "pool_mode = session") {
			t.Errorf("%v: status %d: %s", settings, status, complaint)
		}
		m.fail("transaction mode", "check")
	}

	// These are the settings of docs/scaling.md.
	m := behind("pool_mode = session", "server_reset_query = DISCARD ALL", "tcp_keepalive = 1", "tcp_keepidle = 4",
		"tcp_keepintvl = 2", "tcp_keepcnt = 3", "tcp_user_timeout = 10000")
	program := m.start("serve")
	m.telegram.open(101)
	m.telegram.makeMove(101)
	program.stop()
}
