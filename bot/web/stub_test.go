package web

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/engine"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A stubbed is a running adapter with a fake core, which leaves answering the events to the test.
type stubbed struct {
	*Adapter
	t      *testing.T
	events chan chat.Event
	stop   func()
	// holdReturns collects Returned events too. Otherwise they are answered at once, with no game.
	holdReturns atomic.Bool
	// joins counts the Joined events, which are not collected.
	joins atomic.Int32
	// hang, if set, is the result of each collected event.
	hang atomic.Pointer[chan error]
}

func runStubbed(t *testing.T, l net.Listener) *stubbed {
	t.Helper()
	a, err := New(Options{Listener: l})
	must(t, err)
	s := &stubbed{Adapter: a, t: t, events: make(chan chat.Event, 1000)}
	core := &chattest.Core{OnSubmit: s.collect, Menu: []chat.Command{
		{Name: "play", Description: chat.Translations{"en": "Play", "es": "Jugar"}, Options: []chat.Option{
			{Name: "size", Description: chat.Translations{"en": "Size", "es": "Tamaño"}, Choices: []string{"4", "5"}},
		}},
		{Name: "duel", Description: chat.Translations{"en": "Duel", "es": "Duelo"}, Options: []chat.Option{
			{Name: "user", Kind: chat.UserOption, Required: true},
		}},
	}}
	s.stop = background(t, func(ctx context.Context) error { return a.Run(ctx, core) })
	return s
}

func (s *stubbed) collect(e chat.Event) <-chan error {
	done := make(chan error, 1)
	if e.Kind == chat.Returned && !s.holdReturns.Load() {
		done <- e.Responder.Acknowledge(context.Background(), "")
		return done
	}
	if e.Kind == chat.Joined {
		s.joins.Add(1)
		done <- nil
		return done
	}
	s.events <- e
	if hang := s.hang.Load(); hang != nil {
		return *hang
	}
	done <- nil
	return done
}

// background calls run until stop is called or the test ends.
func background(t *testing.T, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Errorf("Run: %v", err)
		}
	})
	t.Cleanup(stop)
	return stop
}

// post sends a message to the group.
func (s *stubbed) post(v chat.View) chat.MessageID {
	s.t.Helper()
	id, err := s.Send(s.t.Context(), chat.Place{Chat: groupID}, v)
	must(s.t, err)
	return id
}

// edit changes a message in the group.
func (s *stubbed) edit(id chat.MessageID, v chat.View) {
	s.t.Helper()
	must(s.t, s.Edit(s.t.Context(), chat.Place{Chat: groupID}, id, v))
}

// boardView returns a board whose arrows have the data "left", "right", "up" and "down".
func boardView(text string) chat.View {
	arrow := func(d engine.Direction) chat.Button { return chat.Button{Emoji: chat.Arrow(d), Data: d.String()} }
	return chat.View{Text: text, Buttons: [][]chat.Button{
		{{Filler: true}, arrow(engine.Up), {Label: "More", Data: "more"}},
		{arrow(engine.Left), arrow(engine.Down), arrow(engine.Right)},
	}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
