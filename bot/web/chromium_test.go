//go:build browser

package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience is how long a test waits for the page. It is longer than a round of voting.
const patience = 30 * time.Second

// Parts of the page.
const (
	activeBoard = ".active"
	newest      = ".message:last-child"
)

func listen(t *testing.T, address string) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", address)
	must(t, err)
	return l
}

// A chromium is a running browser, and the address of the page.
type chromium struct {
	t       *testing.T
	ctx     context.Context
	address string
}

func startChromium(t *testing.T, page net.Addr) *chromium {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root with its sandbox.
	)
	allocator, cancelAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(cancelAllocator)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("these tests need Chromium or Chrome on the PATH: %v", err)
	}
	return &chromium{t: t, ctx: ctx, address: "http://" + page.String()}
}

// A window is the page in the browser. An exception or a breach of the content policy fails its test.
type window struct {
	t   *testing.T
	ctx context.Context
}

func phone() chromedp.Action[chromedp.Void] {
	return chromedp.EmulateViewport(375, 667, chromedp.EmulateMobile, chromedp.EmulateTouch)
}

func desktop() chromedp.Action[chromedp.Void] { return chromedp.EmulateViewport(1280, 720) }

func speaking(locale string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "test", AcceptLanguage: locale})
		return err
	})
}

// open loads the page in English, unless setup says otherwise, and waits for a board.
func (c *chromium) open(query string, setup ...chromedp.Action[chromedp.Void]) *window {
	c.t.Helper()
	ctx, cancel := chromedp.NewContext(c.ctx)
	w := &window{t: c.t, ctx: ctx}
	w.do(speaking("en-US"), chromedp.Steps(setup...))

	console := chromedp.Console(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for m, err := range console {
			if err != nil {
				return
			}
			if m.IsException() || m.Source == "security" {
				c.t.Errorf("in the console: %v", m)
			}
		}
	})
	c.t.Cleanup(func() {
		cancel()
		watcher.Wait()
	})
	w.do(chromedp.Navigate(c.address + "/?" + query))
	w.see(activeBoard, "")
	return w
}

func (w *window) do(steps ...chromedp.Action[chromedp.Void]) {
	w.t.Helper()
	must(w.t, chromedp.Do(w.ctx, steps...))
}

// script puts arguments into JavaScript, and gives it $ and $$ to find elements with.
func script(format string, args ...any) string {
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	return "(($, $$) => " + fmt.Sprintf(format, quoted...) +
		")((s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)])"
}

func eval[T any](w *window, format string, args ...any) T {
	w.t.Helper()
	value, err := chromedp.Run(w.ctx, chromedp.Evaluate[T](script(format, args...), chromedp.EvalAwaitPromise))
	must(w.t, err)
	return value
}

// await waits until a condition holds.
func (w *window) await(format string, args ...any) {
	w.t.Helper()
	condition := script(format, args...)
	_, err := chromedp.Run(w.ctx, chromedp.Poll[chromedp.Void](condition,
		chromedp.WithPollingInterval(10*time.Millisecond), chromedp.WithPollingTimeout(patience)))
	if err != nil {
		w.t.Fatalf("waiting for %s: %v\nThe page says:\n%s", condition, err, w.text("main"))
	}
}

// see waits for an element that holds some text.
func (w *window) see(selector, text string) {
	w.t.Helper()
	w.await(`$$(%s).some((e) => e.checkVisibility() && e.innerText.includes(%s))`, selector, text)
}

func (w *window) text(selector string) string {
	w.t.Helper()
	return eval[string](w, `$(%s).innerText`, selector)
}

// keys types as a keyboard does. chromedp.KeyEvent would type a character even if the page prevented it.
func (w *window) keys(keys ...string) {
	w.t.Helper()
	for _, r := range strings.Join(keys, "") {
		key := kb.Keys[r]
		for _, kind := range []cdpinput.DispatchKeyEventType{cdpinput.DispatchKeyEventTypeKeyDown, cdpinput.DispatchKeyEventTypeKeyUp} {
			_, err := chromedp.Call(w.ctx, cdpinput.DispatchKeyEvent, cdpinput.DispatchKeyEventParams{
				Type: kind, Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows,
			})
			must(w.t, err)
		}
	}
}

// tabTo goes back through the page with the keyboard until a matching element has the focus.
func (w *window) tabTo(selector, text string) {
	w.t.Helper()
	w.see(selector, text)
	for range 40 {
		w.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
		if eval[bool](w, `document.activeElement.matches(%s) && document.activeElement.innerText.includes(%s)`, selector, text) {
			return
		}
	}
	w.t.Fatalf("the keyboard does not reach %s %q", selector, text)
}

// command types a line that starts with a slash, which also takes the focus to the command box.
func (w *window) command(line string) {
	w.t.Helper()
	w.keys(line, kb.Enter)
}

type point struct{ X, Y float64 }

// middleOf scrolls to the last element that holds some text, and returns where it is.
func (w *window) middleOf(selector, text string) point {
	w.t.Helper()
	w.see(selector, text)
	return eval[point](w, `{
		const element = $$(%s).findLast((e) => e.innerText.includes(%s));
		element.scrollIntoView({ block: "nearest" });
		const box = element.getBoundingClientRect();
		return { X: box.x + box.width / 2, Y: box.y + box.height / 2 };
	}`, selector, text)
}

func (w *window) click(selector, text string) {
	w.t.Helper()
	at := w.middleOf(selector, text)
	w.do(chromedp.MouseClickXY(at.X, at.Y))
}

// swipe draws a finger from the middle of an element.
func (w *window) swipe(selector string, by point) {
	w.t.Helper()
	from := w.middleOf(selector, "")
	along := func(part float64) []*cdpinput.TouchPoint {
		return []*cdpinput.TouchPoint{{X: from.X + part*by.X, Y: from.Y + part*by.Y}}
	}
	for _, touch := range []cdpinput.DispatchTouchEventParams{
		{Type: cdpinput.DispatchTouchEventTypeTouchStart, TouchPoints: along(0)},
		{Type: cdpinput.DispatchTouchEventTypeTouchMove, TouchPoints: along(0.5)},
		{Type: cdpinput.DispatchTouchEventTypeTouchMove, TouchPoints: along(1)},
		{Type: cdpinput.DispatchTouchEventTypeTouchEnd, TouchPoints: []*cdpinput.TouchPoint{}},
	} {
		_, err := chromedp.Call(w.ctx, cdpinput.DispatchTouchEvent, touch)
		must(w.t, err)
	}
}
