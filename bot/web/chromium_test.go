//go:build browser

package web

import (
	"net"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"chat2048/internal/browsertest"
)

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
	browser *browsertest.Browser
	address string
}

func startChromium(t *testing.T, page net.Addr) *chromium {
	t.Helper()
	return &chromium{t: t, browser: browsertest.Start(t), address: "http://" + page.String()}
}

// A window is the page in the browser.
type window struct{ *browsertest.Window }

// open loads the page in English, unless setup says otherwise, and waits for a message.
func (c *chromium) open(query string, setup ...browsertest.Step) *window {
	c.t.Helper()
	w := &window{c.browser.Open(c.t, c.address+"/?"+query, setup...)}
	w.See(".message", "")
	return w
}

func eval[T any](w *window, format string, args ...any) T {
	w.T.Helper()
	return browsertest.Eval[T](w.Window, format, args...)
}

// command types a line that starts with a slash, which also takes the focus to the command box.
func (w *window) command(line string) {
	w.T.Helper()
	w.Keys(line, kb.Enter)
}
