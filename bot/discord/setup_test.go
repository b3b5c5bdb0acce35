package discord_test

import (
	"bytes"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"chat2048/bot/discord"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	fake "chat2048/internal/discordtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	ann = fake.User{ID: "11", Name: "Ann"}
	bo  = fake.User{ID: "12", Name: "Bo"}

	lounge  = fake.Channel{ID: "100", Server: "1", Permissions: fake.Usual}
	managed = fake.Channel{ID: "101", Server: "1", Permissions: fake.Usual | discordgo.PermissionManageMessages}
	annsDM  = fake.Channel{ID: "102"}
	abroad  = fake.Channel{ID: "103", Server: "2", Permissions: fake.Usual, Visiting: true}
)

func menu() []chat.Command {
	say := chat.Translations{"en": "Play", "es": "Jugar", "pt-BR": "Jogar", "ru": "Играть", "zh": "玩"}
	return []chat.Command{{Name: "play", Description: say, Options: []chat.Option{
		{Name: "user", Description: say, Kind: chat.UserOption, Required: true},
		{Name: "size", Description: say, Kind: chat.NumberOption, Choices: []string{"3", "4"}},
		{Name: "rules", Description: say, Choices: []string{"classic", "5"}},
	}}}
}

// A logBook is a log that fails the test if it ever holds a token.
type logBook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func newLog(t testing.TB) (*slog.Logger, *logBook) {
	book := &logBook{}
	t.Cleanup(func() {
		noSecrets(t, book.String())
		if t.Failed() {
			t.Logf("the log ends:\n%s", book.String()[max(0, len(book.String())-3000):])
		}
	})
	return slog.New(slog.NewTextHandler(book, &slog.HandlerOptions{Level: slog.LevelDebug})), book
}

func (b *logBook) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBook) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func noSecrets(t testing.TB, text string) {
	t.Helper()
	if strings.Contains(text, fake.Token) || strings.Contains(text, fake.InteractionSecret) ||
		strings.Contains(text, fake.ClientSecret) || strings.Contains(text, fake.AccessSecret) {
		t.Errorf("a token got out: %s", text)
	}
}

// connect returns an adapter that can reach only the stand-in. With Webhook it is its endpoint.
func connect(t testing.TB, server *fake.Server, options discord.Options) *discord.Adapter {
	t.Helper()
	if options.Token == "" {
		options.Token = fake.Token
	}
	if options.PublicKey == "" {
		options.PublicKey = server.PublicKey()
	}
	options.APIURL = server.URL
	adapter, err := discord.New(options)
	if err != nil {
		t.Fatal(err)
	}
	adapter.DialWith(server.Dial)
	if options.Webhook {
		server.Change(func(s *fake.Settings) { s.Endpoint, s.EndpointURL = adapter, "https://bot.example/discord" })
	}
	return adapter
}

// A scene is an adapter between the stand-in and a fake core, on a fake clock.
type scene struct {
	*fake.Server
	t       *testing.T
	options discord.Options
	log     *logBook
	core    *chattest.Core
	// seen counts the events that [scene.events] has returned.
	seen    int
	adapter *discord.Adapter
	// stop ends the run, and ended gives its result.
	stop  func()
	ended chan error
}

// stage runs a test with an adapter that is yet to be started.
func stage(t *testing.T, test func(*testing.T, *scene)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &scene{Server: fake.InMemory(t), t: t, core: &chattest.Core{Menu: menu()}}
		s.options.Log, s.log = newLog(t)
		for _, c := range []fake.Channel{lounge, managed, annsDM, abroad} {
			s.Put(c)
		}
		test(t, s)
	})
}

// play runs a test with an adapter that is connected.
func play(t *testing.T, test func(*testing.T, *scene)) {
	t.Helper()
	stage(t, func(t *testing.T, s *scene) {
		s.start()
		test(t, s)
	})
}

func (s *scene) start() {
	ctx, cancel := context.WithCancel(s.t.Context())
	adapter, ended, over := connect(s.t, s.Server, s.options), make(chan error, 1), make(chan struct{})
	go func() {
		defer close(over)
		ended <- adapter.Run(ctx, s.core)
	}()
	s.adapter, s.ended, s.stop = adapter, ended, func() { cancel(); <-over }
	s.t.Cleanup(s.stop)
	synctest.Wait()
}

func (s *scene) restart() {
	s.stop()
	pass(6 * time.Second)
	s.start()
}

// pass lets time go by, and all that is due happen.
func pass(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

// events returns those that have been submitted since the last call.
func (s *scene) events() []chat.Event {
	synctest.Wait()
	events := s.core.Events()[s.seen:]
	s.seen += len(events)
	return events
}

func (s *scene) event() chat.Event {
	s.t.Helper()
	events := s.events()
	if len(events) != 1 {
		s.t.Fatalf("got %d events, want one: %+v", len(events), events)
	}
	return events[0]
}

func (s *scene) responder() chat.Interaction {
	s.t.Helper()
	return s.event().Responder.(chat.Interaction)
}

// post sends a view through the channel.
func (s *scene) post(in fake.Channel, v chat.View) fake.Message {
	s.t.Helper()
	id, err := s.adapter.Send(s.t.Context(), chat.Place{Chat: in.ID}, v)
	must(s.t, err)
	return s.Message(string(id))
}

func (s *scene) edit(m fake.Message, v chat.View) error {
	return s.adapter.Edit(s.t.Context(), chat.Place{Chat: m.Channel}, chat.MessageID(m.ID), v)
}

// contents returns the text of a channel's messages, with a star before each ephemeral one.
func (s *scene) contents(in fake.Channel) (texts []string) {
	for _, m := range s.Messages(in.ID) {
		if m.Ephemeral {
			m.Content = "*" + m.Content
		}
		texts = append(texts, m.Content)
	}
	return texts
}

func (s *scene) identifies() []fake.Handshake {
	return slices.DeleteFunc(s.Handshakes(), func(h fake.Handshake) bool { return h.Resume })
}

func text(s string) chat.View { return chat.View{Text: s} }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func mentions(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want one with %q", err, words)
	}
	noSecrets(t, err.Error())
}
