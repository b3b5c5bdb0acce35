package telegram_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/internal/telegramtest"
)

func TestWebhookIsRegisteredAlikeByEveryProcess(t *testing.T) {
	scenario(t, func(f *fixture) {
		first, _ := f.start(hookURL)
		hook := f.api.Webhook()
		if hook.URL != hookURL || !regexp.MustCompile(`^[\w-]{32,256}$`).MatchString(hook.Secret) || strings.Contains(hook.Secret, telegramtest.Secret) {
			f.Fatalf("registered %+v", hook)
		}
		f.api.Fail("setWebhook", flood(1))
		second, stop := f.start(hookURL)
		f.wantLink(second, false)
		pass(time.Second)
		f.wantLink(second, true)
		stop()

		f.api.Say(ann, annChat, "/play")
		if f.api.Webhook() != hook || !f.api.Deliver(first) {
			f.Error("the first process lost its webhook to the second")
		}
		if n := len(f.api.Calls("getUpdates")); n != 0 {
			f.Errorf("%d polls", n)
		}
	})
}

func TestWebhookRefusesWhatIsNotFromTelegram(t *testing.T) {
	scenario(t, func(f *fixture) {
		a, _ := f.start(hookURL)
		f.api.Say(ann, annChat, "/play")
		hook, update := f.api.Webhook(), f.api.Pending()[0].JSON
		for _, secret := range []string{"", "wrong", hook.Secret[1:], hook.Secret + "0", telegramtest.Token} {
			if status := (telegramtest.Webhook{Secret: secret}).Post(a, update); status != http.StatusUnauthorized {
				f.Errorf("the secret %q got %d", secret, status)
			}
		}
		if status := (telegramtest.Webhook{}).Post(f.adapter(""), update); status != http.StatusUnauthorized {
			f.Errorf("an adapter that polls answered %d", status)
		}
		w := httptest.NewRecorder()
		a.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/telegram", nil))
		if w.Code != http.StatusUnauthorized {
			f.Errorf("a GET got %d", w.Code)
		}
		if status := hook.Post(a, append(bytes.Repeat([]byte(" "), 2<<20), update...)); status != http.StatusRequestEntityTooLarge {
			f.Errorf("a huge body got %d", status)
		}
		f.wantCommands()
	})
}

func TestWebhookAnswers200OnlyWhenTheEventIsDone(t *testing.T) {
	for _, c := range []struct {
		name    string
		takes   time.Duration
		verdict error
		status  int
		after   time.Duration
	}{
		{"committed", time.Second, nil, http.StatusOK, time.Second},
		{"not saved", time.Second, errDiskFull, http.StatusServiceUnavailable, time.Second},
		{"stuck", time.Minute, nil, http.StatusServiceUnavailable, 25 * time.Second},
	} {
		scenario(t, func(f *fixture) {
			f.judge(func(chat.Event) error { time.Sleep(c.takes); return c.verdict })
			a, _ := f.start(hookURL)
			f.api.Say(ann, annChat, "/play")
			start := time.Now()
			if status := f.api.Webhook().Post(a, f.api.Pending()[0].JSON); status != c.status || time.Since(start) != c.after {
				f.Errorf("%s: %d after %v", c.name, status, time.Since(start))
			}
			pass(c.takes)
		})
	}
}

func TestWebhookTakesUpdatesThatItCannotUse(t *testing.T) {
	scenario(t, func(f *fixture) {
		a, _ := f.start(hookURL)
		for _, body := range []string{``, `{`, `[]`, `null`, `{"update_id":1,"poll":{}}`} {
			if status := f.api.Webhook().Post(a, []byte(body)); status != http.StatusOK {
				f.Errorf("%q got %d", body, status)
			}
		}
		f.wantCommands()
		f.wantLog("dropped an update")
	})
}

func TestWebhookIsUnavailableOutsideRun(t *testing.T) {
	scenario(t, func(f *fixture) {
		a, stop := f.start(hookURL)
		stop()
		f.api.Say(ann, annChat, "/play")
		for _, idle := range []http.Handler{a, f.adapter(hookURL)} {
			if status := f.api.Webhook().Post(idle, f.api.Pending()[0].JSON); status != http.StatusServiceUnavailable {
				f.Errorf("got %d", status)
			}
		}
	})
}

func TestRefusedWebhookAddressEndsRun(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.api.Fail("setWebhook", badGateway, refuse(400, "Bad Request: bad webhook: An HTTPS URL must be provided for webhook"))
		err := f.adapter("http://bot.example/telegram").Run(f.Context(), f.core)
		if err == nil || !strings.Contains(err.Error(), "webhook.url") || !strings.Contains(err.Error(), "HTTPS") {
			f.Errorf("Run returned %v", err)
		}
	})
}

func TestFailedDeliveriesAreLogged(t *testing.T) {
	scenario(t, func(f *fixture) {
		a, _ := f.start(hookURL)
		f.api.Fail("getWebhookInfo", badGateway, page(200, "application/json", `{"ok":true,"result":{"url":"`+hookURL+
			`","last_error_message":"Connection refused","last_error_date":`+strconv.FormatInt(time.Now().Unix()+5, 10)+`}}`))
		pass(30 * time.Second)
		f.wantLink(a, false)
		pass(30 * time.Second)
		f.wantLink(a, true)
		f.wantLog("Connection refused")
	})
}

// In a rolling switch the old process, which still polls, removes the new one's webhook.
func TestWebhookComesBackAfterAPollerRemovedIt(t *testing.T) {
	scenario(t, func(f *fixture) {
		_, stopPolling := f.start("")
		a, _ := f.start(hookURL)
		pass(5 * time.Second)
		stopPolling()
		if hook := f.api.Webhook(); hook.URL != "" {
			f.Fatalf("the poller left the webhook %q", hook.URL)
		}
		f.api.Say(ann, annChat, "/play")
		pass(30 * time.Second)
		f.api.Deliver(a)
		f.wantCommands("play")
	})
}
