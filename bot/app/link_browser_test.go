//go:build browser

package app_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/gorilla/websocket"

	"chat2048/bot/app"
	"chat2048/engine"
	"chat2048/internal/browsertest"
	"chat2048/internal/telegramtest"
)

// reload loads the app again, and leaves a stand-in client around it as it is.
func reload(w *browsertest.Window) {
	w.T.Helper()
	if !browsertest.Eval[bool](w, `frames.length > 0`) {
		w.Do(chromedp.Reload())
		return
	}
	browsertest.Eval[bool](w, `new Promise((loaded) => {
		document.querySelector("iframe").onload = () => loaded(true);
		frames[0].location.reload();
	})`)
}

func expectMoves(w *browsertest.Window, n int) {
	w.T.Helper()
	w.Await(`$(%s)?.innerText.match(/Moves (\d+)/)?.[1] === %s`, status, strconv.Itoa(n))
}

func expectNothingKept(w *browsertest.Window) {
	w.T.Helper()
	w.Await(`localStorage.length === 0`)
}

func (r rig) playOnACutLink(t *testing.T) {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "solo", "6")
	w := v.swipe(ann)
	swipeOffline := func() {
		v.cut()
		w.See("#link", "Reconnecting")
		byKey(w, openMoveIn(w))
		w.See("#link", "Waiting for the server… Your moves are kept.")
		for n := range 40 {
			byKey(w, engine.Direction(n%4))
		}
	}
	swipeOffline()
	reload(w)
	v.mend()
	expectMoves(awaitBoard(w), 1)
	expectNothingKept(w)

	swipeOffline()
	w.Do(chromedp.Navigate("about:blank"))
	v.mend()
	w = v.swipe(ann)
	expectMoves(w, 2)
	expectNothingKept(w)
	moveIn(w, byKey)
	reload(w)
	expectMoves(awaitBoard(w), 3)
}

func (r rig) playWithoutStorage(t *testing.T) {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "solo", "")
	refuse := beforeLoad(`for (const name of ["localStorage", "sessionStorage"]) {
		Object.defineProperty(window, name, { get() { throw new DOMException("refused", "SecurityError"); } });
	}`)
	w := awaitBoard(r.browser.Open(t, v.launch(ann), browsertest.Phone(), refuse))
	v.cut()
	w.See("#link", "Reconnecting")
	byKey(w, openMoveIn(w))
	w.See("#link", "Keep this page open")
	v.mend()
	expectMoves(w, 1)
}

// pressAtOnce clicks a button and presses keys in one go, so that no answer can come between them.
func pressAtOnce(w *browsertest.Window, button string, keys ...string) {
	w.T.Helper()
	w.See(button, "")
	browsertest.Eval[bool](w, `{
		$(%s).click();
		for (const key of %s) $("body").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
		return true;
	}`, button, keys)
}

func (r rig) playOnASlowLink(t *testing.T) {
	v := r.newStage(t, 100*time.Millisecond).telegram(int64(ann.ID), false)
	v.command(ann, "solo", "6")
	w := v.swipe(ann)
	pressAtOnce(w, "#hint", "Arrow"+openMoveIn(w).String())
	expectMoves(w, 1)
	w.See("#pointer", "")
	w.See("#toast", "move")

	for range 9 {
		moveIn(w, byKey)
	}
	w.Click("#new", "")
	// A board of two tiles cannot block both.
	pressAtOnce(w, "#yes", "ArrowLeft", "ArrowRight")
	w.Await(`/Moves [12]\b/.test($(%s).innerText)`, status)
	expectTilesAtRest(w)
}

func (r rig) reloadAndGoBack(t *testing.T) {
	v := r.newStage(t, 0).telegram(telegramGroup, true)
	v.command(ann, "play", "3")
	framed, address := v.swipe(ann), v.launch(ann)
	finishQuickly(framed)
	end := boardIn(framed)
	framed.Click("#review", "")
	framed.See("#lesson", "Skill")
	framed.Await(`heard.findLast(({ name }) => name === "web_app_setup_back_button").data.is_visible`)
	reload(framed)
	framed.See("#lesson", "Skill")
	framed.Await(`pressBack() ?? true`)
	framed.See("#card", "Game over")

	w := r.browser.Open(t, address, browsertest.Phone())
	w.Click("#review", "")
	w.See("#lesson", "Skill")
	w.Keys("u", "n") // their buttons are hidden
	framed.Front()
	framed.Click("#again", "")
	expectMoves(framed, 0)
	w.Front()
	w.Await(`/Moves/.test($(%s).textContent)`, status)
	w.Keys(kb.Home, kb.End)
	if w.See("#lesson", "Skill"); boardIn(w) != end {
		t.Errorf("a new game left the review at %v", boardIn(w))
	}
	browserBack(w)
	w.See(status, "Moves 0")
}

func (r rig) goHomeAndBack(t *testing.T) {
	v := r.newStage(t, 100*time.Millisecond).telegram(int64(ann.ID), false)
	v.command(ann, "play", "")
	w := v.swipe(ann)
	back := func() { w.Await(`pressBack() ?? true`) }

	// The game that the trail began with is deleted when it is replaced, as nobody has moved in it.
	fromHome(w, "My own game")
	first := boardIn(awaitBoard(w))
	browsertest.Eval[bool](w, `($("#new").click(), $("#new").click(), true)`)
	expectNothingKept(w)
	moveIn(w, byKey)
	if notice := w.Text("#toast"); notice != "" {
		t.Errorf("a double tap on New game at %v was told %q", first, notice)
	}
	w.Click("#game .home", "")
	w.See("#sheet-body button", "Stats")
	back()
	expectMoves(awaitBoard(w), 1)

	browsertest.Eval[bool](w, `($("#hint").click(), $("#game .home").click(), $("#sheet .back").click(), true)`)
	w.See("#sheet-body button", "Stats")
	back()
	w.See("#pointer", "")
}

func (r rig) openTooManyWindows(t *testing.T) {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "solo", "")
	w := v.swipe(ann)
	for range 5 {
		connect(t, dial(t, &websocket.Dialer{}, "ws://"+v.address+"/socket"),
			app.Hello{Platform: "telegram", Proof: telegramtest.LaunchData(telegramUser(ann), "", time.Now())})
	}
	w.See("#door", "too many windows")
	w.See("#door-home", "Home")
	w.Click("#retry", "Play here")
	moveIn(awaitBoard(w), byKey)
}
