package discord_test

import (
	"context"
	"net/http"
	"sync"
	"testing"
	"time"

	"chat2048/bot/discord"
	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

// An exchange is an interaction as each side sees it.
type exchange struct {
	*fake.Interaction
	line  chat.Interaction
	board chat.MessageID
}

func (s *scene) pressed() exchange {
	m := s.post(lounge, text("board"))
	return exchange{s.Press(ann, m, "up"), s.responder(), chat.MessageID(m.ID)}
}

func (s *scene) typed(in fake.Channel) exchange {
	return exchange{Interaction: s.Command(ann, in, "play"), line: s.responder()}
}

func (x exchange) send(t *testing.T, v chat.View) chat.MessageID {
	t.Helper()
	id, err := x.line.Send(t.Context(), v)
	must(t, err)
	return id
}

func private(s string) chat.View { return chat.View{Text: s, Private: true} }

func TestPressIsAnsweredByItsRedraw(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		x := s.pressed()
		must(t, x.line.Edit(t.Context(), x.board, text("moved")))
		must(t, x.line.Acknowledge(t.Context(), ""))
		pass(time.Minute)
		equal(t, "answer", x.Answer(), 7)
		equal(t, "requests", len(s.Requests(fake.InteractionSecret)), 1)
		must(t, x.line.Acknowledge(t.Context(), "*psst"))
		equal(t, "messages", s.contents(lounge), []string{"moved", `*\*psst`})
	})
}

func TestAcknowledgementAndEditMayRace(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		for range 20 {
			x := s.pressed()
			var both sync.WaitGroup
			var errs [2]error
			both.Go(func() { errs[0] = x.line.Acknowledge(t.Context(), "") })
			both.Go(func() { errs[1] = x.line.Edit(t.Context(), x.board, text("moved")) })
			both.Wait()
			equal(t, "errors", errs, [2]error{})
			equal(t, "board", s.Message(string(x.board)).Content, "moved")
		}
		equal(t, "callbacks", len(s.Requests("callback")), 20)
	})
}

func TestNoticeIsPrivateAndPutsThePressedMessageOutOfReach(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		x := s.pressed()
		must(t, x.line.Acknowledge(t.Context(), "not yours"))
		equal(t, "answer", x.Answer(), 4)
		equal(t, "edit", kindOf(x.line.Edit(t.Context(), x.board, text("moved"))), "expired")
		equal(t, "messages", s.contents(lounge), []string{"board", "*not yours"})
	})
}

func TestCommandSendsAndEditsMessages(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		x := s.typed(lounge)
		must(t, x.line.Acknowledge(t.Context(), ""))
		first, second := x.send(t, private("a")), x.send(t, text("b"))
		must(t, x.line.Edit(t.Context(), first, private("c")))
		must(t, x.line.Edit(t.Context(), second, text("d")))
		equal(t, "messages", s.contents(lounge), []string{"*c", "d"})
		equal(t, "another message", kindOf(x.line.Edit(t.Context(), "5", text("e"))), "expired")

		s.Delete(string(second))
		equal(t, "a deleted message", kindOf(x.line.Edit(t.Context(), second, text("f"))), "gone")
		pass(time.Until(x.line.Expires()))
		must(t, x.line.Edit(t.Context(), first, private("g")))
		pass(time.Second)
		equal(t, "a late edit", kindOf(x.line.Edit(t.Context(), first, private("h"))), "expired")
	})
}

func TestVisitorRunsOutOfFollowUpsButCanStillEdit(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		x := s.typed(abroad)
		first := x.send(t, chat.View{Text: "board", Arrows: true})
		for range 5 {
			x.send(t, text("more"))
		}
		_, err := x.line.Send(t.Context(), text("too many"))
		equal(t, "the sixth follow-up", kindOf(err), "expired")
		must(t, x.line.Edit(t.Context(), first, text("moved")))
		pass(time.Second)
		equal(t, "requests to the channel", len(s.Requests("channels")), 0)
	})
}

func TestDisownedTokenIsNotUsedAgain(t *testing.T) {
	for _, fault := range []fake.Fault{refuse("callback", 404, 10062), refuse("webhooks", 404, 10015), refuse("webhooks", 401, 50027)} {
		play(t, func(t *testing.T, s *scene) {
			x := s.pressed()
			s.Fail(fault)
			_ = x.line.Acknowledge(t.Context(), "") // It fails in one of the cases.
			equal(t, "edit", kindOf(x.line.Edit(t.Context(), x.board, text("a"))), "expired")
			before := len(s.Requests(fake.InteractionSecret))
			equal(t, "the next edit", kindOf(x.line.Edit(t.Context(), x.board, text("a"))), "expired")
			pass(time.Minute)
			equal(t, "requests", len(s.Requests(fake.InteractionSecret)), before)
			must(t, s.edit(s.Message(string(x.board)), text("the bot's own token still works")))
		})
	}
}

func TestRepeatedDeliveryCountsAsAnswered(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		x := s.pressed()
		must(t, x.line.Acknowledge(t.Context(), "not yours"))
		for _, notice := range []string{"", "not yours"} {
			s.Deliver(x.Interaction)
			must(t, s.responder().Acknowledge(t.Context(), notice))
		}
		s.Deliver(x.Interaction)
		equal(t, "an edit, which must spare the notice", kindOf(s.responder().Edit(t.Context(), x.board, text("moved"))), "expired")
		equal(t, "messages", s.contents(lounge), []string{"board", "*not yours"})
	})
}

func TestAnswerThatTimedOutIsNeitherLostNorDoubled(t *testing.T) {
	type step func(context.Context, exchange) error
	redraw := func(ctx context.Context, x exchange) error { return x.line.Edit(ctx, x.board, text("moved")) }
	silence := func(ctx context.Context, x exchange) error { return x.line.Acknowledge(ctx, "") }
	notice := func(ctx context.Context, x exchange) error { return x.line.Acknowledge(ctx, "psst") }
	post := func(ctx context.Context, x exchange) error {
		id, err := x.line.Send(ctx, chat.View{Text: "draft", Key: "k"})
		if err != nil {
			return err
		}
		return x.line.Edit(ctx, id, text("new"))
	}
	for name, c := range map[string]struct {
		lost, next step
		want       []string
	}{
		"a redraw, again":        {redraw, redraw, []string{"moved"}},
		"silence, then a redraw": {silence, redraw, []string{"moved"}},
		"a notice, again":        {notice, notice, []string{"board", "*psst"}},
		"silence, then a notice": {silence, notice, []string{"board", "*psst"}},
		"a message, again":       {post, post, []string{"board", "new"}},
		"silence, then a post":   {silence, post, []string{"board", "new"}},
	} {
		for _, arrived := range []bool{true, false} {
			for _, pause := range []time.Duration{0, time.Minute} { // After the pause, the answer has been put off.
				play(t, func(t *testing.T, s *scene) {
					x := s.pressed()
					s.Fail(fake.Fault{Route: "callback", Served: arrived, Hang: true})
					equal(t, name+": the lost answer", kindOf(c.lost(briefly(t), x)), "passing")
					pass(pause)
					must(t, c.next(t.Context(), x))
					equal(t, name, s.contents(lounge), c.want)
				})
			}
		}
	}
}

func TestLateRetryFindsOutWhetherTheAnswerArrived(t *testing.T) {
	for arrived, want := range map[bool]string{true: "ok", false: "expired"} {
		play(t, func(t *testing.T, s *scene) {
			x := s.pressed()
			s.Fail(fake.Fault{Route: "callback", Served: arrived, Status: http.StatusBadGateway})
			s.Fail(refuse("callback", 404, 10062))
			equal(t, "the lost answer", kindOf(x.line.Edit(t.Context(), x.board, text("a"))), "passing")
			equal(t, "the retry", kindOf(x.line.Edit(t.Context(), x.board, text("b"))), want)
		})
	}
}

func TestSlowAnswerIsPutOffInTime(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		press, public, secret := s.pressed(), s.typed(annsDM), s.typed(managed)
		pass(10 * time.Second)
		equal(t, "answers", []int{press.Answer(), public.Answer(), secret.Answer()}, []int{6, 5, 5})

		must(t, press.line.Edit(t.Context(), press.board, text("moved")))
		equal(t, "the pressed message", s.contents(lounge), []string{"moved"})
		must(t, public.line.Edit(t.Context(), public.send(t, text("a")), text("b")))
		public.send(t, text("c"))
		equal(t, "a public answer", s.contents(annsDM), []string{"b", "c"})
		must(t, secret.line.Edit(t.Context(), secret.send(t, private("a")), private("b")))
		equal(t, "a private answer", s.contents(managed), []string{"*b"})
	})
}

func TestInteractionThatMissedItsTimeFailsWithoutARequest(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		x := s.pressed()
		s.Fail(fake.Fault{Route: "callback", Hang: true})
		began := time.Now()
		equal(t, "the redraw", kindOf(x.line.Edit(t.Context(), x.board, text("a"))), "expired")
		equal(t, "how long it was waited for", time.Since(began), 4*time.Second)
		_, err := x.line.Send(t.Context(), text("b"))
		equal(t, "a message", kindOf(err), "expired")
		equal(t, "a notice", kindOf(x.line.Acknowledge(t.Context(), "c")), "expired")
		pass(time.Minute)
		equal(t, "requests", len(s.Requests(fake.InteractionSecret)), 1)
	})
}

func TestMessageWhoseReceiptCameTooLateIsNotPostedTwice(t *testing.T) {
	for arrived, want := range map[bool]string{true: "ok", false: "expired"} {
		play(t, func(t *testing.T, s *scene) {
			x, v := s.typed(lounge), chat.View{Text: "board", Key: "k"}
			s.Fail(fake.Fault{Route: "callback", Served: arrived, Hang: true})
			_, err := x.line.Send(t.Context(), v)
			equal(t, "the first attempt", kindOf(err), "passing")
			_, err = x.line.Send(t.Context(), v)
			equal(t, "the second", kindOf(err), want)
			equal(t, "callbacks", len(s.Requests("callback")), 1)
			equal(t, "posted", len(s.contents(lounge)) == 1, arrived)
		})
	}
}

func TestHangOfDiscordPilesNothingUp(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, text("board"))
		s.Fail(fake.Fault{Route: "callback", Times: 1000, Hang: true})
		for range 1000 {
			s.Press(ann, m, "up")
		}
		presses := s.events()
		pass(5 * time.Second)
		for _, e := range presses {
			equal(t, "a late answer", kindOf(e.Responder.Acknowledge(t.Context(), "")), "expired")
		}
		equal(t, "presses", len(presses), 1000)
		equal(t, "requests", len(s.Requests("callback")), discord.MaxDeferrals)
	})
}

func TestInteractionRemovesWhatItCouldEdit(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		x := s.pressed()
		remover := x.line.(chat.Remover)
		must(t, remover.Remove(t.Context(), x.board))
		equal(t, "answer", x.Answer(), 6)
		must(t, remover.Remove(t.Context(), x.send(t, private("menu"))))
		equal(t, "messages", s.contents(lounge), nil)
		equal(t, "another message", kindOf(remover.Remove(t.Context(), "5")), "expired")
	})
}
