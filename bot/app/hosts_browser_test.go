//go:build browser

package app_test

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/internal/browsertest"
	"chat2048/internal/discordtest"
	"chat2048/internal/telegramtest"
)

// A rig is the program and the browser, which all tests of a run share.
type rig struct {
	program string
	browser *browsertest.Browser
}

// A venue is a platform's group, as its players use it.
type venue interface {
	// command types one, with an option "size:3" or none.
	command(who person, name, size string)
	// press presses a button of the newest board.
	press(who person, label string)
	// said returns all that the bot's messages say now.
	said() string
	// swipe presses the newest board's Swipe button, and returns the app on a phone.
	swipe(who person) *browsertest.Window
}

// A stage is the program behind a proxy, which also serves the stand-ins for the platforms' clients.
// They share the app's origin, since Discord's SDK listens to few others.
type stage struct {
	*program
	t       *testing.T
	browser *browsertest.Browser
	routes  *http.ServeMux
	url     string
	// down refuses sockets. The page and its files are still served.
	down  atomic.Bool
	mu    sync.Mutex
	wires []net.Conn
}

// newStage adds the delay to each round trip.
func (r rig) newStage(t *testing.T, delay time.Duration) *stage {
	s := &stage{program: newProgram(t, r.program), t: t, browser: r.browser, routes: http.NewServeMux()}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.address})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.Transport = &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		far, err := net.Dial("tcp", s.address)
		if err != nil {
			return nil, err
		}
		near, middle := net.Pipe()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.wires = append(s.wires, far)
		go carry(far, middle, delay/2)
		go carry(middle, far, delay/2)
		return near, nil
	}}
	s.routes.Handle("/", proxy)
	s.routes.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if s.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		proxy.ServeHTTP(w, r)
	})
	s.routes.Handle("/hosts/", http.FileServer(http.Dir("pagetest")))
	front := httptest.NewServer(s.routes)
	t.Cleanup(front.Close)
	s.url = front.URL
	s.set("APP_URL", s.url, "LOG_LEVEL", "debug")
	return s
}

// cut ends every socket, and refuses new ones until mend.
func (s *stage) cut() {
	s.down.Store(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, wire := range s.wires {
		wire.Close()
	}
	s.wires = nil
}

func (s *stage) mend() { s.down.Store(false) }

// carry copies as a long wire does: each piece is late, and none waits for another.
func carry(to, from net.Conn, delay time.Duration) {
	type piece struct {
		data []byte
		due  time.Time
	}
	wire := make(chan piece, 4096)
	go func() {
		defer close(wire)
		for buffer := make([]byte, 32<<10); ; {
			n, err := from.Read(buffer)
			if wire <- (piece{slices.Clone(buffer[:n]), time.Now().Add(delay)}); err != nil {
				return
			}
		}
	}()
	defer to.Close()
	for p := range wire {
		<-time.After(time.Until(p.due))
		_, _ = to.Write(p.data) // what is sent to a closed end is lost
	}
}

// frame opens a page in a stand-in client.
func (s *stage) frame(host url.Values, setup ...browsertest.Step) *browsertest.Window {
	return s.browser.Open(s.t, s.url+"/hosts/?"+host.Encode(), append([]browsertest.Step{browsertest.Phone()}, setup...)...)
}

func awaitBoard(w *browsertest.Window) *browsertest.Window {
	w.T.Helper()
	w.Await(`$("#grid")?.checkVisibility() && $$(".tile").length > 0`)
	return w
}

type onTelegram struct {
	*stage
	api  *telegramtest.Server
	chat telegramtest.Place
}

func (s *stage) telegram(chat int64, mainApp bool) onTelegram {
	v := onTelegram{s, telegramtest.NewServer(), telegramtest.Place{Chat: chat}}
	if mainApp {
		v.api.EnableMainApp()
	}
	s.set("TELEGRAM_TOKEN", telegramtest.Token, "TELEGRAM_API_URL", v.api.Listen(s.t), "LIMITS_PACING", "false")
	s.start()
	return v
}

func telegramUser(who person) tgbotapi.User {
	return tgbotapi.User{ID: int64(who.ID), FirstName: who.Name}
}

func (v onTelegram) command(who person, name, size string) {
	v.api.Say(telegramUser(who), v.chat, strings.TrimSpace("/"+name+" "+size))
}

func (v onTelegram) button(label string) (m telegramtest.Message, b telegramtest.Button) {
	eventually(v.t, "the button "+label, func() bool {
		for _, m = range slices.Backward(v.api.Messages(v.chat.Chat)) {
			for _, b = range slices.Concat(m.Buttons...) {
				if strings.HasPrefix(b.Text, label) {
					return true
				}
			}
		}
		return false
	})
	return m, b
}

func (v onTelegram) press(who person, label string) {
	m, b := v.button(label)
	v.api.Press(telegramUser(who), m, b.Data)
}

func (v onTelegram) said() (all string) {
	for _, m := range v.api.Messages(v.chat.Chat) {
		all += m.Text + "\n"
	}
	return all
}

// launch follows the Swipe button as a client would, and returns the address that it then opens.
func (v onTelegram) launch(who person) string {
	_, b := v.button("Swipe")
	link, err := url.Parse(b.URL)
	must(v.t, err)
	if start := link.Query().Get("start"); start != "" {
		v.chat = telegramtest.Place{Chat: int64(who.ID)}
		v.command(who, "start", start)
		return v.launch(who)
	}
	address := b.WebApp.URL
	if address == "" {
		address = v.url + "/"
	}
	return address + telegramFragment(telegramtest.LaunchData(telegramUser(who), link.Query().Get("startapp"), time.Now()))
}

func telegramFragment(data string) string {
	return "#" + url.Values{"tgWebAppData": {data}, "tgWebAppVersion": {"8.0"}, "tgWebAppPlatform": {"weba"}}.Encode()
}

func (v onTelegram) swipe(who person) *browsertest.Window {
	return awaitBoard(v.frame(url.Values{"platform": {"telegram"}, "src": {v.launch(who)}}))
}

type onDiscord struct {
	*stage
	api     *discordtest.Server
	channel discordtest.Channel
}

// discord has the Activity set up.
func (s *stage) discord() onDiscord {
	s.set("DISCORD_CLIENT_SECRET", discordtest.ClientSecret)
	return s.discordWith(func(set *discordtest.Settings) { set.Activities, set.Verified = true, true })
}

func (s *stage) discordWith(portal func(*discordtest.Settings)) onDiscord {
	v := onDiscord{s, discordtest.OnLoopback(s.t), discordtest.Channel{ID: "100", Server: "1", Permissions: discordtest.Usual}}
	v.api.Change(portal)
	s.set("DISCORD_TOKEN", discordtest.Token, "DISCORD_API_URL", v.api.URL)
	s.start()
	s.t.Cleanup(s.kill)
	eventually(s.t, "the gateway", func() bool { return len(v.api.Handshakes()) > 0 })
	return v
}

func discordUser(who person) discordtest.User {
	return discordtest.User{ID: strconv.Itoa(who.ID), Name: who.Name}
}

func (v onDiscord) command(who person, name, size string) {
	var options []discordtest.Option
	if n, err := strconv.Atoi(size); err == nil {
		options = append(options, discordtest.Option{Name: "size", Value: n})
	}
	v.api.Command(discordUser(who), v.channel, name, options...)
}

// answerTo returns a press once it has its first answer.
func (v onDiscord) answerTo(who person, label string) *discordtest.Interaction {
	var press *discordtest.Interaction
	eventually(v.t, "the button "+label, func() bool {
		for _, m := range slices.Backward(v.api.Messages(v.channel.ID)) {
			for _, b := range slices.Concat(m.Rows...) {
				if press == nil && strings.HasPrefix(b.Emoji.Name+b.Label, label) {
					press = v.api.Press(discordUser(who), m, b.CustomID)
				}
			}
		}
		return press != nil && press.Answer() != 0
	})
	return press
}

func (v onDiscord) press(who person, label string) { v.answerTo(who, label) }

func (v onDiscord) said() (all string) {
	for _, m := range v.api.Messages(v.channel.ID) {
		all += m.Content + m.Embed + "\n"
	}
	return all
}

func (v onDiscord) launch(who person) url.Values {
	return url.Values{"frame_id": {"f"}, "instance_id": {v.api.Join(discordUser(who), v.channel)}, "platform": {"mobile"}, "mobile_app_version": {"300.1"}}
}

func (v onDiscord) swipe(who person) *browsertest.Window {
	if answer := v.answerTo(who, "Swipe").Answer(); answer != 12 {
		v.t.Fatalf("Swipe got an answer of type %d", answer)
	}
	return awaitBoard(v.frame(url.Values{"platform": {"discord"}, "code": {v.api.Authorize(discordUser(who))}, "src": {"/?" + v.launch(who).Encode()}}))
}

// onLocalPage has the first player's chat open in a window of its own.
type onLocalPage struct {
	*stage
	chat *browsertest.Window
}

func (s *stage) localPage() onLocalPage {
	s.start()
	v := onLocalPage{stage: s}
	v.chat = v.open(ann)
	return v
}

func (v onLocalPage) open(who person) *browsertest.Window {
	w := v.browser.Open(v.t, "http://"+v.address+"/?chat=group&player="+strconv.Itoa(who.ID), browsertest.Phone())
	w.See(".message", "")
	return w
}

func (v onLocalPage) command(_ person, name, size string) {
	v.chat.Front()
	v.chat.Keys("/"+name+" "+size, kb.Enter)
	v.chat.Await(`$$(".message.typed").at(-1)?.innerText.includes(%s) && $(".message:last-child").matches(".bot")`, name)
}

func (v onLocalPage) press(_ person, label string) {
	v.chat.Click(`.active [data-face^="`+label+`"]`, "")
}

func (v onLocalPage) said() string { return v.chat.Text("#log") }

func (v onLocalPage) swipe(who person) *browsertest.Window {
	w := v.open(who)
	w.See(".button", "More")
	if !strings.Contains(w.Text("#log"), "Swipe") { // the game is over
		w.Click(".button", "More")
	}
	w.Click(".button", "Swipe")
	eventually(v.t, "the app", func() bool { return strings.Contains(w.Address(), "/app/") })
	return awaitBoard(w)
}
