//go:build browser

package app_test

import (
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"chat2048/internal/browsertest"
	"chat2048/internal/telegramtest"
)

// watchSent has the page note what each input does, in window.sent.
const watchSent = `{
	window.sent = [];
	const send = WebSocket.prototype.send;
	WebSocket.prototype.send = function (text) {
		sent.push(JSON.parse(text).do);
		send.call(this, text);
	};
}`

// expectSent waits for the inputs since the last call, and for their answers.
func expectSent(w *browsertest.Window, want ...string) {
	w.T.Helper()
	w.Await(`sent.filter(Boolean).length >= %s && localStorage.length === 0`, len(want))
	if got := browsertest.Eval[[]string](w, `sent.splice(0).filter(Boolean)`); !slices.Equal(got, want) {
		w.T.Errorf("the page sent %q, and not %q", got, want)
	}
}

// touch puts fingers down at the first of some steps, moves them through the others, and lifts them.
func touch(w *browsertest.Window, steps ...[]browsertest.Point) {
	w.T.Helper()
	for i, step := range append(steps, nil) {
		event := input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchMove, TouchPoints: []*input.TouchPoint{}}
		if i == 0 {
			event.Type = input.DispatchTouchEventTypeTouchStart
		} else if step == nil {
			event.Type = input.DispatchTouchEventTypeTouchEnd
		}
		for _, at := range step {
			event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: at.X, Y: at.Y})
		}
		_, err := chromedp.Call(w.Ctx, input.DispatchTouchEvent, event)
		must(w.T, err)
	}
}

func (r rig) openWatched(t *testing.T, setup ...browsertest.Step) *browsertest.Window {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "solo", "6")
	return awaitBoard(r.browser.Open(t, v.launch(ann), append(setup, beforeLoad(watchSent))...))
}

func (r rig) playByTouch(t *testing.T) {
	type at = []browsertest.Point
	w := r.openWatched(t, browsertest.Phone())
	w.Swipe(`#arrows [value="down"]`, browsertest.Point{Y: -80})
	expectSent(w, "up")
	w.Swipe("#new", browsertest.Point{X: -30})
	expectSent(w, "left")

	touch(w, at{{X: 170, Y: 300}, {X: 210, Y: 300}}, at{{X: 130, Y: 300}, {X: 250, Y: 300}}, at{{X: 90, Y: 300}, {X: 290, Y: 300}})
	touch(w, at{w.MiddleOf(`#arrows [value="right"]`, "")})
	expectSent(w, "right")

	undo := w.MiddleOf("#undo", "")
	touch(w, at{{X: 180, Y: 200}}, at{{X: 180, Y: 240}}, at{{X: 180, Y: 300}}, at{{X: 180, Y: 400}})
	touch(w, at{undo})
	expectSent(w, "down", "undo")
}

func (r rig) playOnOtherLayouts(t *testing.T) {
	w := r.openWatched(t, browsertest.Desktop())
	for _, key := range []struct {
		letter, place string
		sends         []string
	}{
		{"b", "KeyN", nil}, // Dvorak
		{"n", "KeyL", []string{"new"}},
		{"d", "KeyH", []string{"right"}},
		{"z", "KeyW", []string{"up"}},   // AZERTY
		{"г", "KeyU", []string{"undo"}}, // Russian
		{"S", "KeyS", []string{"down"}}, // Caps Lock
	} {
		_, err := chromedp.Call(w.Ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: input.DispatchKeyEventTypeKeyDown, Key: key.letter, Code: key.place,
		})
		must(t, err)
		expectSent(w, key.sends...)
	}
}

// fitEveryScreen uses Russian, whose words are the longest.
func (r rig) fitEveryScreen(t *testing.T) {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "solo", "6")
	russian := telegramUser(ann)
	russian.LanguageCode = "ru"
	launch := v.url + "/" + telegramFragment(telegramtest.LaunchData(russian, "", time.Now()))
	v.button("Swipe")
	w := awaitBoard(v.frame(url.Values{"platform": {"telegram"}, "src": {launch}}))
	atEachSize := func(check func()) {
		for _, size := range [][2]int64{{320, 568}, {480, 320}, {800, 280}, {390, 844}, {600, 600}, {1280, 720}} {
			w.Do(chromedp.EmulateViewport(size[0], size[1], chromedp.EmulateMobile, chromedp.EmulateTouch))
			w.Await(`frames[0].innerWidth === %s && $("#grid").offsetWidth >= 240 && $("#score").checkVisibility()`, size[0])
			check()
		}
	}
	atEachSize(func() {
		w.Await(`$("#toast").textContent = "Подсказка, которая занимает не одну строку. ".repeat(3)`)
		w.See("#undo", "")
		w.See(`#arrows [value="up"]`, "")
		expectRoomForAll(w)
		expectTilesAtRest(w)
	})
	v.cut()
	atEachSize(func() {
		w.See("#link", "связь")
		expectRoomForAll(w)
	})
	v.mend()

	w.Await(`!($("#toast").textContent = "")`)
	w.Click("#size", "")
	w.Click("#sizes label", "3×3")
	w.Click("#yes", "")
	w.Await(`$$("[role=gridcell]").length === 9`)
	finishQuickly(w)
	atEachSize(func() {
		w.Await(`$("#card").scrollHeight <= $("#card").clientHeight && $("#card").getBoundingClientRect().bottom <= innerHeight`)
	})

	// A long game's review has the widest buttons.
	w.Click("#review", "")
	w.See("#stepper", "")
	w.Await(`{
		$("#try").hidden = false;
		$("#jumps").replaceChildren(...[1, 2, 3].map(() => Object.assign(document.createElement("button"), { textContent: "? 1234" })));
		return true;
	}`)
	for _, size := range [][2]int64{{320, 568}, {480, 320}, {640, 360}, {280, 653}, {320, 420}, {375, 400}} {
		w.Do(chromedp.EmulateViewport(size[0], size[1], chromedp.EmulateMobile, chromedp.EmulateTouch))
		w.Await(`frames[0].innerWidth === %s`, size[0])
		browsertest.Eval[bool](w, `new Promise((done) => frames[0].requestAnimationFrame(() => frames[0].requestAnimationFrame(() => done(true))))`)
		w.Await(`$$("#game .home, #try, #stepper, #lesson").every((e) => e.checkVisibility() && e.getBoundingClientRect().bottom <= innerHeight)`)
	}
}
