package telegram_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot"
	"chat2048/bot/internal/conversation"
	"chat2048/internal/telegramtest"
)

const (
	inTheGroup = conversation.Group
	alone      = conversation.Private
)

// withBot runs a test on the real bot and a store of its own.
func withBot(t *testing.T, webhookURL string, test func(*driver, *conversation.World), change ...func(*bot.Options)) {
	t.Helper()
	scenario(t, func(f *fixture) {
		d := newDriver(f, webhookURL)
		test(d, conversation.New(f.T, d, append(change, func(o *bot.Options) { o.Log = f.logger() })...))
	})
}

// open has Ann start the chat's game.
func open(w *conversation.World, in conversation.Room, options ...string) conversation.Board {
	w.T.Helper()
	w.Type(w.Ann, in, "play", options...)
	return w.Board(w.Ann, "", in)
}

func wantMoves(w *conversation.World, b conversation.Board, moves int) conversation.Board {
	w.T.Helper()
	b = w.Board(w.Ann, "", b.Room)
	if b.Moves != moves {
		w.T.Fatalf("want %d moves on:\n%s", moves, b.Text)
	}
	return b
}

// The driver sends each update with a wrong secret too, and twice with the right one.
func TestWholeGameOverTheWebhook(t *testing.T) {
	withBot(t, hookURL, func(d *driver, w *conversation.World) {
		b := w.Play(w.Ann, open(w, alone, "size:3"), 5)

		d.held = true
		w.Push(w.Ann, b)
		update := d.api.Pending()[0].JSON
		if status := d.api.Webhook().Post(d.current, update); status != http.StatusOK {
			d.Fatalf("the press got %d", status)
		}
		w.Stop() // and Telegram never saw that answer
		if d.api.Deliver(d.current) {
			d.Fatal("a bot that had stopped took an update")
		}
		w.Start()
		d.held = false
		d.deliver()
		w.Pass(time.Second)

		b = w.Finish(w.Ann, wantMoves(w, b, 6))
		w.Type(w.Ann, alone, "stats").Says(conversation.Figure(b.Score))
	})
}

func TestSwitchingBetweenPollingAndTheWebhookLosesNothing(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		b := open(w, alone)
		for _, next := range []string{hookURL, "", hookURL, ""} {
			b = w.Play(w.Ann, b, 2)
			w.Stop()
			d.held = true
			w.Push(w.Ann, b)
			d.webhookURL, d.held = next, false
			w.Start()
			d.deliver()
			w.Pass(time.Second)
			b = wantMoves(w, b, b.Moves+1)
			d.wantPending(0)
		}
	})
}

func TestPressThatCameByWebhookAndAgainByPollCountsOnce(t *testing.T) {
	withBot(t, hookURL, func(d *driver, w *conversation.World) {
		b := open(w, alone)
		d.held = true
		w.Push(w.Ann, b)
		d.api.Webhook().Post(d.current, d.api.Pending()[0].JSON)
		d.webhookURL = ""
		w.Restart()
		d.wantPending(0)
		wantMoves(w, b, 1)
	})
}

func TestInlineGame(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		query := d.api.Query(userOf(w.Ann))
		w.Pass(time.Second)
		if _, ok := d.api.Choose(query); !ok {
			d.Fatal("nothing was offered")
		}
		b := w.Board(w.Ann, w.Ann.Name, elsewhere)
		if w.Push(w.Bo, b).Text == "" {
			d.Error("Bo got no notice on Ann's board")
		}
		b = w.Play(w.Ann, b, 5)
		w.Restart()
		b = w.Finish(w.Ann, b)
		w.Type(w.Ann, alone, "stats").Says(conversation.Figure(b.Score))

		d.api.Choose(query)
		if second := w.Board(w.Ann, "", elsewhere); second.ID == b.ID {
			d.Fatal("the result was not posted again")
		} else {
			w.Push(w.Ann, second)
			w.Play(w.Ann, w.Again(w.Ann, second), 2)
			if w.Again(w.Ann, b).Text != b.Text {
				d.Error("the second message drives the first")
			}
		}
	})
}

func TestInlineBoardNeverHasAPicture(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		query := d.api.Query(userOf(w.Ann))
		w.Pass(time.Second)
		d.api.Choose(query)
		for _, arrow := range []string{"⬅", "⬇", "➡"} {
			w.Tap(w.Ann, elsewhere, arrow)
		}
		w.Sees(w.Ann, elsewhere).Says("Moves").Omits("Moves 0")
		if n := len(d.api.Calls("editMessageMedia")); n != 0 {
			d.Errorf("%d uploads", n)
		}
	}, func(o *bot.Options) { o.Style = "auto" })
}

func TestGroupTurnedSupergroupKeepsItsGame(t *testing.T) {
	const supergroup = -1001234567890123
	for name, learn := range map[string]func(*driver, *conversation.World, conversation.Board) (moves int){
		"from the notices": func(d *driver, w *conversation.World, _ conversation.Board) int {
			d.api.AnnounceMigration(userOf(w.Ann), group.Chat, supergroup)
			return 0
		},
		"from a failed edit, and then the notices": func(d *driver, w *conversation.World, b conversation.Board) int {
			w.Push(w.Ann, b)
			w.Pass(5 * time.Second)
			if len(d.api.Messages(supergroup)) != 1 {
				d.Error("the board did not follow the chat")
			}
			d.api.AnnounceMigration(userOf(w.Ann), group.Chat, supergroup)
			return 1
		},
	} {
		t.Run(name, func(t *testing.T) {
			withBot(t, "", func(d *driver, w *conversation.World) {
				b := w.Play(w.Bo, w.Play(w.Ann, open(w, inTheGroup), 3), 2)
				d.api.Migrate(group.Chat, supergroup)
				moves := b.Moves + learn(d, w, b)
				w.Pass(5 * time.Second)
				w.Restart()
				d.group.Chat = supergroup
				w.Play(w.Bo, wantMoves(w, open(w, inTheGroup), moves), 2)
				w.Type(w.Bo, inTheGroup, "stats").Says("Together: 4 moves")
			})
		})
	}
}

func TestEachTopicHasItsOwnGame(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		d.group.Topic = 77
		w.Play(w.Ann, open(w, inTheGroup), 3)
		d.group.Topic = 0
		wantMoves(w, open(w, inTheGroup), 0)
		d.group.Topic = 77
		wantMoves(w, open(w, inTheGroup), 3)
	})
}

func TestDeletedBoardComesBackInItsTopic(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		d.group.Topic = 77
		b := open(w, inTheGroup)
		d.api.Delete(d.only())
		d.group.Topic = 0 // a press on a deleted message names no topic
		w.Push(w.Ann, b)
		w.Pass(time.Second)
		d.group.Topic = 77
		wantMoves(w, b, 1)
	})
}

func TestBlockedBotStopsWritingUntilItIsUsedAgain(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		b := open(w, alone)
		d.api.Fail("editMessageText", refuse(403, "Forbidden: bot was blocked by the user"))
		w.Push(w.Ann, b)
		w.Restart()
		w.Pass(10 * time.Minute)
		if n := len(d.api.Calls("editMessageText")) + len(d.api.Calls("sendMessage")); n != 2 {
			d.Errorf("%d writes, want the board and one edit", n)
		}
		wantMoves(w, open(w, alone), 1)
	})
}

func TestGroupWithoutPhotosIsToldAndGetsText(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		d.api.Fail("sendPhoto", refuse(400, "Bad Request: not enough rights to send photos to the chat"))
		w.Type(w.Ann, inTheGroup, "play")
		w.Pass(5 * time.Second)
		w.Sees(w.Ann, inTheGroup).Says("Send Photos", "Moves 0")
	}, func(o *bot.Options) { o.Style = "auto" })
}

func TestAnonymousAdminIsNoPlayer(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		anonymously := func(text string) conversation.Heard {
			return w.During(w.Ann, func() {
				d.api.Say(tgbotapi.User{ID: 1087968824, IsBot: true, FirstName: "Group"}, group, text,
					func(m *telegramtest.Incoming) { m.SenderChat = m.Chat })
			})
		}
		b := w.Play(w.Cy, w.Play(w.Bo, open(w, inTheGroup), 2), 2)
		if anonymously("/move ldru").Omits("Moves").Text == "" {
			d.Error("the command got no answer")
		}
		wantMoves(w, b, 4)
		anonymously("/new").Says("Moves 0")
	})
}

func TestAnonymousAdminUsesTheMenuThatTheyOpened(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		d.api.SetAdmins(group.Chat)
		d.api.SetAnonymousAdmins(group.Chat, userOf(w.Ann).ID)
		d.api.Say(tgbotapi.User{ID: 1087968824, IsBot: true}, group, "/settings", func(m *telegramtest.Incoming) { m.SenderChat = m.Chat })
		w.Pass(time.Second)
		menu := d.only()
		for _, who := range []conversation.Person{w.Bo, w.Ann} {
			d.api.Press(userOf(who), menu, menu.Buttons[0][0].Data)
			w.Pass(5 * time.Second)
			if obeyed := d.only().Text != menu.Text; obeyed != (who.Name == w.Ann.Name) {
				d.Errorf("the menu obeyed %s: %v", who.Name, obeyed)
			}
		}
	})
}

func TestBoardsStayInAChannelsCommentsAndDirectMessages(t *testing.T) {
	for _, places := range [][]telegramtest.Place{
		{{Chat: group.Chat, Post: 30}, {Chat: group.Chat, Post: 31}},
		{{Chat: group.Chat, Direct: 11}, {Chat: group.Chat, Direct: 12}},
	} {
		withBot(t, "", func(d *driver, w *conversation.World) {
			for _, d.group = range places {
				b := w.Play(w.Ann, wantMoves(w, open(w, inTheGroup), 0), 2)
				w.Restart()
				wantMoves(w, w.Play(w.Ann, b, 1), 3)
				all := d.api.Messages(group.Chat)
				if landed := all[len(all)-1].Place; landed != d.group {
					d.Errorf("the board is in %+v, want %+v", landed, d.group)
				}
			}
		})
	}
}

func TestReplyToACommentStaysAmongTheComments(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		d.group.Post = 30
		d.api.Say(userOf(w.Ann), d.group, "/duel", telegramtest.ReplyingTo(userOf(w.Bo)))
		w.Pass(time.Second)
		if m := d.only(); m.Place != d.group || !strings.Contains(m.Text, w.Bo.Name) {
			d.Errorf("the challenge is %+v", m)
		}
	})
}

func TestPacedGroupStaysWithinTwentyWritesAMinute(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		b := open(w, inTheGroup, "size:6")
		for i := range 400 {
			w.Press(w.Ann, b.Message, []string{"⬅", "⬇", "➡", "⬆"}[i%4])
			if i%40 == 0 {
				w.Type(w.Bo, inTheGroup, "help")
			}
		}
		w.Pass(time.Minute)
		writes := append(d.api.Calls("editMessageText"), d.api.Calls("sendMessage")...)
		for _, first := range writes {
			n := 0
			for _, c := range writes {
				if since := c.At.Sub(first.At); since >= 0 && since <= time.Minute {
					n++
				}
			}
			if n > 20 {
				d.Fatalf("%d writes in a minute", n)
			}
		}
		toasts := d.Toasts(w.Ann)
		b = w.Again(w.Ann, b)
		if b.Moves < 350 || len(toasts) < 300 || !strings.Contains(toasts[len(toasts)-1], conversation.Figure(b.Score)) {
			d.Errorf("after %d toasts the board is:\n%s", len(toasts), b.Text)
		}
	}, func(o *bot.Options) { o.Pacing = true })
}
