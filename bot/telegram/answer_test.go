package telegram_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/internal/telegramtest"
)

// press starts an adapter and presses a button. It returns the press's id and its responder.
func (f *fixture) press() (string, chat.Responder) {
	id := f.api.Press(ann, telegramtest.Message{Place: annChat, ID: 5}, "left")
	f.start("")
	return id, f.core.Events()[0].Responder
}

func TestPressIsAnsweredOnceWithAToastThatFits(t *testing.T) {
	scenario(t, func(f *fixture) {
		id, responder := f.press()
		f.must(responder.Acknowledge(f.Context(), "<b>"+strings.Repeat("🎲", 150)))
		f.must(responder.Acknowledge(f.Context(), "again"))
		if toast, _ := f.api.Toast(id); toast != "<b>"+strings.Repeat("🎲", 98)+"…" {
			f.Errorf("the toast is %q", toast)
		}
		if n := len(f.api.Calls("answerCallbackQuery")); n != 1 {
			f.Errorf("%d answers", n)
		}
	})
}

func TestToastIsOneAttemptThatTheCoreMayRepeat(t *testing.T) {
	flooded := func(err error) bool {
		pause, ok := errors.AsType[*chat.FloodError](err)
		return ok && pause.RetryAfter == 30*time.Second
	}
	for name, c := range map[string]struct {
		failure http.Handler
		want    func(error) bool
	}{
		"an outage": {badGateway, func(err error) bool { return err != nil && !errors.Is(err, chat.ErrRejected) }},
		"a flood":   {flood(30), flooded},
		"a refusal": {refuse(400, "Bad Request: MESSAGE_TOO_LONG"), func(err error) bool { return errors.Is(err, chat.ErrRejected) }},
		"too late":  {refuse(400, "Bad Request: query is too old and response timeout expired or query ID is invalid"), func(err error) bool { return err == nil }},
	} {
		scenario(t, func(f *fixture) {
			f.api.Fail("answerCallbackQuery", c.failure)
			id, responder := f.press()
			err := responder.Acknowledge(f.Context(), "")
			if n := len(f.api.Calls("answerCallbackQuery")); n != 1 || !c.want(err) {
				f.Errorf("%s: %v after %d calls", name, err, n)
			}
			f.must(responder.Acknowledge(f.Context(), ""))
			if _, answered := f.api.Toast(id); answered != (err != nil) {
				f.Errorf("%s: the second attempt answered: %v", name, answered)
			}
		})
	}
}

func TestInlineQueryOffersAPersonalBoardThatCanBeEdited(t *testing.T) {
	scenario(t, func(f *fixture) {
		query := f.api.Query(bo)
		a, _ := f.start("")
		f.wantPending(0)
		board, ok := f.api.Choose(query)
		if !ok || board.Text != "Bo Li\n2 .\n. 2" || len(board.Buttons) != 1 {
			f.Fatalf("the offer is %+v", board)
		}
		if p := f.api.Calls("answerInlineQuery")[0].Params; p["is_personal"] != "true" || p["cache_time"] != "0" {
			f.Errorf("the offer may be cached: %v", p)
		}

		in := chat.Place{Chat: board.InlineID, Embedded: true}
		f.must(a.Edit(f.Context(), in, chat.MessageID(board.InlineID), chat.View{Text: "moved"}))
		if got := f.api.Messages(0)[0].Text; got != "moved" {
			f.Errorf("the inline message says %q", got)
		}
		if _, err := a.Send(f.Context(), in, chat.View{Text: "x"}); !errors.Is(err, chat.ErrRejected) {
			f.Errorf("posting beside an inline message: %v", err)
		}
	})
}
