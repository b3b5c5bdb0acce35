package app_test

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"chat2048/bot/app"
	"chat2048/engine"
)

// A client speaks the socket's protocol, as the page does.
type client struct {
	t     testing.TB
	conn  *websocket.Conn
	inbox chan []byte
	// sent is the number of the last input, and the rest is the newest that the server has said.
	sent     uint64
	asked    uint64
	ticket   string
	words    map[string]string
	theme    string
	state    app.State
	race     app.Race
	here     []string
	farewell string
}

// connect says hello, and waits for a welcome or a farewell.
func connect(t testing.TB, conn *websocket.Conn, hello app.Hello) *client {
	t.Helper()
	c := &client{t: t, conn: conn, inbox: make(chan []byte, 1024)}
	go func() {
		defer close(c.inbox)
		for {
			_, data, err := conn.ReadMessage()
			if err != nil {
				return
			}
			c.inbox <- data
		}
	}()
	must(t, conn.WriteJSON(hello))
	c.next()
	return c
}

func dial(t testing.TB, dialer *websocket.Dialer, address string) *websocket.Conn {
	t.Helper()
	conn, response, err := dialer.Dial(address, nil)
	must(t, err)
	response.Body.Close()
	t.Cleanup(func() { conn.Close() })
	return conn
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *client) read() (m app.Message, err error) {
	data, open := <-c.inbox
	if !open {
		return m, io.EOF
	}
	err = json.Unmarshal(data, &m)
	if m.Welcome != nil {
		c.ticket, c.words, c.theme = m.Welcome.Ticket, m.Welcome.Words, m.Welcome.Theme
	}
	c.ticket = cmp.Or(m.Ticket, c.ticket)
	if m.Look != nil {
		c.words, c.theme = m.Look.Words, m.Look.Theme
	}
	if m.State != nil {
		c.state = *m.State
	}
	if m.Race != nil {
		c.race = *m.Race
	}
	if m.Here != nil {
		c.here = m.Here.Names
	}
	if m.Farewell != "" {
		c.farewell = m.Farewell
	}
	return m, err
}

func (c *client) next() app.Message {
	c.t.Helper()
	m, err := c.read()
	must(c.t, err)
	return m
}

// until reads on until a condition holds, and returns the last message. It gives up after a minute.
func (c *client) until(holds func(app.Message) bool) (m app.Message) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(m); m = c.next() {
		if time.Now().After(deadline) {
			c.t.Fatalf("waited in vain, at %+v with %q here", c.state, c.here)
		}
	}
	return m
}

func (c *client) send(a app.Action) {
	c.t.Helper()
	if a.Game == "" {
		a.Game = c.state.Game
	}
	c.sent++
	must(c.t, c.conn.WriteJSON(app.NewInput(c.sent, a)))
}

// do sends an input, and returns its answer.
func (c *client) do(a app.Action) app.Message {
	c.t.Helper()
	c.send(a)
	return c.settle()
}

func (c *client) settle() app.Message {
	c.t.Helper()
	return c.until(func(app.Message) bool { return c.state.Done == c.sent })
}

// show asks for a screen, and returns the answer.
func (c *client) show(s app.Screen) app.Message {
	c.t.Helper()
	c.asked++
	must(c.t, c.conn.WriteJSON(app.Input{Ask: c.asked, Show: &s}))
	return c.until(func(m app.Message) bool { return m.Shown != nil && m.Shown.Ask == c.asked })
}

func linksIn(m app.Message) []app.Link {
	if m.Home != nil {
		return slices.Concat(m.Home.Games, m.Home.Places)
	}
	if m.View != nil {
		return slices.Concat(m.View.Buttons...)
	}
	return nil
}

// visit goes to Home, and from there follows the links with these labels.
func (c *client) visit(labels ...string) app.Message {
	c.t.Helper()
	m := c.show(app.Screen{Name: "home"})
	for _, label := range labels {
		links := linksIn(m)
		i := slices.IndexFunc(links, func(l app.Link) bool { return strings.Contains(l.Label, label) })
		if i < 0 {
			c.t.Fatalf("no link %q among %+v, with the notice %q", label, links, m.Notice)
		}
		m = c.show(links[i].Screen)
	}
	return m
}

// openMove returns a direction that is not blocked.
func (c *client) openMove() string {
	for _, d := range []engine.Direction{engine.Left, engine.Down, engine.Right} {
		if c.state.Board.Slide(d, engine.Classic).Moved {
			return d.String()
		}
	}
	return engine.Up.String()
}

func (c *client) move() app.Message {
	c.t.Helper()
	return c.do(app.Action{Do: c.openMove()})
}

func (c *client) moveTimes(n int) {
	c.t.Helper()
	for range n {
		c.move()
	}
}

func (c *client) finish() {
	c.t.Helper()
	for c.state.Result == nil {
		c.move()
	}
}

// end reads on until the server hangs up, and returns its farewell if there was one.
func (c *client) end() string {
	for {
		if _, err := c.read(); err != nil {
			return c.farewell
		}
	}
}
