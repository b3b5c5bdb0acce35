package telegram_test

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
	"chat2048/bot/telegram"
	"chat2048/internal/telegramtest"
)

func TestNewNamesTheBadSetting(t *testing.T) {
	for _, c := range []struct {
		setting string
		options telegram.Options
	}{
		{"telegram.token", telegram.Options{}},
		{"telegram.token", telegram.Options{Token: telegramtest.Token + "\nx"}},
		{"telegram.token", telegram.Options{Token: telegramtest.Token + "/x"}},
		{"telegram.api_url", telegram.Options{Token: telegramtest.Token, APIURL: "localhost:8081"}},
		{"webhook.url", telegram.Options{Token: telegramtest.Token, WebhookURL: "bot.example/telegram"}},
	} {
		_, err := telegram.New(c.options)
		if err == nil || !strings.Contains(err.Error(), c.setting) || strings.Contains(err.Error(), telegramtest.Secret) {
			t.Errorf("a bad %s gave %v", c.setting, err)
		}
	}
}

func TestCheckOverLoopback(t *testing.T) {
	server := httptest.NewServer(telegramtest.NewServer())
	defer server.Close()
	check := func(token string) (string, []string, error) {
		a, err := telegram.New(telegram.Options{Token: token, APIURL: server.URL + "/"})
		if err != nil {
			t.Fatal(err)
		}
		return a.Check(t.Context())
	}
	name, links, err := check(" " + telegramtest.Token + "\n")
	if want := []string{"https://t.me/FakeTilesBot", "https://t.me/FakeTilesBot?startgroup"}; err != nil || name != "@FakeTilesBot" || !slices.Equal(links, want) {
		t.Errorf("Check() = %q, %q, %v", name, links, err)
	}
	if _, _, err := check(telegramtest.Token + "x"); err == nil || !strings.Contains(err.Error(), "token was refused") {
		t.Errorf("with a wrong token: %v", err)
	}
}

func TestPrivateLinkNeedsTheBotsName(t *testing.T) {
	scenario(t, func(f *fixture) {
		if link := f.adapter("").PrivateLink("daily"); link != "" {
			f.Errorf("before Run: %q", link)
		}
		a, _ := f.start("")
		if link := a.PrivateLink("daily"); link != "https://t.me/FakeTilesBot?start=daily" {
			f.Errorf("during Run: %q", link)
		}
	})
}

func TestPacesStayWithinTelegramsLimits(t *testing.T) {
	traits := new(telegram.Adapter).Traits()
	for _, c := range []struct {
		pace           chat.Pace
		writes         int
		window, jitter time.Duration
	}{
		{traits.GroupPace, 20, time.Minute, 2500 * time.Millisecond},
		{traits.PrivatePace, 15, 10 * time.Second, 900 * time.Millisecond},
	} {
		if most := c.pace.Burst + int((c.window+c.jitter)/c.pace.Every); most > c.writes {
			t.Errorf("%+v allows %d writes in %v", c.pace, most, c.window)
		}
	}
}

func TestMenusAreLocalisedAndHoldNothingUp(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.api.Fail("setMyCommands", flood(60), badGateway)
		f.api.Say(ann, annChat, "/play")
		f.start("")
		f.wantCommands("play")
		pass(2 * time.Minute)
		for language, want := range map[string][2]string{"": {"Play", "Help"}, "pt": {"Jogar", "Ajuda"}, "zh": {"开始", "Help"}} {
			got := f.api.Menu(language)
			if !slices.Equal(got, []tgbotapi.BotCommand{{Command: "play", Description: want[0]}, {Command: "help", Description: want[1]}}) {
				f.Errorf("the menu for %q is %v", language, got)
			}
		}
	})
}

func TestRefusedMenuCostsOnlyItsLanguage(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.api.Fail("setMyCommands", refuse(400, "Bad Request: BOT_COMMAND_INVALID"))
		f.start("")
		f.wantLog("BOT_COMMAND_INVALID")
		if f.api.Menu("zh") == nil {
			f.Error("the later menus were not set")
		}
	})
}

func TestModeratorsAreCachedForAMinute(t *testing.T) {
	scenario(t, func(f *fixture) {
		a, in := f.adapter(""), chat.Place{Chat: "-500", Topic: "77"}
		want := func(user chat.UserID, moderator bool, calls int) {
			f.Helper()
			got, err := a.IsModerator(f.Context(), in, user)
			if n := len(f.api.Calls("getChatAdministrators")); err != nil || got != moderator || n != calls {
				f.Errorf("IsModerator(%s) = %v, %v after %d calls", user, got, err, n)
			}
		}
		f.api.SetAdmins(group.Chat, ann.ID)
		want("11", true, 1)
		want("12", false, 1)
		f.api.SetAdmins(group.Chat, bo.ID)
		pass(59 * time.Second)
		want("12", false, 1)

		pass(time.Second)
		f.api.Fail("getChatAdministrators", badGateway)
		if got, err := a.IsModerator(f.Context(), in, "11"); got || err == nil {
			f.Errorf("in an outage: %v, %v", got, err)
		}
		want("11", false, 3)
		want("12", true, 3)
	})
}

func TestAdminWhomTheListLeavesOutIsAskedAbout(t *testing.T) {
	scenario(t, func(f *fixture) {
		a := f.adapter("")
		f.api.SetAnonymousAdmins(group.Chat, ann.ID, bo.ID)
		f.api.Fail("getChatMember", refuse(400, "Bad Request: CHAT_ADMIN_REQUIRED"), badGateway)
		for _, c := range []struct {
			user             chat.UserID
			moderator, fails bool
		}{{"12", false, false}, {"11", false, true}, {"11", true, false}, {"11", true, false}, {"13", false, false}} {
			if got, err := a.IsModerator(f.Context(), chat.Place{Chat: "-500"}, c.user); got != c.moderator || (err != nil) != c.fails {
				f.Errorf("%+v: got %v, %v", c, got, err)
			}
		}
		if n := len(f.api.Calls("getChatMember")); n != 4 {
			f.Errorf("%d calls, want the repeated question answered from memory", n)
		}
	})
}

func TestDescriptionIsSetInEachLanguage(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("")
		var got []string
		for _, c := range slices.Concat(f.api.Calls("setMyDescription"), f.api.Calls("setMyShortDescription")) {
			got = append(got, c.Params["language_code"]+"|"+c.Params["description"]+"|"+c.Params["short_description"])
		}
		if want := []string{"|Slide tiles|", "pt|Deslize|", "||2048"}; !slices.Equal(got, want) {
			f.Errorf("set %q, want %q", got, want)
		}
	})
}
