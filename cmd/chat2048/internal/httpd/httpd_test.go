package httpd

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener in memory, which the fake clock can wait for.
type pipes struct {
	conns chan net.Conn
	close func()
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { p.close(); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

// exchange sends a request to a server that runs for the given time, and returns all that comes back.
func exchange(t *testing.T, lifetime time.Duration, request string) (reply string, took time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), lifetime)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	conns := make(chan net.Conn)
	running.Go(func() {
		slowEcho := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, err := io.ReadAll(r.Body); err == nil {
				time.Sleep(time.Second)
				fmt.Fprintf(w, "got %s", body)
			}
		})
		if err := Serve(ctx, pipes{conns, sync.OnceFunc(func() { close(conns) })}, slowEcho, slog.New(slog.DiscardHandler)); err != nil {
			t.Error(err)
		}
	})
	client, server := net.Pipe()
	defer client.Close()
	conns <- server
	start := time.Now()
	running.Go(func() { fmt.Fprint(client, request) })
	data, err := io.ReadAll(client)
	if err != nil {
		t.Error(err)
	}
	return string(data), time.Since(start)
}

func TestLimits(t *testing.T) {
	const post = "POST / HTTP/1.1\r\nHost: bot\r\n"
	for name, tc := range map[string]struct {
		lifetime       time.Duration
		request, reply string
		within         time.Duration
	}{
		"headers that never end": {time.Hour, post, "", headerTimeout},
		"a body that never ends": {time.Hour, post + "Content-Length: 9\r\n\r\nhalf", "", readTimeout},
		"huge headers":           {time.Hour, post + "Padding: " + strings.Repeat("x", 2*maxHeaderBytes) + "\r\n\r\n", "431", 0},
		"an idle connection":     {time.Hour, post + "Content-Length: 2\r\n\r\nup", "got up", idleTimeout},
		"a stop in mid-request":  {time.Millisecond, post + "Content-Length: 2\r\n\r\nup", "got up", grace},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				reply, took := exchange(t, tc.lifetime, tc.request)
				if !strings.Contains(reply, tc.reply) || took > tc.within+time.Second {
					t.Errorf("closed after %v with %q; want %q within %v", took, reply, tc.reply, tc.within)
				}
			})
		})
	}
}
