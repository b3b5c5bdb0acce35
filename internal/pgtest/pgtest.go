//go:build postgres

// Package pgtest runs a private PostgreSQL server for a test.
package pgtest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"chat2048/internal/porttest"
)

// A Server listens on loopback, and keeps its data in a temporary directory.
type Server struct {
	// Password is the one in the server's URLs.
	Password string

	bin, dir, address string
	// account runs the server if the test runs as root, which PostgreSQL refuses to be.
	account *syscall.Credential
	running bool
}

// Start starts a server, which is removed when the test ends. The test fails if PostgreSQL is not installed.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{Password: rand.Text(), bin: findBinaries(t), address: porttest.Reserve(t)}
	// Another account could not enter t.TempDir.
	dir, err := os.MkdirTemp("", "pgtest-")
	must(t, err)
	s.dir = dir
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	if os.Geteuid() == 0 {
		s.account = unprivileged(t)
		must(t, os.Chown(dir, int(s.account.Uid), int(s.account.Gid)))
	}
	must(t, os.WriteFile(filepath.Join(dir, "password"), []byte(s.Password), 0o644))
	s.run(t, "initdb", "--username=postgres", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync")
	t.Cleanup(func() { s.Stop(t) })
	s.Restart(t)
	return s
}

// URL creates an empty database and returns its URL.
func (s *Server) URL(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	Exec(t, s.url("postgres"), "CREATE DATABASE "+name)
	return s.url(name)
}

// Stop ends the server at once, as a crash would. It does nothing if the server is stopped.
func (s *Server) Stop(t testing.TB) {
	t.Helper()
	if s.running {
		s.run(t, "pg_ctl", "stop", "--mode=immediate", "--wait")
		s.running = false
	}
}

// Restart stops the server if it runs, starts it at the same address, and waits until it answers.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Stop(t)
	host, port, _ := net.SplitHostPort(s.address)
	s.run(t, "pg_ctl", "start", "--wait", "--log=log", "--options="+fmt.Sprintf("-h %s -p %s -k ''", host, port))
	s.running = true
}

// Exec runs SQL in the database at a URL.
func Exec(t testing.TB, url, sql string) {
	t.Helper()
	psql := exec.Command(filepath.Join(findBinaries(t), "psql"), "--no-psqlrc", "--dbname="+url, "--command="+sql)
	if out, err := psql.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", sql, err, out)
	}
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://postgres:%s@%s/%s?sslmode=disable", s.Password, s.address, database)
}

func (s *Server) run(t testing.TB, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "PGDATA="+filepath.Join(s.dir, "data"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.account}
	if out, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, log)
	}
}

func findBinaries(t testing.TB) string {
	t.Helper()
	if path, err := exec.LookPath("initdb"); err == nil {
		path, err = filepath.EvalSymlinks(path) // a link may have been made for this one program alone
		must(t, err)
		return filepath.Dir(path)
	}
	// Debian keeps the server's programs off the PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		t.Fatal("no PostgreSQL server is installed: initdb is neither on the PATH nor in /usr/lib/postgresql/*/bin")
	}
	return filepath.Dir(found[len(found)-1])
}

func unprivileged(t testing.TB) *syscall.Credential {
	t.Helper()
	account, err := user.Lookup("postgres")
	if err != nil {
		account, err = user.Lookup("nobody")
	}
	must(t, err)
	uid, err := strconv.Atoi(account.Uid)
	must(t, err)
	gid, err := strconv.Atoi(account.Gid)
	must(t, err)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
