package main

import (
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestMonitoringFollowsAnOutage(t *testing.T) {
	t.Parallel()
	m := newMachine(t).withTelegram()
	program := m.with("CHAT2048_OPS_LISTEN=127.0.0.1:0").start("serve")
	ops := program.url("ops.listen")
	m = m.with("CHAT2048_OPS_LISTEN=" + strings.TrimPrefix(ops, "http://"))
	m.telegram.open(101)
	m.telegram.makeMove(101)
	program.await("made the daily backup")

	expectIn(t, awaitStatus(t, ops+"/readyz", http.StatusOK), "store", "telegram")
	expectIn(t, m.succeed("health"), "telegram")
	metrics := awaitStatus(t, ops+"/metrics", http.StatusOK)
	expectIn(t, metrics, "chat2048_build_info", "chat2048_commit_seconds_count", "chat2048_last_backup_timestamp_seconds", "go_goroutines")
	if strings.Contains(metrics, "chat2048_commit_seconds_count 0\n") || strings.Contains(metrics, "timestamp_seconds 0\n") {
		t.Error("the metrics show no commit, or no backup")
	}
	expectDocumented(t, metrics)

	m.telegram.SetDown(true)
	awaitStatus(t, ops+"/readyz", http.StatusServiceUnavailable)
	awaitStatus(t, ops+"/healthz", http.StatusOK)
	m.fail("not ready", "health")
	m.telegram.SetDown(false)
	awaitStatus(t, ops+"/readyz", http.StatusOK)

	program.stop()
	m.fail("does not answer", "health")
}

func expectDocumented(t *testing.T, metrics string) {
	t.Helper()
	manual := repositoryFile(t, "docs/operating.md")
	for line := range strings.Lines(metrics) {
		if strings.HasPrefix(line, "# TYPE chat2048_") {
			if name := strings.Fields(line)[2]; !strings.Contains(manual, "`"+name+"`") {
				t.Errorf("docs/operating.md lacks %s", name)
			}
		}
	}
}

func TestLogsAsJSON(t *testing.T) {
	t.Parallel()
	program := newMachine(t).withTelegram().with("CHAT2048_LOG_FORMAT=json", "CHAT2048_LOG_LEVEL=debug").start()
	program.await(`"msg":"started"`)
	program.stop()
	for line := range strings.Lines(program.output()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
}

func TestServeExplainsWhatStopsIt(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.with("CHAT2048_TELEGRAM_TOKEN=1:"+hush).fail("token", "serve")

	taken := strings.TrimPrefix(m.telegram.url, "http://")
	m.with("CHAT2048_WEB_LISTEN=" + taken).fail("web.listen")
	m.withWebhook().with("CHAT2048_OPS_LISTEN=127.0.0.1:0", "CHAT2048_WEBHOOK_LISTEN="+taken).fail("webhook.listen", "serve")

	foreign := m.write("notes.txt", strings.Repeat("not a store\n", 1000))
	m.with("CHAT2048_STORE_PATH=" + foreign).fail(foreign)

	m.start().await("msg=started")
	m.fail(m.storeFile)
	m.succeed("check") // the second copy left the first one's socket alone
}

func TestTheExitStatusSaysWhetherARestartCanHelp(t *testing.T) {
	t.Parallel()
	m := newMachine(t).withTelegram()
	expect := func(want int, m machine, args ...string) {
		t.Helper()
		if status, _, stderr := m.finish(args...); status != want {
			t.Errorf("%v: status %d, want %d: %s", args, status, want, stderr)
		}
	}
	for _, mistake := range []string{
		"CHAT2048_TELEGRAM_TOKEN=", "CHAT2048_TELEGRAM_TOKEN=1:" + hush, "CHAT2048_DISCORD_TOKEN=" + hush,
		"CHAT2048_GAME_STYLE=fancy", "CHAT2048_WEBHOOK_LISTEN=127.0.0.1:0",
		"CHAT2048_STORE_PATH=" + m.write("notes.txt", strings.Repeat("not a store\n", 1000)), "CHAT2048_STORE_PATH=" + m.dir,
	} {
		expect(exitNeedsOperator, m.with(mistake), "serve")
	}
	expect(exitNeedsOperator, m.with("CHAT2048_GAME_STYLE=fancy"))
	expect(exitFailure, m.with("CHAT2048_GAME_STYLE=fancy"), "config")

	expect(exitFailure, m.with("CHAT2048_OPS_LISTEN="+strings.TrimPrefix(m.telegram.url, "http://")), "serve")
	m.start("serve").await("msg=started")
	expect(exitFailure, m, "serve", "--hold") // the store is locked
}

func TestHoldWaitsToBeStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		program := machine{t: t}.with("CHAT2048_GAME_STYLE=fancy").start("serve", "--hold")
		synctest.Wait()
		expectIn(t, program.output(), "CHAT2048_GAME_STYLE")
		if program.exited {
			t.Fatal("the program did not wait")
		}
		program.terminate()
		synctest.Wait()
		if !program.exited || program.status != exitNeedsOperator {
			t.Errorf("once stopped, the status is %d", program.status)
		}
	})
}

func TestTelegramWebhook(t *testing.T) {
	t.Parallel()
	m := newMachine(t).withWebhook()
	server := m.start("serve").url("webhook.listen")
	if status := m.telegram.post(server, m.telegram.typed(101, "/play")); status != http.StatusOK {
		t.Fatalf("a command got %d", status)
	}
	m.telegram.awaitBoard(101, 0)
	expectIn(t, m.telegram.Webhook().URL, "https://bot.example.org/telegram")
	for path, want := range map[string]int{"/telegram": http.StatusUnauthorized, "/discord": http.StatusNotFound, "/metrics": http.StatusNotFound} {
		if status, _ := request(t.Context(), http.MethodPost, server+path, "{}", nil); status != want {
			t.Errorf("%s without the secret got %d, want %d", path, status, want)
		}
	}
}

func TestDiscordEndpoint(t *testing.T) {
	t.Parallel()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	m := newMachine(t).with("CHAT2048_DISCORD_TOKEN="+hush, "CHAT2048_DISCORD_PUBLIC_KEY="+hex.EncodeToString(public), "CHAT2048_WEBHOOK_LISTEN=127.0.0.1:0")
	outage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	t.Cleanup(outage.Close)
	endpoint := m.with("CHAT2048_DISCORD_API_URL="+outage.URL).start("serve").url("webhook.listen") + "/discord"

	const ping = `{"id":"1","application_id":"2","type":1,"version":1}`
	now := strconv.FormatInt(time.Now().Unix(), 10)
	signed := http.Header{"X-Signature-Timestamp": {now}, "X-Signature-Ed25519": {hex.EncodeToString(ed25519.Sign(private, []byte(now+ping)))}}
	var reply string
	retry(t.Context(), func() bool {
		var status int
		status, reply = request(t.Context(), http.MethodPost, endpoint, ping, signed)
		return status != http.StatusServiceUnavailable
	})
	expectIn(t, reply, `"type":1`)
	if status, _ := request(t.Context(), http.MethodPost, endpoint, ping+" ", signed); status != http.StatusUnauthorized {
		t.Errorf("a wrong signature got %d", status)
	}
}
