package telegram

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

// maxLaunchAge is how old launch data may be. A client that reopens the app can reuse its launch data for up to a day.
const maxLaunchAge = 24 * time.Hour

var _ interface {
	chat.AppHost
	chat.AppLinker
} = (*Adapter)(nil)

// HostsApp reports whether the app has an address.
func (a *Adapter) HostsApp() bool { return a.appURL != "" }

// AppSetup lets Telegram's web clients frame the app.
func (a *Adapter) AppSetup(context.Context) chat.AppSetup {
	setup := chat.AppSetup{Framers: []string{"https://*.telegram.org"}}
	if me := a.me.Load(); me != nil {
		setup.Invite = profileLink(me.Username)
		if me.HasMainApp {
			setup.Invite += "?startapp"
		}
	}
	return setup
}

// AppButton returns a Mini App button in a private chat. Telegram allows no such button in a group, so there AppButton
// returns a link to the Main Mini App, if the bot has one.
func (a *Adapter) AppButton(link string, private bool) (chat.Button, bool) {
	if private {
		return chat.Button{URL: a.appURL + "?game=" + link, OpensApp: true}, true
	}
	me := a.me.Load()
	if me == nil || !me.HasMainApp {
		return chat.Button{}, false
	}
	return chat.Button{URL: profileLink(me.Username) + "?startapp=" + link}, true
}

// Prove checks the signature on a Mini App's launch data. The data names a user but no group, so the visit is to their private chat.
func (a *Adapter) Prove(_ context.Context, proof string) (chat.Visit, error) {
	fields, err := url.ParseQuery(proof)
	if err != nil || !isSigned(fields, a.client.token) {
		return chat.Visit{}, fmt.Errorf("%w: the launch data is not signed", chat.ErrUnproven)
	}
	signed, _ := strconv.ParseInt(fields.Get("auth_date"), 10, 64) // A missing date reads as 1970, which is too old.
	if time.Since(time.Unix(signed, 0)).Abs() > maxLaunchAge {
		return chat.Visit{}, fmt.Errorf("%w: the launch data is old", chat.ErrUnproven)
	}
	var user tgbotapi.User
	if transport.UnmarshalLeniently([]byte(fields.Get("user")), &user) != nil || user.ID == 0 {
		return chat.Visit{}, fmt.Errorf("%w: the launch data names no user", chat.ErrUnproven)
	}
	return chat.Visit{User: newUser(&user), Chat: chat.Chat{ID: decimal(user.ID), Private: true}, Link: fields.Get("start_param")}, nil
}

// isSigned reports whether the field "hash" is Telegram's signature of all the other fields.
func isSigned(fields url.Values, token string) bool {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if len(fields[name]) != 1 {
			return false
		}
		if name != "hash" {
			lines = append(lines, name+"="+fields.Get(name))
		}
	}
	given, err := hex.DecodeString(fields.Get("hash"))
	return err == nil && hmac.Equal(given, sign(sign([]byte("WebAppData"), token), strings.Join(lines, "\n")))
}

// sign returns the HMAC-SHA256 of a text.
func sign(key []byte, text string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

// CheckApp lists what is still to be done before the app opens everywhere on Telegram.
func (a *Adapter) CheckApp(ctx context.Context) (missing []string, err error) {
	defer a.client.http.CloseIdleConnections()
	if err := a.identify(ctx); err != nil {
		return nil, explain(err)
	}
	if !a.me.Load().HasMainApp {
		missing = append(missing, "the Main Mini App is off, so a group's Swipe button leads through the private chat: "+
			"in @BotFather, enable it under Bot Settings, Configure Mini App, with the address "+a.appURL)
	}
	return missing, nil
}
