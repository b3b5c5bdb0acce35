package discord_test

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

func playActivity(t *testing.T, secret string, test func(*testing.T, *scene)) {
	t.Helper()
	stage(t, func(t *testing.T, s *scene) {
		s.options.AppURL, s.options.ClientSecret = "https://play.example/", secret
		s.Change(func(set *fake.Settings) { set.Activities, set.Verified = true, true })
		s.start()
		test(t, s)
	})
}

func proof(code, instance string) string { return "code=" + code + "&instance=" + instance }

func TestTheInstanceTellsAPlayersChannel(t *testing.T) {
	playActivity(t, fake.ClientSecret, func(t *testing.T, s *scene) {
		who := fake.User{ID: "11", Name: "Ann", Locale: "ru"}
		got, err := s.adapter.Prove(t.Context(), proof(s.Authorize(who), s.Join(who, lounge))+"&channel_id=999")
		want := chat.Visit{User: chat.User{ID: "11", Name: "Ann", Locale: "ru"}, Chat: chat.Chat{ID: "100", Server: "1", Visiting: true}, Grant: got.Grant}
		if diff := cmp.Diff(want, got); err != nil || diff != "" || !strings.HasPrefix(got.Grant, fake.AccessSecret) {
			t.Errorf("Prove: %v, with the grant %q\n%s", err, got.Grant, diff)
		}
	})
}

func TestAnInstanceMayBeLateInListingAPlayer(t *testing.T) {
	playActivity(t, fake.ClientSecret, func(t *testing.T, s *scene) {
		instance := s.Join(bo, lounge)
		time.AfterFunc(time.Second, func() { s.Join(ann, lounge) })
		if _, err := s.adapter.Prove(t.Context(), proof(s.Authorize(ann), instance)); err != nil {
			t.Error(err)
		}
	})
}

func TestWrongProofProvesNobody(t *testing.T) {
	playActivity(t, fake.ClientSecret, func(t *testing.T, s *scene) {
		instance, used := s.Join(ann, lounge), s.Authorize(ann)
		if _, err := s.adapter.Prove(t.Context(), proof(used, instance)); err != nil {
			t.Fatal(err)
		}
		for why, wrong := range map[string]string{
			"none":                    "",
			"a used code":             proof(used, instance),
			"not in the instance":     proof(s.Authorize(bo), instance),
			"no such instance":        proof(s.Authorize(ann), "i-999"),
			"a path for the instance": proof(s.Authorize(ann), "../commands"),
		} {
			if _, err := s.adapter.Prove(t.Context(), wrong); !errors.Is(err, chat.ErrUnproven) {
				t.Errorf("%s: got %v", why, err)
			}
		}
		s.Fail(fake.Fault{Route: "oauth2/token", Status: http.StatusBadGateway})
		if _, err := s.adapter.Prove(t.Context(), proof(s.Authorize(ann), instance)); err == nil || errors.Is(err, chat.ErrUnproven) {
			t.Errorf("an outage is worth another attempt, but gave %v", err)
		}
	})
}

func TestAWrongClientSecretIsNamedAndStopsNothingElse(t *testing.T) {
	playActivity(t, "stale-secret", func(t *testing.T, s *scene) {
		if _, err := s.adapter.Prove(t.Context(), proof(s.Authorize(ann), s.Join(ann, lounge))); !errors.Is(err, chat.ErrUnproven) {
			t.Errorf("Prove: %v", err)
		}
		if log := s.log.String(); !strings.Contains(log, "discord.client_secret") || strings.Contains(log, "stale-secret") {
			t.Errorf("the log is:\n%s", log)
		}
		if err := s.pressed().line.(chat.AppLauncher).LaunchApp(t.Context()); !errors.Is(err, chat.ErrNoLaunch) {
			t.Errorf("a launch that nobody can sign in to: %v", err)
		}
		if _, err := s.adapter.CheckApp(t.Context()); err == nil || !strings.Contains(err.Error(), "discord.client_secret") {
			t.Errorf("CheckApp: %v", err)
		}
		if _, err := s.adapter.Send(t.Context(), chat.Place{Chat: lounge.ID}, chat.View{Text: "still here"}); err != nil {
			t.Error(err)
		}
	})
}

func TestWrongCodesKeepNoPlayerOut(t *testing.T) {
	playActivity(t, fake.ClientSecret, func(t *testing.T, s *scene) {
		var strangers sync.WaitGroup
		defer strangers.Wait()
		signInDuringFlood := func(who fake.User, after time.Duration) {
			t.Helper()
			for range 200 {
				strangers.Go(func() { _, _ = s.adapter.Prove(t.Context(), proof("wrong", "i-999")) })
			}
			synctest.Wait()
			time.Sleep(after)
			began := time.Now()
			if _, err := s.adapter.Prove(t.Context(), proof(s.Authorize(who), s.Join(who, lounge))); err != nil || time.Since(began) > 2*time.Second {
				t.Errorf("%s waited %v: %v", who.Name, time.Since(began), err)
			}
		}
		signInDuringFlood(bo, 200*time.Millisecond) // the page's second attempt
		if err := s.pressed().line.(chat.AppLauncher).LaunchApp(t.Context()); err != nil {
			t.Fatal(err)
		}
		signInDuringFlood(ann, 0)
	})
}
