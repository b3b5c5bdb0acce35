package discord_test

import (
	"context"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"chat2048/bot/discord"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	fake "chat2048/internal/discordtest"
)

// proxyTo is an HTTP proxy that demands a user name, and leads only to the stand-in.
func proxyTo(t *testing.T, server *fake.Server, tunnels *atomic.Int32) http.HandlerFunc {
	upstream := &http.Transport{DialContext: server.Dial}
	t.Cleanup(upstream.CloseIdleConnections)
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic YW5uOg==" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		if r.Method != http.MethodConnect {
			(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: upstream}).ServeHTTP(w, r)
			return
		}
		far, err := server.Dial(r.Context(), "", "")
		if err != nil {
			t.Error(err)
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer near.Close()
		tunnels.Add(1)
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}
}

func TestGatewayWorksThroughAProxy(t *testing.T) {
	for scheme, start := range map[string]func(http.Handler) *httptest.Server{"http": httptest.NewServer, "https": httptest.NewTLSServer} {
		t.Run(scheme, func(t *testing.T) {
			server, tunnels := fake.OnLoopback(t), new(atomic.Int32)
			proxy := start(proxyTo(t, server, tunnels))
			defer proxy.Close()
			address, err := url.Parse(proxy.URL)
			must(t, err)
			address.User = url.User("ann")
			trusted := x509.NewCertPool()
			if scheme == "https" {
				trusted.AddCert(proxy.Certificate())
			}
			adapter, err := discord.New(discord.Options{Token: fake.Token, APIURL: server.URL})
			must(t, err)
			adapter.UseProxy(address, trusted)

			events, ended := make(chan chat.Event, 1), make(chan error, 1)
			core := &chattest.Core{Menu: menu(), OnSubmit: func(e chat.Event) <-chan error { events <- e; return nil }}
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			go func() { ended <- adapter.Run(ctx, core) }()
			server.Await("a session", func() bool { return server.Connected() == 1 })

			server.Command(ann, lounge, "play")
			_, err = (<-events).Responder.(chat.Interaction).Send(ctx, text("a board"))
			must(t, err)
			equal(t, "tunnels", tunnels.Load(), 1)
			stop()
			must(t, <-ended)
		})
	}
}
