package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"chat2048/internal/porttest"
)

// greetApp returns the app's answer to a hello as the local page's first player.
func greetApp(t *testing.T, page string) string {
	t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(page, "http")+"/socket", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	response.Body.Close()
	_ = conn.WriteMessage(websocket.TextMessage, []byte(`{"platform":"web","proof":"player=1&chat=private"}`))
	_, answer, _ := conn.ReadMessage()
	return string(answer)
}

func TestTheLocalSignInExistsOnlyOnTheLocalPage(t *testing.T) {
	t.Parallel()
	address := porttest.Reserve(t)
	m := newMachine(t).with("CHAT2048_APP_LISTEN="+address, "CHAT2048_APP_URL=http://"+address)
	local := m.start()
	expectIn(t, greetApp(t, local.await(`Play at (\S+)`)+"/app"), `"welcome"`, "Score 0")
	if status, _ := request(t.Context(), http.MethodGet, "http://"+address, "", nil); status == http.StatusOK {
		t.Error("app.listen is served together with the local page")
	}
	local.stop()

	served := m.withTelegram().start("serve")
	expectIn(t, greetApp(t, served.url("app.listen")), `{"farewell":`)
}

func TestCheckSaysWhatTheAppLacks(t *testing.T) {
	t.Parallel()
	m := newMachine(t).withTelegram()
	expectIn(t, m.succeed("check"), "app: off", "app.url")

	address := porttest.Reserve(t)
	m = m.with("CHAT2048_APP_LISTEN="+address, "CHAT2048_APP_URL=http://"+address+"/play")
	expectIn(t, m.succeed("check"), "app: http://"+address+"/play/", "missing: telegram: the Main Mini App is off", "is the bot serving")

	m.telegram.EnableMainApp()
	m.start("serve").url("app.listen")
	expectIn(t, m.succeed("check"), "nothing is missing")
}

func TestCheckNoticesAProxyThatDropsWebSockets(t *testing.T) {
	t.Parallel()
	address := porttest.Reserve(t)
	var dropping atomic.Bool
	pass := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if dropping.Load() { // as nginx does with a plain proxy_pass
			r.Header.Del("Upgrade")
			r.Header.Set("Connection", "close")
		}
		pass.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	m := newMachine(t).withTelegram().with("CHAT2048_APP_LISTEN="+address, "CHAT2048_APP_URL="+proxy.URL)
	m.telegram.EnableMainApp()
	m.start("serve").url("app.listen")
	expectIn(t, m.succeed("check"), "nothing is missing")
	dropping.Store(true)
	expectIn(t, m.succeed("check"), "its WebSocket does not open", "proxy_set_header Upgrade")
}
