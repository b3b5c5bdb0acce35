package web

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"chat2048/bot/internal/chat"
)

// A pipeListener connects in memory, which a synctest bubble can wait for, as it cannot for a real socket.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	close  func()
}

func newPipeListener() *pipeListener {
	l := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	return l
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{Net: "pipe"} }

func (l *pipeListener) Close() error {
	l.close()
	return nil
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// handshake asks for a socket, and returns the status of the answer. The connection is nil if it was refused.
func (l *pipeListener) handshake(t *testing.T, query string, header http.Header) (*websocket.Conn, int) {
	t.Helper()
	dialer := websocket.Dialer{NetDialContext: l.dial}
	conn, response, err := dialer.Dial("ws://localhost:2048/socket?"+query, header)
	if response == nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if conn != nil {
		t.Cleanup(func() { _ = conn.Close() })
	}
	return conn, response.StatusCode
}

// A client keeps a copy of a chat as the page's script does. It works inside a synctest bubble.
type client struct {
	t    *testing.T
	conn *websocket.Conn

	mu       sync.Mutex
	beats    int
	words    *words
	commands []suggestion
	messages []message
	notices  []string
}

func (l *pipeListener) open(t *testing.T, query string) *client {
	t.Helper()
	conn, status := l.handshake(t, query, nil)
	if conn == nil {
		t.Fatalf("opening %s: status %d", query, status)
	}
	c := &client{t: t, conn: conn}
	go func() {
		for {
			var u update
			if conn.ReadJSON(&u) != nil {
				return
			}
			c.apply(u)
		}
	}()
	synctest.Wait()
	return c
}

func (c *client) apply(u update) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case u.Notice != "":
		c.notices = append(c.notices, u.Notice)
	case u.History != nil:
		known := map[chat.MessageID]message{}
		for _, m := range slices.Concat(c.messages, u.History.Changed) {
			known[m.ID] = m
		}
		c.messages = nil
		for _, id := range u.History.Order {
			c.messages = append(c.messages, known[id])
		}
	case u.Alive:
		c.beats++
	case u.Words != nil:
		c.words, c.commands = u.Words, u.Commands
	}
}

func (c *client) send(in input) {
	c.t.Helper()
	if err := c.conn.WriteJSON(in); err != nil {
		c.t.Fatal(err)
	}
}

// shown returns the chat once all has settled.
func (c *client) shown() []message {
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.messages
}

func (c *client) texts() []string {
	var texts []string
	for _, m := range c.shown() {
		texts = append(texts, m.Text)
	}
	return texts
}

// beatsIn lets time pass, and returns how often the tab heard that the bot is alive.
func (c *client) beatsIn(d time.Duration) int {
	count := func() int {
		synctest.Wait()
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.beats
	}
	before := count()
	time.Sleep(d)
	return count() - before
}

// language returns that of the page's own words, once all has settled.
func (c *client) language() string {
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.words.Language
}

// takeNotices returns the notices since it was last called.
func (c *client) takeNotices() []string {
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	notices := c.notices
	c.notices = nil
	return notices
}
