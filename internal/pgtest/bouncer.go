//go:build postgres

package pgtest

import (
	"bufio"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"chat2048/internal/porttest"
)

// Bouncer starts PgBouncer in front of the server, and returns the URL that leads to a database through it.
// The settings are lines of its configuration. The test fails if PgBouncer is not installed.
func (s *Server) Bouncer(t testing.TB, database string, settings ...string) string {
	t.Helper()
	through, err := url.Parse(database)
	must(t, err)
	through.Host = porttest.Reserve(t)
	host, serverPort, _ := net.SplitHostPort(s.address)
	users, config := filepath.Join(s.dir, "users"), filepath.Join(s.dir, through.Port()+".ini")
	must(t, os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", "postgres", s.Password), 0o644))
	must(t, os.WriteFile(config, fmt.Appendf(nil, `[databases]
* = host=%[1]s port=%[2]s
[pgbouncer]
listen_addr = %[1]s
listen_port = %[3]s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = %[4]s
%[5]s
`, host, serverPort, through.Port(), users, strings.Join(settings, "\n")), 0o644))

	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer" // Debian keeps it off a user's PATH.
	}
	cmd := exec.CommandContext(t.Context(), program, config)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.account}
	log, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test's context has killed it.
	var printed []string
	for lines := bufio.NewScanner(log); lines.Scan(); printed = append(printed, lines.Text()) {
		if strings.Contains(lines.Text(), "process up") {
			go func() { // A full pipe would block it.
				for lines.Scan() {
				}
			}()
			return through.String()
		}
	}
	t.Fatalf("PgBouncer did not start:\n%s", strings.Join(printed, "\n"))
	return ""
}
