//go:build browser

package app_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"

	"chat2048/internal/browsertest"
	"chat2048/internal/porttest"
)

// A proxy returns the command that runs its recipe from the manual, with HTTPS on the loopback address front.
type proxy func(t *testing.T, dir, front, app string) *exec.Cmd

// recipe returns the manual's block of code in a language, with this test's addresses and paths put in.
func recipe(t *testing.T, language string, oldAndNew ...string) string {
	manual, err := os.ReadFile("../../docs/app.md")
	must(t, err)
	block := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(manual)
	if block == nil {
		t.Fatalf("the manual has no block of %s", language)
	}
	for i := 0; i < len(oldAndNew); i += 2 {
		if !strings.Contains(string(block[1]), oldAndNew[i]) {
			t.Fatalf("the recipe no longer has %q", oldAndNew[i])
		}
	}
	return strings.NewReplacer(oldAndNew...).Replace(string(block[1]))
}

func writeFile(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// caddy issues its own certificate, and opens no port but the one.
func caddy(t *testing.T, dir, front, app string) *exec.Cmd {
	const options = "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n"
	file := writeFile(t, dir, "Caddyfile", options+recipe(t, "caddyfile", "play.example.org", "https://"+front, "127.0.0.1:8049", app))
	return exec.Command("caddy", "run", "--config", file)
}

func nginx(t *testing.T, dir, front, app string) *exec.Cmd {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	pair := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	must(t, err)
	writeFile(t, dir, "fullchain.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]})))
	writeFile(t, dir, "privkey.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	config := "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + kind + ";\n"
	}
	config += recipe(t, "nginx", "listen 443", "listen "+front, "/etc/letsencrypt/live/play.example.org", dir, "127.0.0.1:8049", app)
	return exec.Command("/usr/sbin/nginx", "-p", dir, "-e", "stderr", "-c", writeFile(t, dir, "nginx.conf", config+"}"))
}

// runBeside runs a program until the test ends, with a home of its own. Its output is shown if the test fails.
func runBeside(t *testing.T, home string, cmd *exec.Cmd) {
	var output logBook
	cmd.Env = append(cmd.Env, "HOME="+home, "PATH="+os.Getenv("PATH"))
	cmd.Stderr, cmd.SysProcAttr = &output, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v: .ci/run names the Debian packages that these tests need", err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("%s said:\n%s", cmd.Path, output.text.String())
		}
	})
}

func (r rig) playBehind(t *testing.T, command proxy) {
	s, dir, front := r.newStage(t, 0), t.TempDir(), porttest.Reserve(t)
	s.set("APP_URL", "https://"+front)
	v := s.telegram(int64(ann.ID), false)
	v.command(ann, "play", "3")
	runBeside(t, dir, command(t, dir, front, s.address))
	eventually(t, "the proxy", func() bool {
		conn, err := tls.Dial("tcp", front, &tls.Config{InsecureSkipVerify: true}) //nolint:gosec // the certificate is the test's own
		return err == nil && conn.Close() == nil
	})
	trust := chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
		return err
	})
	finishIn(awaitBoard(r.browser.Open(t, v.launch(ann), browsertest.Phone(), trust)), byKey)
}
