package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"

	"github.com/gorilla/websocket"
)

// DialWebSocket opens a WebSocket through the same proxy as the client's requests, and gives up when ctx is cancelled.
func (c Client) DialWebSocket(ctx context.Context, address string, header http.Header) (*websocket.Conn, error) {
	trust := cmp.Or(c.Clone().TLSClientConfig, &tls.Config{})
	trust.NextProtos = nil // The handshake needs HTTP/1.1.
	dialer := websocket.Dialer{TLSClientConfig: trust, ReadBufferSize: 16 << 10}

	var proxy *url.URL
	if c.Proxy != nil {
		dialer.Proxy = func(r *http.Request) (_ *url.URL, err error) {
			proxy, err = c.Proxy(r)
			return plainProxy(proxy), err
		}
	}
	release := func() bool { return false }
	defer func() { release() }()
	dialer.NetDialContext = func(dialCtx context.Context, network, address string) (net.Conn, error) {
		conn, err := c.DialContext(dialCtx, network, address)
		if err != nil {
			return nil, err
		}
		// While it waits for the upgrade, the library obeys only a context's deadline, which would delay a shutdown.
		release = context.AfterFunc(ctx, func() { _ = conn.Close() })
		if proxy == nil || proxy.Scheme != "https" {
			return conn, nil
		}
		toProxy := trust.Clone()
		toProxy.ServerName = proxy.Hostname()
		return tls.Client(conn, toProxy), nil
	}
	socket, _, err := dialer.DialContext(ctx, address, header) //nolint:bodyclose // the library says that this body need not be closed
	return socket, err
}

// plainProxy rewrites a proxy's URL for the WebSocket library, which knows only the schemes http and socks5.
// An https proxy is an http proxy behind TLS, and the caller adds the TLS.
func plainProxy(proxy *url.URL) *url.URL {
	if proxy == nil {
		return nil
	}
	plain := *proxy
	switch proxy.Scheme {
	case "https":
		plain.Scheme, plain.Host = "http", net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), "443"))
	case "socks5h":
		plain.Scheme = "socks5"
	}
	if proxy.User != nil { // Unlike net/http, the library sends no user name that lacks a password.
		password, _ := proxy.User.Password()
		plain.User = url.UserPassword(proxy.User.Username(), password)
	}
	return &plain
}
