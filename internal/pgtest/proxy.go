//go:build postgres

package pgtest

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// A Proxy passes connections on to a server, on loopback. It counts round trips, and fails as a network would.
type Proxy struct {
	// URL leads to the same database through the proxy.
	URL string

	server string
	trips  atomic.Int64

	mu    sync.Mutex
	state state
	loss  *Loss
	pipes map[*pipe]bool
}

type state int

const (
	working state = iota
	refusing
	silent
)

// A Loss says how a commit is to go wrong. Either way the client's connection breaks, and the server's stays open.
type Loss struct {
	// Request loses the commit on its way to the server. Otherwise its answer is lost.
	Request bool
	// ThenCut makes it the start of a [Proxy.Cut].
	ThenCut bool
}

// A pipe is one connection. Once it has lost something it passes nothing more, not even its end.
type pipe struct {
	client, server net.Conn
	lost           atomic.Bool
	// doomed is set while the server's answer to a commit is awaited, to be lost.
	doomed atomic.Pointer[Loss]
	// commits has the names of the statements that were prepared as COMMIT.
	commits map[string]bool
}

// StartProxy starts a proxy to the database at a URL from [Server.URL]. It stops when the test ends.
func StartProxy(t testing.TB, database string) *Proxy {
	t.Helper()
	through, err := url.Parse(database)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	p := &Proxy{server: through.Host, pipes: map[*pipe]bool{}}
	through.Host = listener.Addr().String()
	p.URL = through.String()
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			p.connect(client)
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
	})
	return p
}

// RoundTrips counts the times that a client has asked for an answer. It leaves out pings,
// signing in, and the preparing of a statement, which a connection does once.
func (p *Proxy) RoundTrips() int { return int(p.trips.Load()) }

// Cut closes every connection, and refuses new ones.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = refusing
	for c := range p.pipes {
		c.close()
	}
	clear(p.pipes)
}

// Silence makes all that is sent vanish, so that neither side learns that its connection is gone.
func (p *Proxy) Silence() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = silent
	for c := range p.pipes {
		c.lost.Store(true)
	}
}

// Mend lets new connections through again.
func (p *Proxy) Mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = working
}

// LoseCommit spoils the next COMMIT that a client sends as a prepared statement.
func (p *Proxy) LoseCommit(l Loss) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.loss = &l
}

func (p *Proxy) takeLoss() (l *Loss) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l, p.loss = p.loss, nil
	return l
}

func (p *Proxy) connect(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state == refusing {
		_ = client.Close()
		return
	}
	server, err := net.Dial("tcp", p.server)
	if err != nil {
		_ = client.Close()
		return
	}
	c := &pipe{client: client, server: server, commits: map[string]bool{}}
	c.lost.Store(p.state == silent)
	p.pipes[c] = true
	go p.carryRequests(c)
	go p.carryAnswers(c)
}

func (c *pipe) close() {
	_ = c.client.Close()
	_ = c.server.Close()
}

func (c *pipe) end() {
	if !c.lost.Load() {
		c.close()
	}
}

func (p *Proxy) lose(c *pipe, l *Loss) {
	c.lost.Store(true)
	if l.ThenCut {
		p.Cut()
	}
	_ = c.client.Close()
}

// readMessage reads a message of the protocol, whose length comes after typeSize bytes.
func readMessage(r io.Reader, typeSize int) ([]byte, error) {
	head := make([]byte, typeSize+4)
	if _, err := io.ReadFull(r, head); err != nil {
		return nil, err
	}
	message := bytes.NewBuffer(head)
	_, err := io.CopyN(message, r, int64(binary.BigEndian.Uint32(head[typeSize:]))-4)
	return message.Bytes(), err
}

func (p *Proxy) carryRequests(c *pipe) {
	defer c.end()
	in, executes := bufio.NewReader(c.client), false
	for typeSize := 0; ; typeSize = 1 { // Only the first message has no type.
		message, err := readMessage(in, typeSize)
		if err != nil {
			return
		}
		switch texts := bytes.SplitN(message[5:], []byte{0}, 3); message[0] {
		case 'P': // Parse has a name and its SQL.
			c.commits[string(texts[0])] = string(texts[1]) == "COMMIT"
		case 'B': // Bind has a portal and a statement's name.
			executes = true
			if c.commits[string(texts[1])] {
				p.meetCommit(c)
			}
		case 'S', 'Q': // Sync ends a batch, and Query stands alone.
			if executes || message[0] == 'Q' && !bytes.HasPrefix(texts[0], []byte("--")) && !bytes.HasPrefix(texts[0], []byte("SET ")) {
				p.trips.Add(1)
			}
			executes = false
		}
		if !c.lost.Load() {
			_, _ = c.server.Write(message) // The other direction sees the failure.
		}
	}
}

func (p *Proxy) meetCommit(c *pipe) {
	if l := p.takeLoss(); l != nil && l.Request {
		p.lose(c, l)
	} else if l != nil {
		c.doomed.Store(l)
	}
}

func (p *Proxy) carryAnswers(c *pipe) {
	defer c.end()
	in, out := bufio.NewReader(c.server), bufio.NewWriter(c.client)
	for {
		message, err := readMessage(in, 1)
		if err != nil {
			return
		}
		if l := c.doomed.Load(); l != nil {
			if message[0] == 'Z' { // ReadyForQuery ends an answer.
				p.lose(c, l)
			}
		} else if !c.lost.Load() {
			_, _ = out.Write(message)
			if in.Buffered() == 0 {
				_ = out.Flush() // The other direction sees the failure.
			}
		}
	}
}
