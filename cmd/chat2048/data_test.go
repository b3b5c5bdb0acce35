package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"chat2048/internal/telegramtest"
	"chat2048/store"
)

// played returns a machine whose bot is still serving the games of players 101 and 202.
func played(t *testing.T) (machine, *running) {
	m := newMachine(t).withTelegram()
	program := m.start("serve")
	for _, player := range []int64{101, 202} {
		m.telegram.open(player)
		m.telegram.makeMove(player)
	}
	return m, program
}

func TestCommandsWorkServingOrStopped(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"serving", "stopped"} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			m, program := played(t)
			if state == "stopped" {
				program.stop()
			}
			expectIn(t, m.succeed("check"), "games 2, players 2", "damaged 0", "@"+telegramtest.Username, "https://t.me/"+telegramtest.Username, "discord: no token")

			one := m.succeed("export", "Telegram:101")
			if !json.Valid([]byte(one)) || !strings.Contains(one, "Player 101") || strings.Contains(one, "Player 202") {
				t.Errorf("the export of one player:\n%s", one)
			}
			m.fail("no player telegram:303", "export", "telegram:303")
			m.fail("no player telegram:303", "forget", "telegram:303")

			m.fail("the store itself", "backup", m.storeFile)
			m.fail("is a directory", "backup", m.dir)
			m.fail("no directory", "backup", m.path("nowhere/copy.db"))
			m.succeed("backup", m.path("copy.db"))
			expectIn(t, m.with("CHAT2048_STORE_PATH="+m.path("copy.db")).succeed("export"), "Player 101", "Player 202")

			expectIn(t, m.succeed("unrank", "telegram:101"), "Took telegram:101 off")
			expectIn(t, m.succeed("unrank", "--undo", "telegram:101"), "Put telegram:101 back")
			m.succeed("forget", "telegram:101")
			if all := m.succeed("export"); strings.Contains(all, "telegram:101") || !strings.Contains(all, "telegram:202") {
				t.Errorf("after forgetting telegram:101:\n%s", all)
			}
		})
	}
}

func TestRestoreReplacesADamagedStore(t *testing.T) {
	t.Parallel()
	m, program := played(t)
	backup := m.path("backup.db")
	m.succeed("backup", backup)
	m.fail("stop the bot", "restore", backup)
	program.stop()
	want := m.with("CHAT2048_STORE_PATH=" + backup).succeed("export")

	m.fail("junk", "restore", m.write("junk", "not a backup"))
	m.fail("the store itself", "restore", m.storeFile)
	m.succeed("check")

	if err := os.Truncate(m.storeFile, 9000); err != nil {
		t.Fatal(err)
	}
	m.fail(m.storeFile, "check")
	m.fail(m.storeFile, "serve")
	m.succeed("restore", backup)
	if got := m.succeed("export"); got != want {
		t.Errorf("the restored store holds\n%s\nwant\n%s", got, want)
	}
	m.start("serve")
	m.telegram.makeMove(101)
}

func TestTheDailyBackupCanBeRestored(t *testing.T) {
	t.Parallel()
	m, program := played(t)
	program.stop()
	dir := m.path("elsewhere")
	m.with("CHAT2048_BACKUP_DIR=" + dir).start("serve").await("made the daily backup")
	files, err := filepath.Glob(filepath.Join(dir, "daily-*.db"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the backups are %v (%v)", files, err)
	}
	fresh := newMachine(t)
	fresh.succeed("restore", files[0])
	expectIn(t, fresh.succeed("check"), "games 2")
}

func TestCommandsCreateNoStore(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	expectIn(t, m.succeed("check"), "does not exist yet", "telegram: no token")
	m.with("CHAT2048_TELEGRAM_TOKEN=1:"+hush).fail("telegram.token", "check")
	m.fail(m.storeFile, "export")
	m.fail(m.storeFile, "backup", m.path("copy.db"))
	m.fail(m.storeFile, "copy-store", "store.path", m.path("copy.db"))
	for _, file := range []string{m.storeFile, m.path("copy.db")} {
		if _, err := os.Stat(file); err == nil {
			t.Errorf("%s was created", file)
		}
	}
}

// A reader's lock refuses every writer, as a read-only disk would. File modes would not stop root.
func TestReadingCommandsWriteNothingBesideTheStore(t *testing.T) {
	t.Parallel()
	m, program := played(t)
	program.stop()
	reader, err := store.Open(t.Context(), store.Options{Path: m.storeFile, ReadOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	dir, longAgo := filepath.Dir(m.storeFile), time.Unix(1e9, 0)
	if err := os.Chtimes(dir, longAgo, longAgo); err != nil {
		t.Fatal(err)
	}

	expectIn(t, m.succeed("check"), "games 2")
	expectIn(t, m.succeed("export"), "Player 101")
	m.succeed("backup", m.path("backup.db"))
	m.succeed("copy-store", "store.path", m.path("copy.db"))
	m.fail("locked", "forget", "telegram:101")
	if info, err := os.Stat(dir); err != nil || !info.ModTime().Equal(longAgo) {
		t.Errorf("a file was made beside the store (%v)", err)
	}
}

func TestTheBotPlaysWithoutItsSocket(t *testing.T) {
	t.Parallel()
	m := newMachine(t).withTelegram()
	m.write("state/games.db.sock", "someone's file")
	m.start("serve").await("level=WARN.*no admin socket")
	m.telegram.open(101)
	m.fail("its socket does not answer", "export")
}

func TestCopyStore(t *testing.T) {
	t.Parallel()
	m, program := played(t)
	target := m.path("copy.db")
	m.fail("stop the bot", "copy-store", "store.path", target)
	program.stop()

	m.fail("store.url is not set", "copy-store", "store.path", "store.url")
	m.fail("same store", "copy-store", "store.path", m.storeFile)
	m.fail("postgres://", "copy-store", "store.path", "mysql://me:"+hush+"@127.0.0.1/games")
	status, _, progress := m.finish("copy-store", "store.path", target)
	if status != exitOK {
		t.Fatal(progress)
	}
	expectIn(t, progress, "games: 2\n", "players: 2\n")
	if got, want := m.with("CHAT2048_STORE_PATH="+target).succeed("export"), m.succeed("export"); got != want {
		t.Errorf("the copy holds\n%s\nwant\n%s", got, want)
	}
	m.fail("not empty", "copy-store", "store.path", target)
}
