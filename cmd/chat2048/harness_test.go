package main

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"chat2048/internal/telegramtest"
)

// patience bounds every wait. It is only reached when a test fails.
const patience = 45 * time.Second

// A watched value is one that tests can wait on.
type watched struct {
	mu      sync.Mutex
	changed chan struct{}
}

func (w *watched) change(edit func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	edit()
	if w.changed != nil {
		close(w.changed)
		w.changed = nil
	}
}

// until reports whether holds, which is called with the lock held, came true in time.
func (w *watched) until(ctx context.Context, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		w.mu.Lock()
		if w.changed == nil {
			w.changed = make(chan struct{})
		}
		done, changed := holds(), w.changed
		w.mu.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// A running program is one that a test has started, with all that it has printed.
type running struct {
	watched
	t         *testing.T
	terminate func()
	printed   []byte
	exited    bool
	status    int
}

func (r *running) Write(p []byte) (int, error) {
	r.change(func() { r.printed = append(r.printed, p...) })
	return len(p), nil
}

func (r *running) exit(status int) { r.change(func() { r.exited, r.status = true, status }) }

func (r *running) output() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return string(r.printed)
}

// await waits for the program to print a match, and returns its last group.
func (r *running) await(pattern string) string {
	r.t.Helper()
	var match []string
	re := regexp.MustCompile(pattern)
	r.until(r.t.Context(), func() bool {
		match = re.FindStringSubmatch(string(r.printed))
		return match != nil || r.exited
	})
	if match == nil {
		r.t.Fatalf("the program never printed %s", pattern)
	}
	return match[len(match)-1]
}

// url is where the program serves a setting such as ops.listen.
func (r *running) url(setting string) string {
	r.t.Helper()
	return "http://" + r.await(`setting=`+setting+` address=(\S+)`)
}

// stop does what SIGTERM does, and expects the status 0.
func (r *running) stop() {
	r.t.Helper()
	r.terminate()
	if !r.until(context.Background(), func() bool { return r.exited }) || r.status != exitOK {
		r.t.Errorf("the program did not stop cleanly: status %d", r.status)
	}
}

// cleanUp ends the program with the test, which fails if a secret was printed.
func (r *running) cleanUp(end func()) {
	r.t.Cleanup(func() {
		end()
		r.until(context.Background(), func() bool { return r.exited })
		output := r.output()
		if strings.Contains(output, hush) {
			r.t.Error("the program printed a secret")
		}
		if r.t.Failed() {
			r.t.Logf("the end of the program's output:\n%s", output[max(0, len(output)-4000):])
		}
	})
}

// hush is part of every secret in these tests.
const hush = telegramtest.Secret

// A machine is a home directory and an environment, in which nothing reaches beyond loopback.
type machine struct {
	t         *testing.T
	dir       string
	storeFile string
	environ   []string
	telegram  messenger
}

func newMachine(t *testing.T) machine {
	m := machine{t: t, dir: t.TempDir(), telegram: newMessenger(t)}
	m.storeFile = m.path("state/games.db")
	return m.with("HOME="+m.dir, "CHAT2048_CONFIG="+m.write("config.yaml", "game.style: text\nlimits.pacing: false\nweb.listen: 0"),
		"CHAT2048_STORE_PATH="+m.storeFile, "CHAT2048_TELEGRAM_API_URL="+m.telegram.url, "CHAT2048_DISCORD_API_URL="+m.telegram.url)
}

func (m machine) with(environ ...string) machine {
	m.environ = slices.Concat(m.environ, environ)
	return m
}

func (m machine) withTelegram() machine {
	return m.with("CHAT2048_TELEGRAM_TOKEN=" + telegramtest.Token)
}

func (m machine) withWebhook() machine {
	return m.withTelegram().with("CHAT2048_WEBHOOK_LISTEN=127.0.0.1:0", "CHAT2048_WEBHOOK_URL=https://bot.example.org")
}

func (m machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m machine) write(name, content string) string {
	m.t.Helper()
	if err := os.MkdirAll(filepath.Dir(m.path(name)), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(m.path(name), []byte(content), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return m.path(name)
}

// start runs the program in the background.
func (m machine) start(args ...string) *running {
	ctx, cancel := context.WithCancel(context.Background())
	r := &running{t: m.t, terminate: cancel}
	go func() { r.exit(run(ctx, args, m.environ, &console{in: http.NoBody, out: r, err: r})) }()
	r.cleanUp(cancel)
	return r
}

func (m machine) finish(args ...string) (status int, stdout, stderr string) {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), patience)
	defer cancel()
	var out, err running
	status = run(ctx, args, m.environ, &console{in: http.NoBody, out: &out, err: &err})
	if all := out.output() + err.output(); strings.Contains(all, hush) {
		m.t.Errorf("%v printed a secret: %s", args, all)
	}
	return status, out.output(), err.output()
}

// succeed runs a command to its end, and returns its standard output.
func (m machine) succeed(args ...string) string {
	m.t.Helper()
	status, stdout, stderr := m.finish(args...)
	if status != exitOK {
		m.t.Fatalf("%v: status %d: %s", args, status, stderr)
	}
	return stdout
}

// fail expects a command to fail with one line, after any log lines, that contains want.
func (m machine) fail(want string, args ...string) {
	m.t.Helper()
	status, _, stderr := m.finish(args...)
	message := regexp.MustCompile(`(?m)^time=.*\n`).ReplaceAllString(stderr, "")
	if status == exitOK || !strings.HasPrefix(message, "chat2048: ") || strings.Count(message, "\n") != 1 || !strings.Contains(message, want) {
		m.t.Errorf("%v: status %d and %q; want a failure in one line, with %q", args, status, stderr, want)
	}
}

func expectIn(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

// request returns the status 0 if there is no answer.
func request(ctx context.Context, method, url, body string, header http.Header) (status int, reply string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	req.Header, req.Close = header, true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		return 0, err.Error()
	}
	return resp.StatusCode, string(data)
}

// retry is for what happens outside the test and gives no signal. It reports whether try succeeded in time.
func retry(ctx context.Context, try func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for again := time.Tick(25 * time.Millisecond); !try(); {
		select {
		case <-again:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// awaitStatus returns the body of the first answer with the given status.
func awaitStatus(t *testing.T, url string, want int) (body string) {
	t.Helper()
	var status int
	if !retry(t.Context(), func() bool {
		status, body = request(t.Context(), http.MethodGet, url, "", nil)
		return status == want
	}) {
		t.Fatalf("%s answers %d %s, want %d", url, status, body, want)
	}
	return body
}
