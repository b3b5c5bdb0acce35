package telegram_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/internal/telegramtest"
)

var errDiskFull = errors.New("the disk is full")

// holdSlow keeps the verdict on the command "slow" back until release is called.
func (f *fixture) holdSlow() (release func()) {
	held, release := context.WithCancel(context.Background())
	f.Cleanup(release)
	f.judge(func(e chat.Event) error {
		if e.Command == "slow" {
			<-held.Done()
		}
		return nil
	})
	return release
}

func TestUpdateIsConfirmedOnlyAfterItAndAllBeforeItAreDone(t *testing.T) {
	scenario(t, func(f *fixture) {
		release := f.holdSlow()
		f.api.Say(ann, annChat, "/first")
		f.api.Say(ann, annChat, "/slow")
		f.api.Say(bo, group, "/third")
		f.start("")
		pass(time.Minute)
		f.wantPending(2)

		release()
		pass(0)
		f.wantPending(0)
		f.wantCommands("first", "slow", "third")
	})
}

func TestSlowEventDoesNotStallOtherChats(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.holdSlow()
		f.start("")
		f.api.Say(ann, annChat, "/slow")
		want := []string{"slow"}
		for range 5 {
			pass(0)
			f.api.Say(bo, group, "/quick")
			pass(600 * time.Millisecond)
			want = append(want, "quick")
			f.wantCommands(want...)
		}
	})
}

func TestFailedEventIsSubmittedAgainAheadOfNewerOnes(t *testing.T) {
	scenario(t, func(f *fixture) {
		var repaired atomic.Bool
		f.judge(func(e chat.Event) error {
			if e.Command == "unsaved" && !repaired.Load() {
				return errDiskFull
			}
			return nil
		})
		f.start("")
		f.api.Say(ann, annChat, "/unsaved")
		pass(0)
		f.api.Say(bo, group, "/newer")
		f.api.Await(time.Minute, func() bool { return len(f.api.Calls("getUpdates")) == 2 })
		pass(0)
		f.wantCommands("unsaved", "unsaved", "newer")

		pass(time.Minute)
		f.wantPending(2)
		events := f.core.Events()
		if len(events) > 45 {
			f.Errorf("%d attempts in a minute: no backoff", len(events))
		}
		for _, e := range events[3:] {
			if e.ID != events[0].ID || !e.Redelivered {
				f.Fatalf("want only the failed event again, got %+v", e)
			}
		}

		repaired.Store(true)
		pass(4 * time.Second) // the longest pause, and then the next poll
		f.wantPending(0)
	})
}

func TestIDsThatStartAgainAreNewEvents(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("")
		for _, id := range []int64{1000, 1000, 5, 900_000_000} {
			f.api.RestartIDs(id)
			f.api.Say(ann, annChat, "/play")
			f.api.Press(ann, telegramtest.Message{Place: annChat, ID: 1}, "left")
			pass(time.Hour)
			f.wantPending(0)
		}
		ids := map[string]bool{}
		for _, e := range f.core.Events() {
			ids[e.ID] = true
		}
		if len(ids) != 8 || len(f.core.Events()) != 8 {
			f.Errorf("8 updates gave %d events, with the ids %v", len(f.core.Events()), ids)
		}
	})
}

func TestIDsThatFallDuringAPollAreFollowed(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("")
		f.api.Say(ann, annChat, "/before")
		pass(0)
		f.api.RestartIDs(5)
		f.api.Say(ann, annChat, "/after")
		pass(0)
		f.wantCommands("before", "after")
		f.wantPending(0)
	})
}

func TestShutdownConfirmsWhatIsDone(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.judge(func(e chat.Event) error {
			verdicts := map[string]error{"saved": nil, "unsaved": errDiskFull}
			time.Sleep(300 * time.Millisecond)
			return verdicts[e.Command]
		})
		f.api.Say(ann, annChat, "/saved")
		f.api.Say(ann, annChat, "/unsaved")
		_, stop := f.start("")
		stop()
		f.wantPending(1)
	})
}

func TestOutageIsRiddenOut(t *testing.T) {
	for _, method := range []string{"getMe", "getUpdates"} {
		t.Run(method, func(t *testing.T) {
			scenario(t, func(f *fixture) {
				f.api.Fail(method, badGateway, refuse(500, "Internal Server Error: restart"),
					page(200, "application/json", `{"hello":1}`), page(404, "text/html", "no"), flood(137))
				a, _ := f.start("")
				f.api.Say(ann, annChat, "/play")
				pass(137 * time.Second)
				f.wantLink(a, false)
				if n := len(f.api.Calls(method)); n != 5 {
					f.Errorf("%d calls, want none during the flood wait after the fifth", n)
				}
				pass(10 * time.Second)
				f.wantCommands("play")
				f.wantLink(a, true)
				f.wantLog("HTTP 502")
			})
		})
	}
}

func TestPollThatHangsIsGivenUp(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.api.Fail("getUpdates", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
		f.start("")
		f.api.Say(ann, annChat, "/play")
		pass(time.Minute)
		f.wantCommands("play")
	})
}

func TestRefusedTokenEndsRun(t *testing.T) {
	for _, c := range []struct {
		method, webhook string
		refusal         *telegramtest.Refusal
	}{
		{"getMe", "", refuse(401, "Unauthorized: invalid token specified")},
		{"getMe", "", refuse(404, "Not Found")},
		{"getUpdates", "", refuse(401, "Unauthorized")},
		{"setWebhook", hookURL, refuse(401, "Unauthorized")},
		{"getWebhookInfo", hookURL, refuse(401, "Unauthorized")},
	} {
		scenario(t, func(f *fixture) {
			f.api.Fail(c.method, c.refusal)
			if err := f.adapter(c.webhook).Run(f.Context(), f.core); err == nil || !strings.Contains(err.Error(), "Telegram token") {
				f.Errorf("%d from %s: Run returned %v", c.refusal.Code, c.method, err)
			}
		})
	}
}

func TestSecondCopyIsExplainedAndBackedOffFrom(t *testing.T) {
	scenario(t, func(f *fixture) {
		a, _ := f.start("")
		_, stopRival := f.start("")
		pass(10 * time.Minute)
		f.wantLog("another copy of the bot")
		if n := len(f.api.Calls("getUpdates")); n > 200 {
			f.Errorf("%d polls in ten minutes", n)
		}
		stopRival()
		f.api.Say(ann, annChat, "/play")
		pass(20 * time.Second)
		f.wantCommands("play")
		f.wantLink(a, true)
	})
}

func TestOnlyTheLeaderPolls(t *testing.T) {
	scenario(t, func(f *fixture) {
		terms := make(chan time.Duration)
		f.core.OnLead = func(ctx context.Context, _ string, work func(context.Context) error) error {
			for {
				select {
				case term := <-terms:
					held, cancel := context.WithTimeout(ctx, term)
					_ = work(held)
					cancel()
				case <-ctx.Done():
					return nil
				}
			}
		}
		a, _ := f.start("")
		var want []string
		for range 2 {
			polls := len(f.api.Calls("getUpdates"))
			f.api.Say(ann, annChat, "/play")
			pass(time.Minute)
			f.wantLink(a, true)
			if n := len(f.api.Calls("getUpdates")) - polls; n != 0 {
				f.Fatalf("%d polls without the duty", n)
			}
			terms <- time.Second
			pass(time.Second)
			want = append(want, "play")
			f.wantCommands(want...)
		}
	})
}

func TestNoPlayerWaitsForAPoll(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("")
		for i := range 500 {
			f.api.Say(ann, telegramtest.Place{Chat: int64(i + 1)}, "/move "+strconv.Itoa(i))
			pass(0)
			if events := f.core.Events(); len(events) != i+1 || events[i].Args != strconv.Itoa(i) {
				f.Fatalf("command %d had to wait", i)
			}
		}
	})
}

func TestNewerPressesAreFetchedPromptlyWhileNothingCanBeSaved(t *testing.T) {
	scenario(t, func(f *fixture) {
		var repaired atomic.Bool
		f.judge(func(e chat.Event) error {
			if repaired.Load() {
				return nil
			}
			return errors.Join(errDiskFull, e.Responder.Acknowledge(f.Context(), "not yet"))
		})
		a, _ := f.start("")
		for i := range 100 { // Telegram shows no more without a confirmation
			press := f.api.Press(ann, telegramtest.Message{Place: annChat, ID: 5}, "left")
			pass(600 * time.Millisecond)
			if toast, _ := f.api.Toast(press); toast != "not yet" {
				f.Fatalf("press %d got the toast %q", i, toast)
			}
			f.wantLink(a, true)
		}
		f.wantPending(100)
		repaired.Store(true)
		pass(4 * time.Second)
		f.wantPending(0)
	})
}

func TestEveryPollNamesItsUpdates(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("")
		pass(time.Minute)
		polls := f.api.Calls("getUpdates")
		if len(polls) != 3 || slices.ContainsFunc(polls, func(c telegramtest.Call) bool {
			return !strings.Contains(c.Params["allowed_updates"], "callback_query")
		}) {
			f.Errorf("an idle minute had the polls %v", polls)
		}
	})
}

func TestServerThatNeverWaitsIsNotHammered(t *testing.T) {
	for _, result := range []string{`[]`, `[{"message":{}},null]`} {
		scenario(t, func(f *fixture) {
			f.api.Fail("getUpdates", slices.Repeat([]http.Handler{page(200, "application/json", `{"ok":true,"result":`+result+`}`)}, 100)...)
			f.start("")
			pass(10 * time.Second)
			if n := len(f.api.Calls("getUpdates")); n > 20 {
				f.Errorf("%d polls in 10 s that returned %s", n, result)
			}
		})
	}
}

func TestPanicIsLoggedAndTheBotGoesOn(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("")
		cursed := ann
		cursed.FirstName = "panic"
		f.api.Query(cursed)
		f.api.Say(ann, annChat, "/panic")
		f.api.Say(ann, annChat, "/play")
		pass(time.Second)
		f.wantCommands("play")
		f.wantPending(0)
		if n := strings.Count(f.log.String(), "a bug in the core"); n != 2 {
			f.Errorf("%d panics were logged, want 2", n)
		}
	})
}
