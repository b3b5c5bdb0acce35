package app_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"chat2048/internal/porttest"
)

func buildProgram(t testing.TB) (path string) {
	path = filepath.Join(t.TempDir(), "chat2048")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "chat2048/cmd/chat2048").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return path
}

// A program is the real one, in a process of its own.
type program struct {
	t        testing.TB
	path     string
	store    string
	address  string
	settings []string
	log      logBook
	process  *exec.Cmd
}

// newProgram serves on one address: the local page, or with a token the app.
func newProgram(t testing.TB, path string) *program {
	p := &program{t: t, path: path, store: filepath.Join(t.TempDir(), "games.db"), address: porttest.Reserve(t)}
	p.set("STORE_PATH", p.store, "BACKUP_KEEP", "0", "GAME_STYLE", "text", "WEB_LISTEN", p.address, "APP_LISTEN", p.address,
		"TELEGRAM_API_URL", "http://"+p.address, "DISCORD_API_URL", "http://"+p.address)
	t.Cleanup(func() {
		p.kill()
		log := p.log.text.String()
		for _, secret := range []string{"auth_date", "secret-0123", "access-secret", "code-"} {
			if strings.Contains(log, secret) {
				t.Errorf("the log holds %q", secret)
			}
		}
		if t.Failed() {
			t.Logf("the log ends:\n%s", log[max(0, len(log)-3000):])
		}
	})
	return p
}

func (p *program) set(namesAndValues ...string) {
	for i := 0; i < len(namesAndValues); i += 2 {
		p.settings = append(p.settings, fmt.Sprintf("CHAT2048_%s=%s", namesAndValues[i], namesAndValues[i+1]))
	}
}

// start returns once the program answers.
func (p *program) start() {
	p.process = exec.Command(p.path)
	p.process.Dir, p.process.Env = filepath.Dir(p.store), append([]string{"HOME=" + os.Getenv("HOME")}, p.settings...)
	p.process.Stderr = &p.log
	must(p.t, p.process.Start())
	eventually(p.t, "the program to answer", func() bool {
		response, err := http.Head("http://" + p.address)
		if err == nil {
			response.Body.Close()
			http.DefaultClient.CloseIdleConnections()
		}
		return err == nil
	})
}

func (p *program) kill() {
	if p.process != nil && p.process.ProcessState == nil {
		_ = p.process.Process.Kill()
		_ = p.process.Wait()
	}
}

// eventually waits for what another process does.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	ticks, deadline := time.Tick(10*time.Millisecond), time.Now().Add(30*time.Second)
	for !holds() {
		if (<-ticks).After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
