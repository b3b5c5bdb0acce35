//go:build linux || darwin

package store

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

// The limit on the size of files holds for a whole process, even for the log that go test keeps. So this test runs in one of its own.
func TestAFullDiskLosesNothing(t *testing.T) {
	if os.Getenv("FULL_DISK_PROCESS") == "" {
		child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "FULL_DISK_PROCESS=1")
		if out, err := child.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
			t.Fatalf("%v:\n%s", err, out)
		}
		return
	}
	o := newFile(t)
	s := open(t, o)
	populate(t, s)
	var roomy syscall.Rlimit
	ok(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	makeRoom := func() { ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy)) }
	defer makeRoom()
	ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(got(os.Stat(o.Path)).Size()), Max: roomy.Max}))

	var saved, tried atomic.Int64
	write := func() error {
		p := &Player{ID: PlayerID(fmt.Sprint(tried.Add(1))), Name: strings.Repeat("x", 30_000)}
		err := s.Update(t.Context(), func(tx *Tx) error { return tx.PutPlayer(p) })
		if err == nil {
			saved.Add(1)
		}
		return err
	}
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for write() == nil {
			}
		})
	}
	writers.Wait()
	err := write()
	for err == nil { // pages that the others freed may hold one more
		err = write()
	}
	failsSaying(t, err, "file too large")
	failsSaying(t, s.Ping(t.Context()), "file too large")
	equal(t, "while full", got(s.Check(t.Context())), Report{Games: 7, Players: 2 + int(saved.Load()), Chats: 3})

	makeRoom()
	ok(t, s.Ping(t.Context()), write(), s.Close())
	equal(t, "afterwards", got(open(t, o).Check(t.Context())), Report{Games: 7, Players: 2 + int(saved.Load()), Chats: 3})
}

func TestExportNeedsNoRoom(t *testing.T) {
	s := open(t, newFile(t))
	populate(t, s)
	want := export(t, s, "")
	var roomy syscall.Rlimit
	ok(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1, Max: roomy.Max}))
	var out strings.Builder
	ok(t, s.Export(t.Context(), &out, ""), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy))
	equal(t, "export", out.String(), want)
}
