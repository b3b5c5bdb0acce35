//go:build unix

package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"chat2048/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// failingStore writes half of what it is asked for, and then returns err.
type failingStore struct{ err error }

func (s failingStore) Backup(_ context.Context, file string) (int, error) {
	return 2, errors.Join(os.WriteFile(file, []byte("half"), 0o600), s.err)
}

func (s failingStore) Check(context.Context) (store.Report, error) {
	return store.Report{Games: 3, Damaged: []string{"game 7"}}, s.err
}

func (s failingStore) Export(_ context.Context, w io.Writer, only store.PlayerID) error {
	fmt.Fprint(w, "half of ", only)
	return s.err
}

func (s failingStore) Forget(context.Context, store.PlayerID) error { return s.err }

func (s failingStore) Unrank(context.Context, store.PlayerID, bool) (int, error) { return 1, s.err }

func serve(t *testing.T, storeFile string, s Store) *Client {
	t.Helper()
	server, err := Listen(storeFile, s, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		if err := server.Run(t.Context()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	client, err := Dial(storeFile)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestOwnerOnlyAtAnyDepth(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("deep", 50))
	if err := os.Mkdir(deep, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, storeFile := range []string{filepath.Join(t.TempDir(), "a.db"), filepath.Join(deep, strings.Repeat("long", 40))} {
		client := serve(t, storeFile, failingStore{})
		if report, err := client.Check(t.Context()); err != nil || report.Games != 3 || len(report.Damaged) != 1 {
			t.Errorf("check gave %+v, %v", report, err)
		}
		var out strings.Builder
		if err := client.Export(t.Context(), &out, "web:a&b c"); err != nil || out.String() != "half of web:a&b c" {
			t.Errorf("export gave %q, %v", &out, err)
		}
		if leftOut, err := client.Backup(t.Context(), storeFile+".copy"); err != nil || leftOut != 2 {
			t.Errorf("backup gave %d, %v", leftOut, err)
		}
		for _, file := range []string{socketPath(storeFile), storeFile + ".copy"} {
			if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("%s: %v, %v", file, info, err)
			}
		}
	}
}

// onReadOnlyDisk cannot write a backup in one directory.
type onReadOnlyDisk struct {
	failingStore
	dir string
}

func (s onReadOnlyDisk) Backup(ctx context.Context, file string) (int, error) {
	if strings.HasPrefix(file, s.dir) {
		return 0, &os.PathError{Op: "open", Path: file, Err: syscall.EROFS}
	}
	return s.failingStore.Backup(ctx, file)
}

func TestABackupGoesAroundAReadOnlyDisk(t *testing.T) {
	disk, temporary, file := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "backup.db")
	t.Setenv("TMPDIR", temporary)
	client := serve(t, filepath.Join(disk, "a.db"), onReadOnlyDisk{dir: disk})
	if _, err := client.Backup(t.Context(), file); err != nil {
		t.Error(err)
	}
	t.Setenv("TMPDIR", disk)
	if _, err := client.Backup(t.Context(), file); err == nil || !strings.Contains(err.Error(), "stop the bot") {
		t.Errorf("with nowhere to write, got %v", err)
	}
}

func TestAFailureDeliversNothingAndKeepsTheOldBackup(t *testing.T) {
	client := serve(t, filepath.Join(t.TempDir(), "a.db"), failingStore{errors.New("the disk is full")})
	dir := t.TempDir()
	old := filepath.Join(dir, "backup.db")
	if err := os.WriteFile(old, []byte("whole"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	_, backupErr := client.Backup(t.Context(), old)
	for _, err := range []error{backupErr, client.Export(t.Context(), &out, ""), client.Forget(t.Context(), "web:1")} {
		if err == nil || !strings.Contains(err.Error(), "the disk is full") {
			t.Errorf("got %v, want the bot's reason", err)
		}
	}
	data, _ := os.ReadFile(old)
	if files, _ := os.ReadDir(dir); len(files) != 1 || string(data) != "whole" || out.Len() > 0 {
		t.Errorf("left %v, with %q in the old backup, and exported %q", files, data, &out)
	}
}
