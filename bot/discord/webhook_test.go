package discord_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

func overHTTP(t *testing.T, test func(*testing.T, *scene)) {
	t.Helper()
	stage(t, func(t *testing.T, s *scene) {
		s.options.Webhook = true
		s.start()
		test(t, s)
	})
}

// badlySigned returns requests with the body that an endpoint must refuse.
func badlySigned(server *fake.Server, body []byte) map[string]*http.Request {
	spoil := func(change func(*http.Request)) *http.Request {
		r := server.Signed(body, time.Now())
		change(r)
		return r
	}
	header := func(name, value string) *http.Request {
		return spoil(func(r *http.Request) { r.Header.Set("X-Signature-"+name, value) })
	}
	return map[string]*http.Request{
		"no signature":      header("Ed25519", ""),
		"a wrong signature": header("Ed25519", strings.Repeat("ab", 64)),
		"a short signature": header("Ed25519", "abcd"),
		"no timestamp":      header("Timestamp", ""),
		"another timestamp": header("Timestamp", strconv.FormatInt(time.Now().Unix()-5, 10)),
		"a huge timestamp":  header("Timestamp", "9223372036854775807"),
		"another body":      spoil(func(r *http.Request) { r.Body = io.NopCloser(bytes.NewReader(append([]byte(" "), body...))) }),
		"another method":    spoil(func(r *http.Request) { r.Method = http.MethodGet }),
		"an old request":    server.Signed(body, time.Now().Add(-6*time.Minute)),
		"a future request":  server.Signed(body, time.Now().Add(6*time.Minute)),
		"a huge body":       server.Signed(append(bytes.Repeat([]byte(" "), 257<<10), body...), time.Now()),
	}
}

func TestEndpointAnswersAPingAndOpensNoGateway(t *testing.T) {
	overHTTP(t, func(t *testing.T, s *scene) {
		equal(t, "answer", s.Post(s.Signed([]byte(`{"type":1}`), time.Now())),
			fake.Response{Status: http.StatusOK, ContentType: "application/json", Body: `{"type":1}`})
		pass(time.Minute)
		equal(t, "requests about the gateway", len(s.Requests("gateway")), 0)
		equal(t, "commands", len(s.Commands()), 1)
		equal(t, "links", s.adapter.Connections(), []chat.Connection{{Name: "endpoint", Up: true}})
		equal(t, "controls", s.adapter.Traits().Controls, "")
	})
}

func TestEndpointRefusesWhatDiscordHasNotJustSigned(t *testing.T) {
	overHTTP(t, func(t *testing.T, s *scene) {
		for name, r := range badlySigned(s.Server, s.typed(lounge).Body) {
			equal(t, name, s.Post(r).Status, http.StatusUnauthorized)
		}
		equal(t, "events", len(s.events()), 0)
	})
}

func TestEndpointConfirmsOnlyWhatIsCommitted(t *testing.T) {
	overHTTP(t, func(t *testing.T, s *scene) {
		commit, status := make(chan error), make(chan int, 1)
		s.core.OnSubmit = func(chat.Event) <-chan error { return commit }
		for result, want := range map[error]int{nil: http.StatusAccepted, errors.New("disk full"): http.StatusServiceUnavailable} {
			go func() { status <- s.Command(ann, lounge, "play").Status }()
			pass(time.Second)
			equal(t, "answers before the commit", len(status), 0)
			commit <- result
			equal(t, "status", <-status, want)
		}
		s.core.OnSubmit = func(chat.Event) <-chan error { panic("boom") }
		equal(t, "status after a panic", s.Command(ann, lounge, "play").Status, http.StatusInternalServerError)
	})
}

func TestEndpointAnswersInTimeWhileACommitHangs(t *testing.T) {
	overHTTP(t, func(t *testing.T, s *scene) {
		s.core.OnSubmit = func(chat.Event) <-chan error { return nil }
		began := time.Now()
		in := s.Command(ann, lounge, "play")
		if in.Status != http.StatusAccepted || time.Since(began) >= 3*time.Second || in.Answer() == 0 {
			t.Errorf("status %d after %v, with the answer %d", in.Status, time.Since(began), in.Answer())
		}
		must(t, s.responder().Acknowledge(t.Context(), "not saved"))
		equal(t, "messages", s.contents(lounge), []string{"*not saved"})
	})
}

func TestEndpointTurnsAwayWhatItCannotRead(t *testing.T) {
	overHTTP(t, func(t *testing.T, s *scene) {
		equal(t, "no JSON", s.Post(s.Signed([]byte(`{"type":`), time.Now())).Status, http.StatusBadRequest)
		in := s.Interact(ann, lounge.ID, "", map[string]any{"type": 3})
		e := s.event()
		equal(t, "kind", e.Kind, chat.Unreadable)
		equal(t, "error", e.Responder.Acknowledge(t.Context(), "Sorry."), nil)
		equal(t, "status and answer", []int{in.Status, in.Answer()}, []int{http.StatusAccepted, 4})
	})
}

func TestEndpointIsClosedUnlessItIsInUse(t *testing.T) {
	overHTTP(t, func(t *testing.T, s *scene) {
		s.stop()
		equal(t, "after the run", s.Command(ann, lounge, "play").Status, http.StatusServiceUnavailable)
		equal(t, "links", s.adapter.Connections(), []chat.Connection{{Name: "endpoint"}})
	})
	play(t, func(t *testing.T, s *scene) {
		s.Change(func(settings *fake.Settings) { settings.Endpoint = s.adapter })
		equal(t, "on the gateway", s.Post(s.Signed([]byte(`{"type":1}`), time.Now())).Status, http.StatusNotFound)
	})
}
