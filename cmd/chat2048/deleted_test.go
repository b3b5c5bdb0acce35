package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"chat2048/internal/telegramtest"
)

// A longGone player has an id that no other bytes in a store resemble.
const (
	longGone   int64 = 8_675_309_111
	longGoneID       = "telegram:8675309111"
)

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// plantCopies leaves each kind of copy beside the store, made some days ago, and returns their paths.
func plantCopies(m machine, days, format int) (files []string) {
	made := time.Now().UTC().AddDate(0, 0, -days)
	for _, name := range []string{
		fmt.Sprint("state/games.db.format-", format),
		"state/games.db.replaced-" + made.Format("20060102-150405"),
		"state/games.db.replaced-" + made.Format("20060102-150405") + "-2",
		"state/games.db.backups/daily-" + made.Format(time.DateOnly) + ".db",
	} {
		files = append(files, m.write(name, "players"))
	}
	if err := os.Chtimes(files[0], made, made); err != nil {
		m.t.Fatal(err)
	}
	// A replaced store may have been written long before it was replaced.
	if err := os.Chtimes(files[1], made, made.AddDate(-1, 0, 0)); err != nil {
		m.t.Fatal(err)
	}
	return files
}

func testCopiesExpire(m machine, days int) {
	old, kept := plantCopies(m, days, 1), plantCopies(m, days-2, 2)
	for _, name := range []string{"state/mine.db", "state/games.db.format-1.mine", "state/other.db.format-1", "state/games.db.backups/mine.db"} {
		file, longAgo := m.write(name, "the operator's own"), time.Now().AddDate(-1, 0, 0)
		if err := os.Chtimes(file, longAgo, longAgo); err != nil {
			m.t.Fatal(err)
		}
		kept = append(kept, file)
	}
	program := m.start()
	for _, file := range old {
		if !retry(m.t.Context(), func() bool { return !exists(file) }) {
			m.t.Fatalf("%s is kept", file)
		}
	}
	program.stop()
	for _, file := range kept {
		if !exists(file) {
			m.t.Errorf("%s was removed", file)
		}
	}
}

func TestEveryCopyExpires(t *testing.T) {
	t.Parallel()
	for keep, days := range map[string]int{"": 7, "3": 3, "30": 30, "0": 7} {
		t.Run("backup.keep="+keep, func(t *testing.T) {
			t.Parallel()
			testCopiesExpire(newMachine(t).with("CHAT2048_BACKUP_KEEP="+keep), days)
		})
	}
}

// testRestoreKeepsDeletions takes a function that restores a backup in place of a store, and returns the machine that has it.
func testRestoreKeepsDeletions(m machine, restore func(replaced machine, backup string) machine) {
	const stays, returns int64 = 101, 202
	program := m.start("serve")
	for _, player := range []int64{stays, returns, longGone} {
		m.telegram.open(player)
		m.telegram.makeMove(player)
	}
	m.succeed("backup", m.path("before.db"))
	m.succeed("forget", "telegram:202")
	tg := m.telegram
	question := tg.ask(longGone, longGone, "/privacy", "keeps")
	tg.press(longGone, question, "Delete")
	tg.press(longGone, tg.awaitMessage(longGone, "the question", func(m telegramtest.Message) bool {
		return strings.Contains(m.Text, "cannot be undone")
	}), "Yes")
	if !retry(m.t.Context(), func() bool {
		status, _, _ := m.finish("export", longGoneID)
		return status != exitOK
	}) {
		m.t.Fatal("the player was not deleted")
	}
	tg.open(returns)
	m.succeed("backup", m.path("after.db"))
	program.stop()

	// Twice, since the first restored store has to know of the deletions too.
	for range 2 {
		m = restore(m, m.path("before.db"))
		if all := m.succeed("export"); strings.Contains(all, "8675309111") || strings.Contains(all, "telegram:202") || !strings.Contains(all, "Player 101") {
			m.t.Errorf("the restored store has:\n%s", all)
		}
		expectIn(m.t, m.succeed("check"), "games 1, players 1", "damaged 0")
	}
	m = restore(m, m.path("after.db"))
	expectIn(m.t, m.succeed("export", "telegram:202"), "Player 202")
	m.succeed("forget", "telegram:202")
	restore(m, m.path("after.db")).fail("no player", "export", "telegram:202")
}

func TestRestoreKeepsDeletions(t *testing.T) {
	t.Parallel()
	testRestoreKeepsDeletions(newMachine(t).withTelegram(), func(m machine, backup string) machine {
		m.succeed("restore", backup)
		if data, _ := os.ReadFile(m.storeFile); bytes.Contains(data, []byte("8675309111")) {
			t.Error("the restored file has a deleted player's id")
		}
		if drafts, _ := filepath.Glob(m.path("state/.chat2048*")); len(drafts) > 0 {
			t.Errorf("the restore left %v", drafts)
		}
		return m
	})
}

func TestRestoreOfALostStoreTakesDeletionsFromANewerBackup(t *testing.T) {
	t.Parallel()
	m, program := played(t)
	m.succeed("backup", m.path("before.db"))
	m.succeed("forget", "telegram:202")
	m.succeed("backup", m.path("after.db"))
	program.stop()

	m.write("state/games.db", "wreck")
	_, _, warning := m.finish("restore", m.path("before.db"))
	expectIn(t, warning, "come back", "--replaces")
	m.fail("does not exist", "restore", m.path("before.db"), "--replaces", m.path("mistyped.db"))
	expectIn(t, m.succeed("restore", m.path("before.db"), "--replaces", m.path("after.db")), "stay deleted: 1")
	m.fail("no player", "export", "telegram:202")
}

func TestRestoreOfALostStoreTakesDeletionsFromTheNewestDailyBackup(t *testing.T) {
	t.Parallel()
	m, program := played(t)
	m.succeed("backup", m.path("before.db"))
	m.succeed("forget", "telegram:202")
	program.stop()
	m = m.with("CHAT2048_BACKUP_DIR=" + m.path("daily"))
	program = m.start("serve")
	program.await("made the daily backup")
	program.stop()

	m.write("state/games.db", "wreck")
	expectIn(t, m.succeed("restore", m.path("before.db")), "stay deleted: 1")
	m.fail("no player", "export", "telegram:202")
}

func TestADeletedPlayerLeavesNoBytesInTheFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t).withTelegram()
	program := m.start("serve")
	m.telegram.open(longGone)
	for range 5 {
		m.telegram.makeMove(longGone)
	}
	program.stop()
	m.succeed("forget", longGoneID)
	if data, _ := os.ReadFile(m.storeFile); bytes.Contains(data, []byte("8675309111")) {
		t.Error("the file still has the player's id or name")
	}
	expectIn(t, m.succeed("check"), "damaged 0")
}
