package telegram_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/conversation"
	"chat2048/bot/telegram"
	"chat2048/internal/telegramtest"
)

func TestConversationByPolling(t *testing.T) {
	conversation.Run(t, func(t *testing.T) conversation.Driver { return newDriver(newFixture(t), "") })
}

func TestConversationByWebhook(t *testing.T) {
	conversation.Run(t, func(t *testing.T) conversation.Driver { return newDriver(newFixture(t), hookURL) })
}

// elsewhere is the room of the inline messages: some chat that the bot is not in.
const elsewhere = conversation.Private + 1

// A driver is a [conversation.Driver] for the stand-in.
type driver struct {
	*fixture
	// webhookURL is used at the bot's next start.
	webhookURL string
	// held keeps updates from the webhook.
	held    bool
	group   telegramtest.Place
	current *telegram.Adapter
	presses map[int][]string
}

func newDriver(f *fixture, webhookURL string) *driver {
	d := &driver{fixture: f, webhookURL: webhookURL, group: group, presses: map[int][]string{}}
	f.api.SetAdmins(group.Chat, 1)
	f.Cleanup(func() {
		for who, presses := range d.presses {
			for _, press := range presses {
				if _, answered := f.api.Toast(press); !answered {
					f.Errorf("a press of player %d was never answered", who)
				}
			}
		}
	})
	return d
}

func (d *driver) Platform() chat.Platform {
	d.current = d.adapter(d.webhookURL)
	return d.current
}

// deliver posts each waiting update to the webhook three times: first with a wrong secret, and then twice.
func (d *driver) deliver() {
	if d.webhookURL == "" || d.held {
		return
	}
	for _, u := range d.api.Pending() {
		forged := telegramtest.Webhook{Secret: "a guess"}.Post(d.current, u.JSON)
		if genuine := d.api.Webhook().Post(d.current, u.JSON); forged != http.StatusUnauthorized || genuine != http.StatusOK {
			d.Fatalf("a wrong secret got %d, and the right one %d", forged, genuine)
		}
	}
	if !d.api.Deliver(d.current) {
		d.Fatal("a repeated delivery was refused")
	}
}

func userOf(who conversation.Person) tgbotapi.User {
	return tgbotapi.User{ID: int64(who.ID), FirstName: who.Name, LanguageCode: "en"}
}

func (d *driver) place(who conversation.Person, in conversation.Room) telegramtest.Place {
	return map[conversation.Room]telegramtest.Place{conversation.Group: d.group, conversation.Private: {Chat: int64(who.ID)}}[in]
}

func (d *driver) Type(who conversation.Person, in conversation.Room, c conversation.Command) {
	text := "/" + c.Name
	if in == conversation.Group {
		text += "@" + telegramtest.Username
	}
	for _, o := range c.Options {
		text += " " + o.Value
	}
	var changes []func(*telegramtest.Incoming)
	if c.Target != nil {
		changes = append(changes, telegramtest.ReplyingTo(userOf(*c.Target)))
	}
	d.api.Say(userOf(who), d.place(who, in), text, changes...)
	d.deliver()
}

func (d *driver) Press(who conversation.Person, m conversation.Message, b conversation.Button) {
	if payload, ok := strings.CutPrefix(b.URL, "https://t.me/"+telegramtest.Username+"?start="); ok {
		d.Type(who, conversation.Private, conversation.Command{Name: "start", Options: []conversation.Option{{Value: payload}}})
		return
	}
	on := telegramtest.Message{Place: d.place(who, m.Room), InlineID: m.ID}
	if m.Room != elsewhere {
		on.InlineID = ""
		on.ID, _ = strconv.ParseInt(m.ID, 10, 64)
	}
	d.presses[who.ID] = append(d.presses[who.ID], d.api.Press(userOf(who), on, b.Data))
	d.deliver()
}

func (d *driver) Messages(who conversation.Person, in conversation.Room) (seen []conversation.Message) {
	place := d.place(who, in)
	for _, m := range d.api.Messages(place.Chat) {
		if m.Place != place {
			continue
		}
		shown := conversation.Message{ID: m.InlineID, Room: in, Text: strings.NewReplacer(chat.PlayerTextStart, "", chat.PlayerTextEnd, "").Replace(m.Text), File: m.File.Data}
		if in != elsewhere {
			shown.ID = strconv.FormatInt(m.ID, 10)
		}
		for _, b := range slices.Concat(m.Buttons...) {
			shown.Buttons = append(shown.Buttons, conversation.Button{Label: b.Text, Data: b.Data, URL: b.URL})
		}
		seen = append(seen, shown)
	}
	return seen
}

func (d *driver) Toasts(who conversation.Person) (toasts []string) {
	for _, press := range d.presses[who.ID] {
		if toast, _ := d.api.Toast(press); toast != "" {
			toasts = append(toasts, toast)
		}
	}
	return toasts
}
