//go:build unix && postgres

package main

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"chat2048/engine"
	"chat2048/internal/pgtest"
	"chat2048/internal/telegramtest"
	"chat2048/store"
)

// A balancer passes webhook deliveries to a few processes, and counts the presses that they acknowledge.
type balancer struct {
	watched
	telegram              messenger
	servers               []string
	acknowledged, refused int
}

// deliver does as Telegram does: it tries again, here at the next process, until it gets a 200.
func (b *balancer) deliver(u telegramtest.Update, server int) bool {
	return retry(b.telegram.t.Context(), func() bool {
		status := b.telegram.post(b.servers[server%len(b.servers)], u)
		server++
		if status == http.StatusServiceUnavailable {
			b.change(func() { b.refused++ })
		}
		return status == http.StatusOK
	})
}

// pressTwice sends two presses of one arrow at once, and each of them to both processes at once.
// Whichever is committed first, the game must end up the same.
func (b *balancer) pressTwice(player int64, on telegramtest.Message, d engine.Direction) error {
	var deliveries errgroup.Group
	for range 2 {
		id := fmt.Appendf(nil, `"id":%q`, b.telegram.press(player, on, arrow(d)))
		pending := b.telegram.Pending()
		press := pending[slices.IndexFunc(pending, func(u telegramtest.Update) bool { return bytes.Contains(u.JSON, id) })]
		for server := range b.servers {
			deliveries.Go(func() error {
				if !b.deliver(press, server) {
					return fmt.Errorf("a press of player %d was never acknowledged", player)
				}
				return nil
			})
		}
	}
	err := deliveries.Wait()
	b.change(func() { b.acknowledged += 2 })
	return err
}

func TestTwoProcessesKeepEveryPressThroughAKillAndADatabaseRestart(t *testing.T) {
	const players, pressesEach, playingAtOnce = 25, 40, 6
	database := pgtest.Start(t)
	url := database.URL(t)
	m := newMachine(t).withWebhook().with("CHAT2048_STORE_URL="+url, "CHAT2048_OPS_LISTEN=127.0.0.1:0")
	doomed, survivor := m.spawn("serve"), m.spawn("serve") // together, on an empty database
	b := &balancer{telegram: m.telegram, servers: []string{doomed.url("webhook.listen"), survivor.url("webhook.listen")}}

	var script []engine.Direction
	for i := range pressesEach {
		script = append(script, []engine.Direction{engine.Left, engine.Up, engine.Right, engine.Down}[i/2%4])
	}
	boards := map[int64]telegramtest.Message{}
	for player := int64(1); player <= players; player++ {
		b.deliver(m.telegram.typed(player, "/play 6"), int(player))
		boards[player] = m.telegram.awaitBoard(player, 0)
	}

	// Players take turns at the tables, so that games end all along, and not only in calm.
	var playing sync.WaitGroup
	t.Cleanup(playing.Wait)
	tables := make(chan struct{}, playingAtOnce)
	for player, on := range boards {
		playing.Go(func() {
			tables <- struct{}{}
			defer func() { <-tables }()
			for i := 0; i < len(script); i += 2 {
				if err := b.pressTwice(player, on, script[i]); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	await := func(what string, holds func() bool) {
		t.Helper()
		if !b.until(t.Context(), holds) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
	ready := survivor.url("ops.listen") + "/readyz"

	await("230 presses", func() bool { return b.acknowledged >= 230 })
	database.Stop(t)
	expectIn(t, awaitStatus(t, ready, http.StatusServiceUnavailable), "store")
	await("a press to be refused", func() bool { return b.refused > 0 })
	database.Restart(t)
	awaitStatus(t, ready, http.StatusOK)

	await("700 presses", func() bool { return b.acknowledged >= 700 })
	doomed.kill()
	playing.Wait()

	s, err := store.Open(t.Context(), store.Options{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for player := range boards {
		moves := expectReplayOf(t, s, player, script)
		m.telegram.awaitBoard(player, moves)
	}
	survivor.stop()
	if strings.Contains(doomed.output()+survivor.output(), database.Password) {
		t.Error("a log holds the database's password")
	}
}

// expectReplayOf checks that a player's game is just what the presses make of its seed, and returns its number of moves.
func expectReplayOf(t *testing.T, s *store.Store, player int64, presses []engine.Direction) int {
	t.Helper()
	var game *store.Game
	var history []store.Move
	err := s.View(t.Context(), func(tx *store.Tx) error {
		seat, err := tx.Seat(store.Place{Chat: store.ChatID(fmt.Sprint("telegram:", player))}, "")
		if err != nil || seat == nil {
			return fmt.Errorf("player %d has no game: %w", player, err)
		}
		game, err = tx.Game(seat.Game)
		if err == nil {
			history, err = tx.History(game)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	replay, err := engine.New(game.Position.Board.Size(), game.Rules, game.Seed)
	if err != nil {
		t.Fatal(err)
	}
	var want []store.Move
	for _, d := range presses {
		if next, _, moved := replay.Play(d); moved {
			replay, want = next, append(want, store.Move{Direction: d})
		}
	}
	if !slices.Equal(history, want) || game.Position != store.PositionOf(replay) {
		t.Errorf("player %d has the moves\n%v, want\n%v", player, history, want)
	}
	return len(want)
}

func TestPollingPassesToTheSecondProcess(t *testing.T) {
	m := newMachine(t).withTelegram().with("CHAT2048_STORE_URL="+pgtest.Start(t).URL(t), "CHAT2048_OPS_LISTEN=127.0.0.1:0")
	first := m.spawn("serve")
	m.telegram.open(101)
	second := m.spawn("serve")
	awaitStatus(t, second.url("ops.listen")+"/readyz", http.StatusOK)
	m.telegram.makeMove(101)
	if n := m.telegram.Conflicts(); n > 0 {
		t.Errorf("%d polls were ended by another", n)
	}

	first.kill()
	m.telegram.open(202)
	m.telegram.makeMove(101)
	second.stop()
}

func TestCommandsOnPostgreSQL(t *testing.T) {
	database := pgtest.Start(t)
	onFile, program := played(t)
	program.stop()
	want := onFile.succeed("export")

	m := onFile.with("CHAT2048_STORE_URL=" + database.URL(t))
	printed := m.succeed("copy-store", "store.path", "store.url") + m.succeed("check") + m.succeed("config")
	if strings.Contains(printed, database.Password) {
		t.Errorf("the password is in:\n%s", printed)
	}
	m.fail("not empty", "copy-store", "store.path", "store.url")
	m.succeed("copy-store", "store.url", m.path("back.db"))
	m.succeed("backup", m.path("backup.db"))
	restored := m.with("CHAT2048_STORE_URL=" + database.URL(t))
	restored.succeed("restore", m.path("backup.db"))
	for name, copied := range map[string]machine{
		"on PostgreSQL": m, "back in a file": onFile.with("CHAT2048_STORE_PATH=" + m.path("back.db")), "restored": restored,
	} {
		if got := copied.succeed("export"); got != want {
			t.Errorf("%s, the export is\n%s\nwant\n%s", name, got, want)
		}
	}

	m.start("serve")
	m.telegram.makeMove(101)
	m.succeed("forget", "telegram:202")
	m.fail("no player", "export", "telegram:202")

	wrong := strings.Replace(database.URL(t), database.Password, hush, 1)
	m.with("CHAT2048_STORE_URL="+wrong).fail("password authentication failed", "serve")
	onFile.fail("password authentication failed", "copy-store", wrong, m.path("never.db"))
}
