package discord_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

const banPage = "<html>error code: 1015</html>"

// banned returns the trouble of the link that is down for a ban, if any.
func (s *scene) banned() string {
	for _, link := range s.adapter.Connections() {
		if !link.Up {
			return link.Trouble
		}
	}
	return ""
}

func TestBanPausesEveryRouteForLongerAndLonger(t *testing.T) {
	for _, body := range []string{banPage, `{"code":0,"message":"You are being blocked from accessing our API temporarily"}`} {
		play(t, func(t *testing.T, s *scene) {
			pass(time.Minute)
			m := s.post(lounge, text("a"))
			before := len(s.Requests(""))
			s.Fail(fake.Fault{Times: 1000, Status: http.StatusTooManyRequests, Body: body})
			for range 600 {
				s.Press(ann, m, "up")
				if s.responder().Acknowledge(t.Context(), "") == nil || !strings.HasPrefix(kindOf(s.edit(m, text("b"))), "all wait") {
					t.Fatal("a write was not told of the ban")
				}
				pass(time.Second)
			}
			if n := len(s.Requests("")) - before; n < 5 || n > 11 {
				t.Errorf("%d requests in ten minutes", n)
			}
			equal(t, "logged", strings.Contains(s.log.String(), "has banned this address"), true)

			s.Mend()
			pass(5 * time.Minute)
			must(t, s.edit(m, text("c")))
			must(t, s.edit(m, text("d")))
			equal(t, "links", s.adapter.Connections(), []chat.Connection{{Name: "shard 0", Up: true}})
		})
	}
}

func TestBanLastsAsLongAsDiscordSays(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		pass(time.Minute)
		x := s.pressed()
		s.Fail(fake.Fault{Status: http.StatusTooManyRequests, Body: banPage, Header: map[string]string{"Retry-After": "82800"}})
		equal(t, "the answer", kindOf(x.line.Acknowledge(t.Context(), "")), "expired")
		before := len(s.Requests(""))
		pass(23*time.Hour - time.Second)
		m := s.Message(string(x.board))
		equal(t, "an edit", kindOf(s.edit(m, text("b"))), "all wait 1s")
		equal(t, "requests", len(s.Requests("")), before)
		equal(t, "reported", strings.Contains(s.banned(), "banned"), true)
		pass(time.Second)
		must(t, s.edit(m, text("b")))
		equal(t, "trouble", s.banned(), "")
	})
}

func TestRequestsThatMeetABanTogetherCauseOnePause(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		pass(time.Minute)
		m := s.post(lounge, text("a"))
		s.Fail(fake.Fault{Times: 20, Delay: time.Second, Status: http.StatusTooManyRequests, Body: banPage})
		var edits sync.WaitGroup
		for range 20 {
			edits.Go(func() { _ = s.edit(m, text("b")) })
		}
		edits.Wait()
		pass(4 * time.Second)
		must(t, s.edit(m, text("c")))
	})
}
