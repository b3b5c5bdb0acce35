// Package transport carries the adapters' calls to their platforms over HTTP.
package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// maxAnswer is several times the size of a hundred of Telegram's largest updates.
const maxAnswer = 16 << 20

// A Client makes single attempts. It is no http.Client, which would follow redirects
// and quote the URL, and so a token, in its errors.
type Client struct{ *http.Transport }

// New returns a client with a pool of connections of its own.
func New() Client {
	return Client{&http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		// Without pings, every call would wait out its deadline on a connection that died silently.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 5 * time.Second},
		MaxIdleConnsPerHost: 256,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true, // answers are small
	}}
}

// An Answer is a response that has been read to its end.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do makes a request. It does not change the header, so requests may share one.
func (c Client) Do(ctx context.Context, method, address string, header http.Header, body []byte) (Answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return Answer{}, WithoutURL(err)
	}
	request.Header = header
	response, err := c.RoundTrip(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	answer := Answer{Status: response.StatusCode, Header: response.Header}
	if size := response.ContentLength; size > 0 && size <= maxAnswer {
		answer.Body = make([]byte, size)
		_, err = io.ReadFull(response.Body, answer.Body)
	} else if response.Body != http.NoBody {
		answer.Body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	}
	return answer, err
}

// IsWebAddress reports whether an address is an http or https URL with a host.
func IsWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// WithoutURL unwraps an error of net/http, whose URL may hold a token.
func WithoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

// Hide takes a token out of a text that quotes the other side, which may have quoted the request.
func Hide(text, token string) string { return strings.ReplaceAll(text, token, "[token]") }

// Scrub is [Hide] for an error. One that holds the token loses its type.
func Scrub(err error, token string) error {
	if text := err.Error(); strings.Contains(text, token) {
		return errors.New(Hide(text, token))
	}
	return err
}
