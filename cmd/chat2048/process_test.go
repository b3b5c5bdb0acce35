//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// A process is the program, running apart from the test so that it can take signals.
type process struct {
	*running
	cmd *exec.Cmd
}

func (m machine) spawn(args ...string) process {
	m.t.Helper()
	self, err := os.Executable()
	if err != nil {
		m.t.Fatal(err)
	}
	return m.with(asProgram+"=1").spawnProgram(self, args...)
}

func (m machine) spawnProgram(program string, args ...string) process {
	m.t.Helper()
	p := process{&running{t: m.t}, exec.Command(program, args...)}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = m.dir, m.environ, p.running, p.running
	if err := p.cmd.Start(); err != nil {
		m.t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // its error only repeats the status
		p.exit(p.cmd.ProcessState.ExitCode())
	}()
	p.terminate = func() { _ = p.cmd.Process.Signal(syscall.SIGTERM) } // it may have exited
	p.cleanUp(p.kill)
	return p
}

func (p process) kill() {
	_ = p.cmd.Process.Kill() // it may have exited
	p.until(context.Background(), func() bool { return p.exited })
}

func TestAKillLeavesNothingInTheWay(t *testing.T) {
	t.Parallel()
	m := newMachine(t).withTelegram()
	first := m.spawn("serve")
	m.telegram.open(101)
	first.kill()
	expectIn(t, m.succeed("check"), "games 1") // past the stale socket

	second := m.spawn("serve")
	second.await("msg=started")
	m.telegram.makeMove(101)
	expectIn(t, m.succeed("check"), "games 1") // through the new one
	second.stop()
	if _, err := os.Lstat(m.storeFile + ".sock"); err == nil {
		t.Error("SIGTERM left the socket behind")
	}
}
