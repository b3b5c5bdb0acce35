package telegramtest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"
)

// An Update waits until the bot confirms it.
type Update struct {
	ID   int64
	JSON json.RawMessage
}

// A Webhook is what the bot has registered. Its URL is empty if there is none.
type Webhook struct{ URL, Secret string }

// Push queues an update of any kind. The body is marshalled, so it may be a json.RawMessage.
func (s *Server) Push(kind string, body any) {
	data, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, Update{s.nextUpdate, fmt.Appendf(nil, `{"update_id":%d,%q:%s}`, s.nextUpdate, kind, data)})
	s.nextUpdate++
	s.announce()
}

// Pending returns the updates that the bot has not confirmed.
func (s *Server) Pending() []Update {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.queue)
}

// RestartIDs numbers the next updates from id, as Telegram does after a quiet week.
func (s *Server) RestartIDs(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.nextUpdate = id
}

// Webhook returns the registered webhook.
func (s *Server) Webhook() Webhook {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.webhook
}

// Conflicts counts the polls that were ended by another poll.
func (s *Server) Conflicts() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conflicts
}

func conflict(why string) *Refusal {
	return &Refusal{Code: http.StatusConflict, Description: "Conflict: " + why}
}

// getUpdates releases the lock while it waits.
func (s *Server) getUpdates(ctx context.Context, call Call) ([]json.RawMessage, *Refusal) {
	if s.webhook.URL != "" {
		return nil, conflict("can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first")
	}
	offset, limit := call.number("offset"), cmp.Or(int(call.number("limit")), 100)
	if offset == s.lastPoll.number("offset") && call.At.Sub(s.lastPoll.At) < 500*time.Millisecond {
		limit = 1
	}
	if offset <= s.nextUpdate+10 {
		s.queue = slices.DeleteFunc(s.queue, func(u Update) bool { return u.ID < offset })
	}
	s.lastPoll = call
	s.poll++
	s.announce()

	poll, timeout := s.poll, time.After(time.Duration(call.number("timeout"))*time.Second)
	for waiting := true; waiting && len(s.queue) == 0; {
		changed := s.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-timeout:
			waiting = false
		case <-ctx.Done():
			waiting = false
		}
		s.mu.Lock()
		switch {
		case ctx.Err() != nil, s.down:
			return nil, badGateway()
		case s.webhook.URL != "":
			return nil, conflict("terminated by setWebhook request")
		case s.poll != poll:
			s.conflicts++
			return nil, conflict("terminated by other getUpdates request; make sure that only one bot instance is running")
		}
	}
	updates := []json.RawMessage{}
	for _, u := range s.queue[:min(limit, len(s.queue))] {
		updates = append(updates, u.JSON)
	}
	return updates, nil
}

// setWebhook handles both setWebhook and deleteWebhook, which has no URL.
func (s *Server) setWebhook(call Call) {
	s.webhook = Webhook{call.Params["url"], call.Params["secret_token"]}
	if call.Params["drop_pending_updates"] == "true" {
		s.queue = nil
	}
}

// Post makes one request to the webhook's handler, and returns the status of its answer.
func (w Webhook) Post(to http.Handler, body []byte) int {
	r := httptest.NewRequest(http.MethodPost, "/telegram", bytes.NewReader(body))
	r.Header.Set("X-Telegram-Bot-Api-Secret-Token", w.Secret)
	answer := httptest.NewRecorder()
	to.ServeHTTP(answer, r)
	return answer.Code
}

// Deliver posts the pending updates to the webhook's handler in order, until one is not
// answered with 200. It reports whether all were.
func (s *Server) Deliver(to http.Handler) bool {
	for _, u := range s.Pending() {
		if s.Webhook().Post(to, u.JSON) != http.StatusOK {
			return false
		}
		s.mu.Lock()
		s.queue = s.queue[1:]
		s.mu.Unlock()
	}
	return true
}
