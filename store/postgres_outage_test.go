//go:build postgres

package store

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"chat2048/internal/pgtest"
)

// A cable passes connections on to a server. While it is cut, what is sent vanishes.
type cable struct{ cut atomic.Bool }

func (c *cable) listen(t *testing.T, server string) (address string) {
	listener := got(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far := got(net.Dial("tcp", server))
			go c.carry(near, far)
			go c.carry(far, near)
		}
	}()
	return listener.Addr().String()
}

// carry never resumes a stream that has lost something.
func (c *cable) carry(to, from net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
		if c.cut.Load() {
			_ = from.SetDeadline(time.Now().Add(4 * time.Second))
			_, _ = io.Copy(io.Discard, from)
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func TestPostgresGivesUpOnASilentServer(t *testing.T) {
	const players = 40
	var c cable
	through := got(url.Parse(pgtest.Start(t).URL(t)))
	through.Host = c.listen(t, through.Host)
	s, ctx := open(t, Options{URL: through.String()}), t.Context()
	p := (&presser{s: s}).seatAll(t, players)
	events := make(chan string, 10)
	defer lead(t, s, "work", events)()
	equal(t, "event", <-events, "work starts")
	ok(t, p.press(ctx, 0))

	c.cut.Store(true)
	start := time.Now()
	var all sync.WaitGroup
	for i := range players {
		all.Go(func() { failsSaying(t, p.move(ctx, i), context.DeadlineExceeded.Error()) })
		all.Go(func() { s.Reserve(ctx, "chat", time.Hour, 1) })
	}
	all.Wait()
	t.Log("all gave up after", time.Since(start))
	equal(t, "the pace, kept in memory", s.Reserve(ctx, "chat", time.Hour, 1).Round(time.Hour), players*time.Hour)
	equal(t, "event", <-events, "work ends")

	c.cut.Store(false)
	equal(t, "event", <-events, "work starts")
	for deadline := time.Now().Add(time.Minute); s.Ping(ctx) != nil && time.Now().Before(deadline); {
	}
	ok(t, p.move(ctx, 1))
	view(t, s, func(tx *Tx) { equal(t, "moves", got(tx.Game(2)).Position.Moves, 11) })
}
