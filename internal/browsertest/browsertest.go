//go:build browser

// Package browsertest drives pages in Chromium as a person would.
package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Patience is how long a test waits for the page. It is longer than a round of voting.
const Patience = 30 * time.Second

// A Step is something done to a window.
type Step = chromedp.Action[chromedp.Void]

// A Browser is a running Chromium.
type Browser struct{ ctx context.Context }

// Start runs one until the test ends.
func Start(t testing.TB) *Browser {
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
	return &Browser{ctx}
}

// A Window is a page in the browser. An exception or a breach of the content policy fails its test.
// If the page frames another, selectors look in that one.
type Window struct {
	T   testing.TB
	Ctx context.Context
}

// Phone gives a window a small touch screen.
func Phone() Step {
	return chromedp.EmulateViewport(375, 667, chromedp.EmulateMobile, chromedp.EmulateTouch)
}

// Desktop gives it a laptop's.
func Desktop() Step { return chromedp.EmulateViewport(1280, 720) }

// Speaking sets the browser's language.
func Speaking(locale string) Step {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "test", AcceptLanguage: locale})
		return err
	})
}

// Open loads a page in English, unless setup says otherwise, until the test ends.
func (b *Browser) Open(t testing.TB, address string, setup ...Step) *Window {
	t.Helper()
	ctx, cancel := chromedp.NewContext(b.ctx)
	w := &Window{T: t, Ctx: ctx}
	w.Do(Speaking("en-US"), chromedp.Steps(setup...))

	console := chromedp.Console(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for m, err := range console {
			if err != nil {
				return
			}
			if m.IsException() || m.Source == "security" && m.Type != "warning" {
				t.Errorf("in the console: %v", m)
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		watcher.Wait()
	})
	w.Do(chromedp.Navigate(address))
	return w
}

// Do takes steps in order.
func (w *Window) Do(steps ...Step) {
	w.T.Helper()
	must(w.T, chromedp.Do(w.Ctx, steps...))
}

// script puts arguments into JavaScript, and gives it $ and $$ to find elements with.
func script(format string, args ...any) string {
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	return "(($, $$) => " + fmt.Sprintf(format, quoted...) +
		")((s) => (frames[0] ?? window).document.querySelector(s), (s) => [...(frames[0] ?? window).document.querySelectorAll(s)])"
}

// Eval returns the value of a script, whose format takes arguments as [script] says.
func Eval[T any](w *Window, format string, args ...any) T {
	w.T.Helper()
	value, err := chromedp.Run(w.Ctx, chromedp.Evaluate[T](script(format, args...), chromedp.EvalAwaitPromise))
	must(w.T, err)
	return value
}

// Await waits until a condition holds.
func (w *Window) Await(format string, args ...any) {
	w.T.Helper()
	condition := script(format, args...)
	// A condition that throws would never time out by itself.
	ctx, cancel := context.WithTimeout(w.Ctx, 2*Patience)
	defer cancel()
	_, err := chromedp.Run(ctx, chromedp.Poll[chromedp.Void](condition,
		chromedp.WithPollingInterval(10*time.Millisecond), chromedp.WithPollingTimeout(Patience)))
	if err != nil {
		w.T.Fatalf("waiting for %s: %v\nThe page says:\n%s", condition, err, w.Text("body"))
	}
}

// See waits for an element that holds some text.
func (w *Window) See(selector, text string) {
	w.T.Helper()
	w.Await(`$$(%s).some((e) => e.checkVisibility() && (e.innerText ?? "").includes(%s))`, selector, text)
}

// Text returns an element's.
func (w *Window) Text(selector string) string {
	w.T.Helper()
	return Eval[string](w, `$(%s).innerText`, selector)
}

// Keys types as a keyboard does. chromedp.KeyEvent would type a character even if the page prevented it.
func (w *Window) Keys(keys ...string) {
	w.T.Helper()
	for _, r := range strings.Join(keys, "") {
		key := kb.Keys[r]
		for _, kind := range []cdpinput.DispatchKeyEventType{cdpinput.DispatchKeyEventTypeKeyDown, cdpinput.DispatchKeyEventTypeKeyUp} {
			_, err := chromedp.Call(w.Ctx, cdpinput.DispatchKeyEvent, cdpinput.DispatchKeyEventParams{
				Type: kind, Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows,
			})
			must(w.T, err)
		}
	}
}

// TabTo goes back through the page with the keyboard until a matching element has the focus.
func (w *Window) TabTo(selector, text string) {
	w.T.Helper()
	w.See(selector, text)
	for range 40 {
		w.Do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
		if Eval[bool](w, `$(":focus")?.matches(%s) === true && $(":focus").innerText.includes(%s)`, selector, text) {
			return
		}
	}
	w.T.Fatalf("the keyboard does not reach %s %q", selector, text)
}

// A Point is a place in a window, or a distance.
type Point struct{ X, Y float64 }

// MiddleOf scrolls to the last element that holds some text, and returns where it is.
func (w *Window) MiddleOf(selector, text string) Point {
	w.T.Helper()
	w.See(selector, text)
	return Eval[Point](w, `{
		const element = $$(%s).findLast((e) => e.innerText.includes(%s));
		element.scrollIntoView({ block: "nearest" });
		const box = element.getBoundingClientRect();
		return { X: box.x + box.width / 2, Y: box.y + box.height / 2 };
	}`, selector, text)
}

// Click clicks the last element that holds some text, once it takes clicks.
func (w *Window) Click(selector, text string) {
	w.T.Helper()
	w.Await(`$$(%s).some((e) => e.checkVisibility() && e.innerText.includes(%s) && !e.closest("[inert]"))`, selector, text)
	at := w.MiddleOf(selector, text)
	w.Do(chromedp.MouseClickXY(at.X, at.Y))
}

// Swipe draws a finger from the middle of an element.
func (w *Window) Swipe(selector string, by Point) {
	w.T.Helper()
	from := w.MiddleOf(selector, "")
	along := func(part float64) []*cdpinput.TouchPoint {
		return []*cdpinput.TouchPoint{{X: from.X + part*by.X, Y: from.Y + part*by.Y}}
	}
	for _, touch := range []cdpinput.DispatchTouchEventParams{
		{Type: cdpinput.DispatchTouchEventTypeTouchStart, TouchPoints: along(0)},
		{Type: cdpinput.DispatchTouchEventTypeTouchMove, TouchPoints: along(0.5)},
		{Type: cdpinput.DispatchTouchEventTypeTouchMove, TouchPoints: along(1)},
		{Type: cdpinput.DispatchTouchEventTypeTouchEnd, TouchPoints: []*cdpinput.TouchPoint{}},
	} {
		_, err := chromedp.Call(w.Ctx, cdpinput.DispatchTouchEvent, touch)
		must(w.T, err)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Front brings the window before the others, which draw no frames.
func (w *Window) Front() {
	w.T.Helper()
	_, err := chromedp.Call(w.Ctx, page.BringToFront, cdp.Empty{})
	must(w.T, err)
}

// Address returns where the window is, or "" while it is on its way.
func (w *Window) Address() string {
	address, _ := chromedp.Run(w.Ctx, chromedp.Evaluate[string]("location.href"))
	return address
}
