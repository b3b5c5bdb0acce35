package discord

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"

	"chat2048/bot/internal/chat"
)

// DialWith replaces the way in which the adapter connects, to the API and to the gateway.
func (a *Adapter) DialWith(dial func(ctx context.Context, network, address string) (net.Conn, error)) {
	a.rest.http.DialContext, a.rest.http.Proxy = dial, nil
}

// UseProxy sends everything through a proxy, and trusts only the given certificates.
func (a *Adapter) UseProxy(proxy *url.URL, trusted *x509.CertPool) {
	a.rest.http.Proxy, a.rest.http.TLSClientConfig = http.ProxyURL(proxy), &tls.Config{RootCAs: trusted}
}

// ReactionPace is the pace of requests about reactions.
func ReactionPace() chat.Pace { return chat.Pace{Every: reactionInterval, Burst: 1} }

// MaxDeferrals bounds the requests that put off an answer.
const MaxDeferrals = maxDeferrals
