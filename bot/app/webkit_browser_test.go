//go:build browser

package app_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"chat2048/internal/browsertest"
	"chat2048/internal/porttest"
)

// A webKit is a window of the engine that both platforms' iPhone clients use, driven through WebDriver.
type webKit struct {
	t       *testing.T
	session string
}

func startWebKit(t *testing.T) webKit {
	home, address := t.TempDir(), porttest.Reserve(t)
	screen := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	number, err := screen.StdoutPipe()
	must(t, err)
	runBeside(t, home, screen)
	display, err := bufio.NewReader(number).ReadString('\n')
	must(t, err)

	_, port, _ := net.SplitHostPort(address)
	driver := exec.Command("WebKitWebDriver", "--port="+port)
	driver.Env = []string{"DISPLAY=:" + strings.TrimSpace(display), "WEBKIT_DISABLE_COMPOSITING_MODE=1", "NO_AT_BRIDGE=1"}
	runBeside(t, home, driver)
	eventually(t, "WebKit's driver", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	w := webKit{t, "http://" + address + "/session"}
	var opened struct{ SessionID string }
	w.call(http.MethodPost, "", `{"capabilities": {}}`, &opened)
	w.session += "/" + opened.SessionID
	t.Cleanup(func() { w.call(http.MethodDelete, "", "", nil) })
	return w
}

func (w webKit) call(method, path, body string, value any) {
	w.t.Helper()
	request, err := http.NewRequest(method, w.session+path, strings.NewReader(body))
	must(w.t, err)
	request.Close = true
	response, err := (&http.Client{Timeout: 2 * browsertest.Patience}).Do(request)
	must(w.t, err)
	defer response.Body.Close()
	var answer bytes.Buffer
	if _, err = answer.ReadFrom(response.Body); err != nil || response.StatusCode != http.StatusOK {
		w.t.Fatalf("%s gave %s, %v", path, &answer, err)
	}
	must(w.t, json.Unmarshal(answer.Bytes(), &struct{ Value any }{value}))
}

func (w webKit) holds(condition string) (holds bool) {
	w.t.Helper()
	script := "const $ = (s) => document.querySelector(s); return Boolean(" + condition + ")"
	w.call(http.MethodPost, "/execute/sync", fmt.Sprintf(`{"script": %q, "args": []}`, script), &holds)
	return holds
}

func (w webKit) await(condition string) {
	w.t.Helper()
	eventually(w.t, condition, func() bool { return w.holds(condition) })
}

// drag moves the mouse from a place on the board.
func (w webKit) drag(x, y int) {
	w.call(http.MethodPost, "/actions", fmt.Sprintf(`{"actions": [{"type": "pointer", "id": "mouse", "actions": [
		{"type": "pointerMove", "x": 150, "y": 250}, {"type": "pointerDown", "button": 0},
		{"type": "pointerMove", "origin": "pointer", "x": %d, "y": %d}, {"type": "pointerUp", "button": 0}
	]}]}`, x, y), nil)
}

func (r rig) playInWebKit(t *testing.T) {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "play", "3")
	w := startWebKit(t)
	w.call(http.MethodPost, "/url", fmt.Sprintf(`{"url": %q}`, v.launch(ann)), nil)
	w.await(`$(".tile") && $("#grid").offsetWidth >= 240`)
	for n := 0; !w.holds(`$("#game.ended")`); n++ {
		if n == 2000 {
			t.Fatal("the game did not end")
		}
		by := [][2]int{{-60, 0}, {0, 60}, {60, 0}, {0, -60}}[n%4]
		w.drag(by[0], by[1])
	}
	w.call(http.MethodPost, "/refresh", "{}", nil)
	w.await(`$("#card").innerText.includes("A personal best") && $("#card").scrollHeight <= $("#card").clientHeight`)
	w.await(`$("#review").click() ?? true`)
	w.await(`$("#lesson").innerText.includes("Skill")`)
	w.await(`$("#game .back").click() ?? true`)
	w.await(`$("#card").offsetParent`)
	eventually(t, "the chat's board", func() bool { return strings.Contains(v.said(), "Game over") })
}
