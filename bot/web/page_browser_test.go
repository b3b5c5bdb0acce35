//go:build browser

package web

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
	"chat2048/internal/browsertest"
	"chat2048/render"
)

// These tests are of the page's own script. The test stands in for the bot, to choose what arrives when.

const inGroup = "player=1&chat=group"

// stubbedPage returns a browser, and a group that holds one board.
func stubbedPage(t *testing.T) (*chromium, *stubbed, chat.MessageID) {
	l := listen(t, "127.0.0.1:0")
	s := runStubbed(t, l)
	return startChromium(t, l.Addr()), s, s.post(pictureView(t, "first", 2))
}

func pictureView(t *testing.T, text string, tile int64) chat.View {
	board, err := engine.BoardOf(tile, 0, 0, 0, 0, 0, 0, 0, 2)
	must(t, err)
	v := boardView(text)
	v.File = &chat.File{Name: "board.png", Data: render.New().Board(render.Classic, board), Description: "picture of " + text}
	return v
}

func (s *stubbed) next() chat.Event {
	s.t.Helper()
	select {
	case e := <-s.events:
		return e
	case <-time.After(browsertest.Patience):
		s.t.Fatal("no event came")
		return chat.Event{}
	}
}

func (s *stubbed) expectPresses(on chat.MessageID, data ...string) {
	s.t.Helper()
	for i, want := range data {
		if e := s.next(); e.Message != on || e.Data != want {
			s.t.Fatalf("press %d is %q on %q, want %q on %q", i, e.Data, e.Message, want, on)
		}
	}
}

func TestBrowserKeysAndSwipesKeepTheirOrder(t *testing.T) {
	c, s, board := stubbedPage(t)
	w := c.open(inGroup, browsertest.Phone())

	w.Keys(strings.Repeat(kb.ArrowLeft+kb.ArrowUp+kb.ArrowUp+kb.ArrowRight+kb.ArrowDown, 10))
	s.expectPresses(board, strings.Fields(strings.Repeat("left up up right down ", 10))...)

	for _, by := range []browsertest.Point{{X: -90, Y: 20}, {X: 5, Y: 5}, {X: 10, Y: 90}, {X: 90}, {Y: -90}} {
		w.Swipe(activeBoard+" .figure", by)
	}
	s.expectPresses(board, "left", "down", "right", "up")
}

func TestBrowserKeysGoToTheRightBoard(t *testing.T) {
	c, s, shared := stubbedPage(t)
	w := c.open(inGroup, browsertest.Desktop())

	others := s.post(boardView("another player's"))
	w.See(newest, "another player's")
	w.Keys(kb.ArrowLeft)
	s.expectPresses(shared, "left")

	w.command("/solo")
	own, err := s.next().Responder.(chat.Interaction).Send(t.Context(), boardView("asked for"))
	must(t, err)
	w.See(activeBoard, "asked for")
	w.Keys(kb.ArrowUp)
	s.expectPresses(own, "up")

	s.edit(own, chat.View{Text: "Game over"})
	w.See(activeBoard, "Game over")
	w.Keys(kb.ArrowDown) // one press too many
	w.Click(".message:first-child .button", "More")
	w.Keys(kb.ArrowRight)
	s.expectPresses(shared, "more", "right")

	must(t, s.Retire(t.Context(), chat.Place{Chat: groupID}, shared))
	w.See(activeBoard, "another player's")
	w.Keys(kb.ArrowLeft)
	s.expectPresses(others, "left")
}

func TestBrowserRedrawKeepsFocusAndLayout(t *testing.T) {
	c, s, board := stubbedPage(t)
	for _, screen := range []chromedp.Action[chromedp.Void]{browsertest.Phone(), browsertest.Desktop()} {
		s.edit(board, pictureView(t, "first", 2))
		w := c.open(inGroup, screen)
		w.TabTo("[data-arrow=up]", "")
		const layout = `JSON.stringify($$(".figure img, .button").map((e) => e.getBoundingClientRect()))`
		before := eval[string](w, layout)
		eval[bool](w, `{
			window.blanks = 0;
			const count = () => { if (!$(".figure img")?.naturalWidth) window.blanks++; };
			new MutationObserver(count).observe($("#log"), { childList: true, subtree: true });
			return true;
		}`)

		for i, text := range []string{"two\nlines", "one line", "last"} {
			s.edit(board, pictureView(t, text, 4<<i))
			w.Await(`$(".figure img").alt === %s`, "picture of "+text)
			equal(t, "the layout with "+text, eval[string](w, layout), before)
			w.Keys(kb.Enter)
			s.expectPresses(board, "up")
		}
		equal(t, "moments without a picture", eval[int](w, `window.blanks`), 0)
		equal(t, "the board fits without scrolling",
			eval[bool](w, `$("#log").scrollHeight <= $("#log").clientHeight && $("#log").scrollWidth <= innerWidth`), true)

		s.edit(board, chat.View{Text: "no buttons"})
		w.See(activeBoard, "no buttons")
		equal(t, "the message has the focus", eval[bool](w, `document.activeElement === $(%s)`, activeBoard), true)
	}
}

func TestBrowserAKeyBringsItsBoardBackIntoView(t *testing.T) {
	c, s, board := stubbedPage(t)
	w := c.open(inGroup, browsertest.Phone())
	for _, talk := range []string{"a\nlittle\ntalk", strings.Repeat("much talk\n", 40)} {
		s.post(chat.View{Text: talk})
		w.See(newest, talk)
		w.Keys(kb.ArrowLeft)
		s.edit(board, pictureView(t, talk[:4], 4))
		w.See(activeBoard, talk[:4])
		equal(t, "the top of the board is in view",
			eval[bool](w, `$(".active").getBoundingClientRect().top >= $("#log").getBoundingClientRect().top`), true)
	}
}

// inView says whether all of an element is inside the log.
const inView = `{
	const box = $(%s).getBoundingClientRect(), log = $("#log").getBoundingClientRect();
	return box.top >= log.top && box.bottom <= log.bottom;
}`

func TestBrowserTypedMovesLeaveTheBoardInView(t *testing.T) {
	c, s, board := stubbedPage(t)
	w := c.open(inGroup, browsertest.Phone())
	move := func(n int) {
		line := fmt.Sprint("/move ", strings.Repeat("l", n))
		w.command(line)
		s.next()
		w.See(newest, line)
	}
	for n := 1; n <= 8; n++ {
		move(n)
		equal(t, "in view before the redraw", eval[bool](w, inView, activeBoard), true)
		s.edit(board, pictureView(t, fmt.Sprint("move ", n), 4))
		w.See(activeBoard, fmt.Sprint("move ", n))
		equal(t, "in view after it", eval[bool](w, inView, activeBoard), true)
	}

	s.post(chat.View{Text: "news"})
	w.See(newest, "news")
	equal(t, "the board stays in view as news comes", eval[bool](w, inView, activeBoard), true)
	move(9)
	s.edit(board, pictureView(t, "back", 8))
	w.See(activeBoard, "back")
	equal(t, "the board is back in view", eval[bool](w, inView, activeBoard), true)
}

func TestBrowserBareMovesAreNotCompletedIntoCommands(t *testing.T) {
	c, s, _ := stubbedPage(t)
	w := c.open(inGroup, browsertest.Desktop())
	w.Click("#seats button", "Private")
	w.See(newest, "Play")
	w.Click("#command", "")
	for _, moves := range []string{"d", "ldru"} { // The first begins /duel.
		w.Keys(moves, kb.Enter)
		e := s.next()
		equal(t, "the event", []string{e.Command, e.Args}, []string{"", moves})
	}
}

func TestBrowserFocusGoesToAQuestion(t *testing.T) {
	c, s, _ := stubbedPage(t)
	w := c.open(inGroup, browsertest.Phone())
	question := func(text string) chat.View {
		return chat.View{Text: text, Buttons: [][]chat.Button{{{Label: "Yes", Data: "yes"}, {Label: "No", Data: "no"}}}}
	}
	w.TabTo(".button", "More")
	s.post(question("For another player?"))
	w.See(newest, "For another player?")
	w.Keys(kb.Enter)
	e := s.next()
	equal(t, "the press, since the focus stayed", e.Data, "more")

	asked, err := e.Responder.(chat.Interaction).Send(t.Context(), question("Start over?"))
	must(t, err)
	w.Await(`document.activeElement === $(%s) && document.activeElement.innerText.includes("Start over?")`, newest)
	w.Keys(kb.Enter, kb.Tab, kb.Tab, kb.Enter) // The first is one too many, and confirms nothing.
	s.expectPresses(asked, "no")
}

// A freezer is a listener whose connections can be made to hang, as those of a stopped process do.
type freezer struct {
	net.Listener
	sync.RWMutex
}

type freezableConn struct {
	net.Conn
	freezer *freezer
}

func (f *freezer) Accept() (net.Conn, error) {
	conn, err := f.Listener.Accept()
	return freezableConn{conn, f}, err
}

func (c freezableConn) Write(p []byte) (int, error) {
	c.freezer.RLock()
	defer c.freezer.RUnlock()
	return c.Conn.Write(p)
}

func TestBrowserAServerThatHangsGetsABanner(t *testing.T) {
	l := &freezer{Listener: listen(t, "127.0.0.1:0")}
	s := runStubbed(t, l)
	board := s.post(boardView("board"))
	w := startChromium(t, l.Addr()).open(inGroup, browsertest.Phone())

	l.Lock()
	thaw := sync.OnceFunc(l.Unlock)
	defer thaw()
	w.See("#offline", "not answering")
	w.Keys(kb.ArrowLeft) // A move made blind is not kept.
	thaw()
	w.Await(`$("#offline").hidden`)
	w.Keys(kb.ArrowUp)
	s.expectPresses(board, "up")
}

func TestBrowserEverySentenceFollowsTheLanguage(t *testing.T) {
	c, s, _ := stubbedPage(t)
	w := c.open(inGroup, browsertest.Desktop())
	w.command("/settings")
	_, err := s.next().Responder.(chat.Interaction).Send(t.Context(), chat.View{Text: "меню", Private: true, Language: "ru"})
	must(t, err)
	w.Await(`document.documentElement.lang === "ru"`)

	page := eval[string](w, `document.body.innerHTML`)
	for field, sentence := range reflect.ValueOf(*s.site.catalog.pick("en")).Fields() {
		shown := regexp.MustCompile(`[>"]` + regexp.QuoteMeta(sentence.String()) + `[<"]`).MatchString(page)
		if shown && field.Name != "NeedsScript" {
			t.Errorf("%s is still in English", field.Name)
		}
	}
}

func TestBrowserCommandBoxSuggests(t *testing.T) {
	c, s, _ := stubbedPage(t)
	w := c.open(inGroup, browsertest.Desktop(), browsertest.Speaking("es-MX"))
	w.See("#seats", "Privado")

	w.Keys("/")
	w.See("#suggestions", "Duelo")
	w.Keys("p", kb.Tab, kb.ArrowUp, kb.Enter)
	e := s.next()
	equal(t, "the command", []string{e.Command, e.Args, e.User.Locale}, []string{"play", "5", "es-MX"})

	w.Keys("/d", kb.Enter) // A duel needs a player, so this sends nothing yet.
	w.Click("#suggestions li", "@player3")
	e = s.next()
	equal(t, "the command", e.Command, "duel")
	equal(t, "the target", e.Target, &chat.User{ID: "3", Name: "Player 3"})

	w.Keys("/nonsense", kb.Escape, "/play ", kb.Enter)
	e = s.next()
	equal(t, "the command", []string{e.Command, e.Args}, []string{"play", ""})
}

func TestBrowserShowsTextAsText(t *testing.T) {
	c, s, _ := stubbedPage(t)
	w := c.open(inGroup, browsertest.Phone())

	const markup = `<i id="x">&amp;</i>`
	w.command("/" + markup)
	answer := s.next().Responder.(chat.Interaction)
	_, err := answer.Send(t.Context(), chat.View{
		Title: markup, Grid: markup, Text: markup, Private: true,
		Buttons: [][]chat.Button{{{Label: markup, Data: markup}}},
	})
	must(t, err)
	must(t, answer.Acknowledge(t.Context(), markup))

	for _, part := range []string{".typed", ".title", "pre", ".card .text", ".button", "#toast"} {
		w.See(part, markup)
	}
	w.See(newest, "Only you can see this")
	equal(t, "elements made from text", eval[int](w, `$$("#x").length`), 0)
}

func TestBrowserDownloadsDocuments(t *testing.T) {
	c, s, _ := stubbedPage(t)
	w := c.open(inGroup, browsertest.Desktop())
	dir := t.TempDir()
	_, err := chromedp.CallBrowser(w.Ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true),
	})
	must(t, err)
	ctx, cancel := context.WithTimeout(w.Ctx, browsertest.Patience)
	defer cancel()
	downloads := chromedp.BrowserEvents(ctx, browser.DownloadProgress)

	const export = `{"name": "Игрок"}`
	s.post(chat.View{File: &chat.File{Kind: chat.Document, Name: "export.json", Data: []byte(export)}})
	w.Click(".document", "export.json")
	for progress, err := range downloads {
		must(t, err)
		if progress.State != browser.DownloadProgressStateInProgress {
			break
		}
	}
	saved, err := os.ReadFile(filepath.Join(dir, "export.json"))
	must(t, err)
	equal(t, "the file", string(saved), export)
}

func TestBrowserSwitchesPlayerAndChat(t *testing.T) {
	c, s, board := stubbedPage(t)
	w := c.open(inGroup, browsertest.Phone())

	w.Click("#seats button", "Player 3")
	w.See(activeBoard, "first")
	w.Keys(kb.ArrowLeft)
	e := s.next()
	equal(t, "the press", []string{string(e.User.ID), string(e.Message)}, []string{"3", string(board)})

	s.holdReturns.Store(true)
	w.Click("#seats button", "Private")
	e = s.next()
	equal(t, "the opening", []any{e.Chat.ID, e.Kind}, []any{"private-3", chat.Returned})
	equal(t, "messages", eval[int](w, `$$(".message").length`), 0)

	w.Do(chromedp.Reload())
	w.Await(`$$("[aria-pressed=true]").map((e) => e.value).join() === "private,3"`)
}
