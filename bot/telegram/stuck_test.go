package telegram_test

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot"
	"chat2048/bot/internal/conversation"
	"chat2048/internal/telegramtest"
	"chat2048/store"
)

var cy = tgbotapi.User{ID: 13, FirstName: "Cy", LanguageCode: "en"}

// A venue is the real bot behind the stand-in. Unlike a [conversation.World] it also works on the
// real clock, which a test needs while the database holds a lock.
type venue struct {
	*fixture
	// deliver posts the pending updates to the webhook, if there is one.
	deliver func()
}

func newVenue(f *fixture, where store.Options, webhookURL string) venue {
	s, err := store.Open(f.Context(), where)
	if err != nil {
		f.Fatal(err)
	}
	b, err := bot.New(bot.Options{Store: s, Style: "text", Log: f.logger()})
	if err != nil {
		f.Fatal(err)
	}
	a := f.adapter(webhookURL)
	b.Add(a)
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = b.Run(ctx) })
	f.Cleanup(func() { stop(); running.Wait(); _ = s.Close() })
	v := venue{f, func() {}}
	if webhookURL != "" {
		v.await("the webhook", func() bool { return f.api.Webhook().URL != "" })
		v.deliver = func() {
			// Telegram repeats a delivery that fails. The bot may ask for that once.
			for range 2 {
				if f.api.Deliver(a) {
					return
				}
			}
			f.Fatal("the webhook keeps refusing an update")
		}
	}
	return v
}

func (v venue) await(what string, condition func() bool) {
	v.Helper()
	// This is less than the ten seconds for which a commit waits for a lock.
	if !v.api.Await(9*time.Second, condition) {
		v.Fatalf("waited in vain for %s", what)
	}
}

// board returns the newest board in a chat.
func (v venue) board(chat int64) (m telegramtest.Message, b conversation.Board) {
	for _, posted := range v.api.Messages(chat) {
		if read, ok := conversation.ReadBoard(conversation.Message{Text: posted.Text}); ok {
			m, b = posted, read
		}
	}
	return m, b
}

func (v venue) open(who tgbotapi.User) {
	v.Helper()
	v.api.Say(who, telegramtest.Place{Chat: who.ID}, "/play")
	v.deliver()
	v.await("a board", func() bool { m, _ := v.board(who.ID); return m.ID != 0 })
}

// push presses a legal move on a player's private board.
func (v venue) push(who tgbotapi.User) (press string) {
	v.Helper()
	m, b := v.board(who.ID)
	d, _ := b.Legal()
	for _, row := range m.Buttons {
		for _, button := range row {
			if strings.Contains(button.Text, conversation.Arrow(d)) {
				return v.api.Press(who, m, button.Data)
			}
		}
	}
	v.Fatalf("no arrow on %+v", m)
	return ""
}

func (v venue) awaitMoves(who tgbotapi.User, moves int) {
	v.Helper()
	v.await(who.FirstName+"'s move", func() bool { _, b := v.board(who.ID); return b.Moves == moves })
}

// othersPlayOn checks that Cy's move counts, though 150 updates lie between it and a press that cannot be saved.
func (v venue) othersPlayOn(stuckPress string) {
	v.Helper()
	for range 150 {
		v.api.Say(cy, group, "talk that is not for the bot")
	}
	v.push(cy)
	v.deliver()
	v.awaitMoves(cy, 1)
	v.await("the stuck player's notice", func() bool { toast, _ := v.api.Toast(stuckPress); return strings.Contains(toast, "not saved") })
	v.await("the confirmation", func() bool { return len(v.api.Pending()) == 0 })
}

// refusedGame plays on an inline message whose id is too long for either store's keys.
func refusedGame(f *fixture, where store.Options, webhookURL string) {
	v := newVenue(f, where, webhookURL)
	v.open(cy)
	query := v.api.Query(ann)
	v.deliver()
	v.await("the offer", func() bool { return len(v.api.Calls("answerInlineQuery")) > 0 })
	inline, _ := v.api.Choose(query)
	for len(inline.InlineID) < 40_000 {
		inline.InlineID += rand.Text()
	}
	v.othersPlayOn(v.api.Press(ann, inline, inline.Buttons[len(inline.Buttons)-1][0].Data))
}

func TestOthersPlayOnWhenTheFileRefusesOneGame(t *testing.T) {
	for _, webhookURL := range []string{"", hookURL} {
		scenario(t, func(f *fixture) {
			refusedGame(f, store.Options{Path: filepath.Join(f.TempDir(), "games.db")}, webhookURL)
		})
	}
}
