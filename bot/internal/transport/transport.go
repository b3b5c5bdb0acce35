// Package transport is the HTTP layer under the platforms' libraries. It also keeps tokens out of errors.
package transport

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// maxAnswer limits a response's body. It is several times the size of a hundred of Telegram's largest updates.
const maxAnswer = 16 << 20

// A Client sends each request once. It is not an http.Client, because that would follow redirects,
// and would put the URL, which may hold a token, into its errors.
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

// Forward sends a library's request to address, under ctx. It reads the request's body first, so
// that an upload goes out with its length, and the library's goroutine that writes it always ends.
func (c Client) Forward(ctx context.Context, address string, in *http.Request) (Answer, error) {
	body, err := io.ReadAll(in.Body)
	if err != nil {
		return Answer{}, err
	}
	out, err := http.NewRequestWithContext(ctx, in.Method, address, bytes.NewReader(body))
	if err != nil {
		return Answer{}, WithoutURL(err)
	}
	out.Header = in.Header
	response, err := c.RoundTrip(out)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	return Answer{Status: response.StatusCode, Header: response.Header, Body: body}, err
}

// Response returns the answer's body as a plain 200 without headers, to hand back to a library.
func (a Answer) Response() *http.Response {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(a.Body))}
}

// UnmarshalLeniently is json.Unmarshal, except that a field of the wrong type is left empty and is not an error.
// So a platform can change one field without making the whole event, or a batch of events, unreadable.
func UnmarshalLeniently(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

// IsWebAddress reports whether an address is an http or https URL with a host.
func IsWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// WithoutURL removes the URL, which may hold a token, from an error of net/http.
func WithoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

// Hide replaces a token in a text. A server's error message may quote the request, token included.
func Hide(text, token string) string { return strings.ReplaceAll(text, token, "[token]") }

// Scrub hides a token in an error, as [Hide] does in a text. If the error holds the token, the result is a plain error
// that wraps nothing.
func Scrub(err error, token string) error {
	if text := err.Error(); strings.Contains(text, token) {
		return errors.New(Hide(text, token))
	}
	return err
}
