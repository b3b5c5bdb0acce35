package discord_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

func refuse(route string, status, code int) fake.Fault {
	return fake.Fault{Route: route, Status: status, Body: fmt.Sprintf(`{"code":%d,"message":"No"}`, code)}
}

// kindOf names the contract's error that err is.
func kindOf(err error) string {
	for name, sentinel := range map[string]error{
		"gone": chat.ErrGone, "refused": chat.ErrRefused, "closed": chat.ErrClosed, "expired": chat.ErrExpired, "rejected": chat.ErrRejected,
	} {
		if errors.Is(err, sentinel) {
			return name
		}
	}
	if flood, ok := errors.AsType[*chat.FloodError](err); ok && flood.Overall {
		return "all wait " + flood.RetryAfter.String()
	} else if ok {
		return "wait " + flood.RetryAfter.String()
	}
	if denied, ok := errors.AsType[*chat.NoPicturesError](err); ok {
		return "needs " + denied.Permission
	}
	if err != nil {
		return "passing"
	}
	return "ok"
}

func TestEachErrorCodeHasItsMeaning(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, text("a"))
		for _, c := range []struct {
			status, code int
			want         string
		}{
			{404, 10003, "refused"}, {404, 10004, "refused"}, {404, 10008, "gone"}, {400, 10014, "rejected"},
			{404, 10015, "expired"}, {404, 10062, "expired"},
			{403, 50001, "refused"}, {403, 50013, "refused"}, {403, 50003, "rejected"}, {403, 50005, "gone"},
			{403, 50007, "refused"}, {403, 50278, "refused"}, {400, 50083, "gone"}, {403, 160005, "closed"},
			{403, 90001, "rejected"}, {403, 200000, "rejected"},
			{400, 30008, "rejected"}, {403, 30010, "rejected"}, {400, 30015, "rejected"}, {400, 30034, "rejected"},
			{429, 30046, "gone"}, {400, 40003, "passing"}, {400, 40094, "expired"}, {413, 40005, "rejected"}, {400, 50045, "rejected"},
			{400, 40060, "rejected"}, {400, 50006, "rejected"}, {400, 50035, "rejected"}, {400, 50109, "rejected"}, {403, 40333, "passing"},
			{403, 60003, "refused"}, {408, 0, "passing"}, {500, 0, "passing"}, {503, 130000, "passing"},
		} {
			s.Fail(refuse("PATCH", c.status, c.code))
			equal(t, fmt.Sprint("code ", c.code), kindOf(s.edit(m, text("b"))), c.want)
		}
		s.Fail(refuse("messages", 400, 50083))
		_, err := s.adapter.Send(t.Context(), chat.Place{Chat: lounge.ID}, text("c"))
		equal(t, "a send to an archived thread", kindOf(err), "closed")
	})
}

func TestAnswersThatAreNotDiscordsArePassingAndNotRepeated(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, text("a"))
		statuses := []int{200, 302, 403, 404, 502}
		for _, status := range statuses {
			s.Fail(fake.Fault{Route: "PATCH", Status: status, Body: "<html>"})
			equal(t, fmt.Sprint("status ", status), kindOf(s.edit(m, text("b"))), "passing")
		}
		equal(t, "requests", len(s.Requests("PATCH")), len(statuses))
	})
}

func TestPictureThatIsRefusedNamesThePermission(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, text("a"))
		s.Put(fake.Channel{ID: lounge.ID, Server: lounge.Server})
		equal(t, "error", kindOf(s.edit(m, picture("b"))), "needs Attach Files")
	})
}

func TestRateLimitIsReportedAndThenKeptWithoutAsking(t *testing.T) {
	for _, c := range []struct {
		fault           fake.Fault
		want, elsewhere string
	}{
		{fake.Fault{Body: `{"message":"Slow","retry_after":2.5,"global":false}`}, "wait 2.5s", "ok"},
		{fake.Fault{Body: `{"message":"Slow"}`, Header: map[string]string{"Retry-After": "4", "X-RateLimit-Scope": "user"}}, "wait 4s", "ok"},
		{fake.Fault{Body: `{"message":"Slow","retry_after":3,"global":true}`}, "all wait 3s", "all wait 3s"},
	} {
		play(t, func(t *testing.T, s *scene) {
			here, there := s.post(lounge, text("a")), s.post(annsDM, text("a"))
			c.fault.Route, c.fault.Status = "PATCH", http.StatusTooManyRequests
			s.Fail(c.fault)
			equal(t, "the first edit", kindOf(s.edit(here, text("b"))), c.want)
			equal(t, "the second", kindOf(s.edit(here, text("b"))), c.want)
			equal(t, "requests", len(s.Requests("PATCH")), 1)
			equal(t, "another channel", kindOf(s.edit(there, text("b"))), c.elsewhere)
			s.Press(ann, here, "x")
			must(t, s.responder().Edit(t.Context(), chat.MessageID(here.ID), text("c")))
			pass(5 * time.Second)
			must(t, s.edit(here, text("d")))
		})
	}
}

func TestRateLimitWithNoTimeStillPauses(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, text("a"))
		s.Fail(fake.Fault{Route: "PATCH", Status: http.StatusTooManyRequests, Body: `{"retry_after":-1}`})
		equal(t, "error", kindOf(s.edit(m, text("b"))), "wait 1s")
	})
}

func TestExhaustedBucketHoldsBackTheNextWrite(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Fail(fake.Fault{Route: "messages", Served: true, Header: map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "3.5"}})
		m, began := s.post(lounge, text("a")), time.Now()
		equal(t, "a long wait", kindOf(s.edit(m, text("b"))), "wait 3.5s")
		pass(3 * time.Second)
		must(t, s.edit(m, text("b")))
		equal(t, "when the edit went", s.Requests("PATCH")[0].At.Sub(began), 3500*time.Millisecond)
	})
}

func TestNoErrorHoldsAToken(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, text("a"))
		s.Fail(fake.Fault{Route: "PATCH", Status: 400, Body: `{"message":"Bot ` + fake.Token + `","errors":{"x":"` + fake.Token + `"}}`})
		mentions(t, s.edit(m, text("b")), "[token]")

		s.Interact(ann, lounge.ID, "", map[string]any{"type": 2, "token": fake.InteractionSecret, "data": map[string]any{"name": "2048"}})
		in := s.responder()
		s.Fail(fake.Fault{Route: "callback", Status: 500, Body: `{"message":"no ` + fake.InteractionSecret + `"}`})
		mentions(t, in.Acknowledge(t.Context(), "x"), "[token]")

		s.Fail(fake.Fault{Route: "callback", Hang: true})
		mentions(t, in.Acknowledge(briefly(t), "x"), "deadline")
	})
	stage(t, func(t *testing.T, s *scene) {
		adapter := connect(t, s.Server, s.options)
		adapter.DialWith(func(context.Context, string, string) (net.Conn, error) {
			return nil, errors.New("no way for " + fake.Token)
		})
		_, _, err := adapter.Check(t.Context())
		mentions(t, err, "no way for [token]")
	})
}

// briefly is the context of a call that is given up after half a second.
func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}
