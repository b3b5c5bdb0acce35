package telegram_test

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	"go.uber.org/goleak"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/telegram"
	"chat2048/internal/telegramtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const hookURL = "https://bot.example/telegram"

var (
	ann     = tgbotapi.User{ID: 11, FirstName: "Ann", LanguageCode: "en"}
	bo      = tgbotapi.User{ID: 12, FirstName: "Bo", LastName: "Li", LanguageCode: "pt-br"}
	annChat = telegramtest.Place{Chat: 11}
	group   = telegramtest.Place{Chat: -500}

	badGateway = page(http.StatusBadGateway, "text/html", "<html>502 Bad Gateway</html>")
)

// page is an answer from something other than the Bot API.
func page(status int, contentType, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	})
}

func refuse(code int, description string) *telegramtest.Refusal {
	return &telegramtest.Refusal{Code: code, Description: description}
}

func flood(seconds int) *telegramtest.Refusal {
	r := refuse(http.StatusTooManyRequests, "Too Many Requests: retry later")
	r.Parameters.RetryAfter = seconds
	return r
}

// A fixture is a fake Telegram and a fake core, on a fake clock.
type fixture struct {
	*testing.T
	api  *telegramtest.Server
	core *chattest.Core
	log  logBuffer
}

// newFixture checks, at the end of the test, that no token was logged.
func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, api: telegramtest.NewServer(), core: &chattest.Core{Menu: []chat.Command{
		{Name: "play", Description: chat.Translations{"en": "Play", "pt-BR": "Jogar", "zh": "开始"}},
		{Name: "help", Description: chat.Translations{"en": "Help", "pt-BR": "Ajuda"}},
	}}}
	t.Cleanup(func() {
		if log := f.log.String(); strings.Contains(log, telegramtest.Secret) {
			t.Errorf("the log holds the token:\n%s", log)
		} else if t.Failed() {
			t.Logf("log:\n%s", log)
		}
	})
	return f
}

// scenario runs a test in a bubble.
func scenario(t *testing.T, test func(f *fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(newFixture(t)) })
}

func (f *fixture) logger() *slog.Logger { return slog.New(slog.NewTextHandler(&f.log, nil)) }

// adapter polls if webhookURL is empty.
func (f *fixture) adapter(webhookURL string) *telegram.Adapter {
	f.Helper()
	a, err := telegram.New(telegram.Options{Token: telegramtest.Token, APIURL: "http://127.0.0.1:1", WebhookURL: webhookURL, Log: f.logger()})
	if err != nil {
		f.Fatal(err)
	}
	a.ConnectTo(f.api)
	return a
}

// background runs something until stop is called or the test ends, and expects no error of it.
func (f *fixture) background(run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			f.Errorf("Run: %v", err)
		}
	})
	f.Cleanup(stop)
	synctest.Wait()
	return stop
}

// start runs an adapter with the fake core.
func (f *fixture) start(webhookURL string) (a *telegram.Adapter, stop func()) {
	a = f.adapter(webhookURL)
	return a, f.background(func(ctx context.Context) error { return a.Run(ctx, buggyCore{f.core}) })
}

// pass lets fake time go by, and everything settle.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (f *fixture) wantPending(n int) {
	f.Helper()
	if got := f.api.Pending(); len(got) != n {
		f.Fatalf("%d updates are unconfirmed, want %d", len(got), n)
	}
}

// wantCommands checks what the core has been given so far, repeats included.
func (f *fixture) wantCommands(want ...string) {
	f.Helper()
	var got []string
	for _, e := range f.core.Events() {
		got = append(got, e.Command)
	}
	if !slices.Equal(got, want) {
		f.Fatalf("the core got %q, want %q", got, want)
	}
}

func (f *fixture) wantLog(text string) {
	f.Helper()
	if !strings.Contains(f.log.String(), text) {
		f.Errorf("the log does not say %q", text)
	}
}

func (f *fixture) wantLink(a *telegram.Adapter, up bool) {
	f.Helper()
	if links := a.Connections(); len(links) != 1 || links[0].Up != up {
		f.Errorf("Connections() = %+v, want one with Up %v", links, up)
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// judge has a function give each event's result. It may take its time.
func (f *fixture) judge(result func(chat.Event) error) {
	f.core.OnSubmit = func(e chat.Event) <-chan error {
		done := make(chan error, 1)
		go func() { done <- result(e) }()
		return done
	}
}

// A buggyCore panics at the command /panic, and at an inline query from a user of that name.
type buggyCore struct{ *chattest.Core }

func (c buggyCore) Submit(e chat.Event) <-chan error {
	if e.Command == "panic" {
		panic("a bug in the core")
	}
	return c.Core.Submit(e)
}

func (c buggyCore) Offer(from chat.User) (string, chat.View) {
	if from.Name == "panic" {
		panic("a bug in the core")
	}
	return c.Core.Offer(from)
}
