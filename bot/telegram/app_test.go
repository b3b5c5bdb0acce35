package telegram_test

import (
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"chat2048/bot/internal/chat"
	"chat2048/bot/telegram"
	"chat2048/internal/telegramtest"
)

const appURL = "https://play.example/"

func (f *fixture) appHost(token string) *telegram.Adapter {
	f.Helper()
	a, err := telegram.New(telegram.Options{Token: token, APIURL: "http://127.0.0.1:1", AppURL: appURL, Log: f.logger()})
	if err != nil {
		f.Fatal(err)
	}
	a.ConnectTo(f.api)
	return a
}

// The launch data was signed by another implementation, and has fields that the adapter does not read.
func TestLaunchDataProvesItsUser(t *testing.T) {
	const data = "user=%7B%22id%22%3A42%2C%22first_name%22%3A%22A%20%2B%5C%2F%C3%A9%22%7D&chat_instance=-7&chat_type=group&start_param=g1" +
		"&auth_date=1800000000&signature=c2ln&hash=81e974091348e04036603cb8500b40481519caa1a6492ba525df94583b4e7b74"
	scenario(t, func(f *fixture) {
		a := f.appHost("123456:TEST")
		pass(time.Until(time.Unix(1800000000, 0).Add(23 * time.Hour)))
		got, err := a.Prove(f.Context(), data)
		want := chat.Visit{User: chat.User{ID: "42", Name: "A +/é"}, Chat: chat.Chat{ID: "42", Private: true}, Link: "g1"}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			f.Errorf("Prove: %v\n%s", err, diff)
		}
		refused := func(why, data string) {
			if _, err := a.Prove(f.Context(), data); !errors.Is(err, chat.ErrUnproven) || strings.Contains(err.Error(), "81e97") {
				f.Errorf("%s: got %v", why, err)
			}
		}
		refused("none", "")
		refused("another link", strings.Replace(data, "g1", "g2", 1))
		refused("a field left out", strings.Replace(data, "&signature=c2ln", "", 1))
		refused("a field repeated", data+"&user="+url.QueryEscape(`{"id":43}`))
		refused("another bot's", telegramtest.LaunchData(ann, "", time.Now()))
		pass(2 * time.Hour)
		refused("old", data)
	})
}

func TestAGroupHasAnAppButtonOnlyWithTheMainMiniApp(t *testing.T) {
	scenario(t, func(f *fixture) {
		a := f.appHost(telegramtest.Token)
		missing, err := a.CheckApp(f.Context())
		if _, ok := a.AppButton("x", false); ok || err != nil || len(missing) != 1 || !strings.Contains(missing[0], "BotFather") {
			f.Errorf("without it: a button is %v, and check says %q, %v", ok, missing, err)
		}
		f.api.EnableMainApp()
		missing, err = a.CheckApp(f.Context())
		if b, _ := a.AppButton("x", false); b.URL != "https://t.me/"+telegramtest.Username+"?startapp=x" || b.OpensApp || err != nil || missing != nil {
			f.Errorf("with it: the button is %+v, and check says %q, %v", b, missing, err)
		}
	})
}

func TestAPrivateChatHasAMiniAppButton(t *testing.T) {
	scenario(t, func(f *fixture) {
		a := f.appHost(telegramtest.Token)
		b, _ := a.AppButton("x", true)
		if _, err := a.Send(f.Context(), chat.Place{Chat: "11"}, chat.View{Text: "a board", Buttons: [][]chat.Button{{b}}}); err != nil {
			f.Fatal(err)
		}
		if got := f.api.Messages(11)[0].Buttons[0][0]; got.WebApp.URL != appURL+"?game=x" || got.URL != "" {
			f.Errorf("the button is %+v", got)
		}
	})
}
