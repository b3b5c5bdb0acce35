//go:build browser

package app_test

import (
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"chat2048/internal/browsertest"
	"chat2048/internal/discordtest"
)

// These tests have the platforms' own SDKs do what the page does, in the same stand-in, and compare what that hears.

// serveSDK bundles a script of pagetest/sdk, and serves it as a page at /sdk.
func (s *stage) serveSDK(name string) {
	bundle, err := exec.Command("node_modules/.bin/esbuild", "--bundle", "--format=esm", "pagetest/sdk/"+name).Output()
	if err != nil {
		s.t.Fatalf("this test needs `npm ci` in bot/app: %v", err)
	}
	s.routes.HandleFunc("/sdk", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><body><script type="module" src="sdk.js"></script>`)
	})
	s.routes.HandleFunc("/sdk.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = w.Write(bundle)
	})
}

// heardBy returns each message's name and data, with the data's keys in order.
func heardBy(w *browsertest.Window) []string {
	return browsertest.Eval[[]string](w, `heard.map(({ name, data }) => name + " " + JSON.stringify(data && Object.entries(data).sort()))`)
}

func dataOf(w *browsertest.Window, message, field string) string {
	w.Await(`heard.some(({ name }) => name === %s)`, message)
	return browsertest.Eval[string](w, `heard.findLast(({ name }) => name === %s).data[%s]`, message, field)
}

// finishAndShare plays a small game to its end.
func finishAndShare(v venue) *browsertest.Window {
	v.command(ann, "play", "3")
	w := v.swipe(ann)
	finishIn(w, byKey)
	w.Await(`$(":focus")?.id === "card"`)
	w.Click("#share", "")
	return w
}

func (r rig) compareWithTelegramSDK(t *testing.T) {
	v := r.newStage(t, 0).telegram(telegramGroup, true)
	v.serveSDK("telegram.js")
	ours := finishAndShare(v)
	shared, err := url.Parse(dataOf(ours, "web_app_open_tg_link", "path_full"))
	must(t, err)
	query := url.Values{"invite": shared.Query()["url"], "text": shared.Query()["text"], "color": {dataOf(ours, "web_app_set_header_color", "color")}}
	if !strings.Contains(query.Get("text"), ours.Text("#score")) || !strings.HasSuffix(query.Get("invite"), "?startapp") {
		t.Errorf("Share sent %v", query)
	}

	theirs := v.frame(url.Values{"platform": {"telegram"}, "src": {"/sdk?" + query.Encode() + telegramFragment("")}})
	theirs.See("body", "completed")
	dataOf(theirs, "web_app_open_tg_link", "path_full")
	// The script also offers to reload and asks for the viewport, which the page has no use for.
	official := append(heardBy(theirs), `iframe_ready [["reload_supported",false]]`)
	for _, message := range heardBy(ours) {
		if !slices.Contains(official, message) {
			t.Errorf("the page sent %s, and Telegram's script:\n%s", message, strings.Join(official, "\n"))
		}
	}
	for _, name := range []string{"iframe_ready", "web_app_ready", "web_app_expand", "web_app_setup_swipe_behavior", "web_app_trigger_haptic_feedback"} {
		ours.Await(`heard.some(({ name }) => name === %s)`, name)
	}
}

func (r rig) compareWithDiscordSDK(t *testing.T) {
	v := r.newStage(t, 0).discord()
	v.serveSDK("discord.js")
	ours := finishAndShare(v)
	query := v.launch(ann)
	query.Set("client", discordtest.AppID)
	query.Set("text", dataOf(ours, "SHARE_LINK", "message"))
	query.Set("grant", dataOf(ours, "AUTHENTICATE", "access_token"))

	theirs := v.frame(url.Values{"platform": {"discord"}, "code": {"any"}, "src": {"/sdk?" + query.Encode()}})
	theirs.See("body", "completed")
	if diff := cmp.Diff(heardBy(theirs), heardBy(ours)); diff != "" {
		t.Errorf("the SDK's messages and the page's differ:\n%s", diff)
	}
}
