//go:build browser

package web

import (
	"strings"
	"testing"

	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"chat2048/bot/internal/chat"
	"chat2048/internal/browsertest"
)

// These tests are of what is in view on a phone, and of taps and keys that come a moment too late.

func tallPhone() browsertest.Step {
	return chromedp.EmulateViewport(390, 720, chromedp.EmulateMobile, chromedp.EmulateTouch)
}

// topInView says whether an element starts inside the log.
const topInView = `{
	const top = $(%s).getBoundingClientRect().top, log = $("#log").getBoundingClientRect();
	return top >= log.top && top < log.bottom - 40;
}`

const downArrowTop = `$(".active [data-arrow=down]").getBoundingClientRect().top`

// smallGame opens a 3×3 game, and plays enough of it that help and a new game ask first.
func smallGame(t *testing.T) *window {
	c, _ := realPage(t)
	w := c.open("", tallPhone())
	w.command("/new 3")
	w.Await(`$(".active .figure img").alt.split(";").length === 3`)
	w.play(10)
	return w
}

func TestBrowserTheBoardStaysInViewBesideAnAnswer(t *testing.T) {
	w := smallGame(t)
	arrows := eval[float64](w, downArrowTop)
	bothShow := func(text string) {
		t.Helper()
		w.See(newest, text)
		equal(t, "the answer is in view", eval[bool](w, inView, newest), true)
		equal(t, "the board is in view", eval[bool](w, inView, activeBoard), true)
	}
	w.command("/new")
	bothShow("End this game")
	equal(t, "the arrows have stayed", eval[bool](w, `Math.abs(`+downArrowTop+` - %s) < 2`, arrows), true)
	w.Keys(kb.Escape)
	w.Await(`$(".cancels") === null`)
	equal(t, "moves", w.position().moves, 10)

	w.command("/hint")
	w.See(newest, "assisted")
	w.choose("Yes")
	bothShow("💡")

	w.command("/settings")
	w.See(newest, "Your settings")
	equal(t, "the settings are in view", eval[bool](w, inView, newest), true)
	equal(t, "the tiles are in view", eval[bool](w, inView, activeBoard+" .figure"), true)

	w.Do(chromedp.Reload())
	w.See(activeBoard, "Moves 10")
	equal(t, "the board is in view after a reload", eval[bool](w, inView, activeBoard), true)
}

func TestBrowserAReviewOpensAtItsTopAndCanBeTriedAgain(t *testing.T) {
	w := smallGame(t)
	w.finish()
	w.command("/review")
	w.See(newest, "Review of")
	equal(t, "the top of the review is in view", eval[bool](w, topInView, newest), true)

	w.choose("Try again")
	w.See(activeBoard, "Find a better move")
	w.Keys(kb.ArrowLeft)
	w.Await(`!$(".active").innerText.includes("Find a better move")`)

	w.Click(".button", "Share")
	w.See(newest, "scored")
	equal(t, "what was shared is in view", eval[bool](w, topInView, newest), true)
}

func TestBrowserASlowLongAnswerOpensAtItsTop(t *testing.T) {
	c, s, _ := stubbedPage(t)
	w := c.open(inGroup, tallPhone())
	w.command("/review")
	answer := s.next().Responder.(chat.Interaction)
	id, err := answer.Send(t.Context(), chat.View{Text: "Working on it"})
	must(t, err)
	w.See(newest, "Working on it")
	must(t, answer.Edit(t.Context(), id, chat.View{Text: strings.Repeat("long\n", 60)}))
	w.See(newest, "long")
	equal(t, "its top is in view", eval[bool](w, topInView, newest), true)
	w.Keys(kb.Escape)
	equal(t, "Escape goes back to the board", eval[bool](w, inView, activeBoard), true)
}

func TestBrowserAMessageOutOfSightHasASign(t *testing.T) {
	c, s, board := stubbedPage(t)
	w := c.open(inGroup, tallPhone())
	s.edit(board, chat.View{Text: strings.Repeat("Game over\n", 40)})
	w.See(activeBoard, "Game over")
	w.Await(`($("#log").scrollTop = 0) === 0`)
	s.post(chat.View{Text: "news"})
	w.See("#unseen:not([hidden])", "New message")
	w.Click("#unseen", "")
	w.Await(`$("#unseen").hidden`)
	equal(t, "the message is in view", eval[bool](w, inView, newest), true)
}

func TestBrowserOneTapOrEnterTooManyDoesNothing(t *testing.T) {
	w := smallGame(t)
	var edge browsertest.Point
	for p := w.position(); len(p.open()) > 0; p = w.expectMove(p, p.open()[0]) {
		edge = w.MiddleOf(".active [data-arrow=down]", "")
		edge.Y += eval[float64](w, `$(".active [data-arrow=down]").offsetHeight / 2 - 1`)
		eval[bool](w, `!$(".active .buttons > :nth-child(3) .button").focus()`)
		w.pressKey(p.open()[0])
	}
	w.See(activeBoard, "Game over")
	eval[bool](w, `{
		window.clicked = [];
		document.addEventListener("click", ({ target }) => clicked.push(target.className));
		return true;
	}`)
	w.Keys(kb.Enter)
	finger := []*cdpinput.TouchPoint{{X: edge.X, Y: edge.Y, RadiusX: new(15.0), RadiusY: new(15.0)}}
	for _, touch := range []cdpinput.DispatchTouchEventParams{
		{Type: cdpinput.DispatchTouchEventTypeTouchStart, TouchPoints: finger},
		{Type: cdpinput.DispatchTouchEventTypeTouchEnd, TouchPoints: []*cdpinput.TouchPoint{}},
	} {
		_, err := chromedp.Call(w.Ctx, cdpinput.DispatchTouchEvent, touch)
		must(t, err)
	}
	w.Await(`clicked.length > 0`)
	equal(t, "what was pressed", eval[[]string](w, `clicked`), []string{"filler"})
}
