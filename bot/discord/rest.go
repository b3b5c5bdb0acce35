package discord

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/segmentio/encoding/json"
)

const (
	// userAgent has the form that Discord demands.
	userAgent = "DiscordBot (https://github.com/bwmarrin/discordgo, v" + discordgo.VERSION + ") chat2048"
	// maxAnswer has room for a list of 2,000 emoji.
	maxAnswer = 4 << 20
)

// rest makes single attempts at Discord's REST API, within the limits that Discord has announced.
//
// Messages, interactions and reactions go around discordgo. Its limiter sleeps without a
// context, keeps a bucket for every interaction token for ever, and puts all players' edits
// behind one lock; and its errors lose the code of a 429 and print the interaction's token.
type rest struct {
	base      string
	token     string
	transport *http.Transport
	limits    *limits
	// session makes the calls that set the bot up, with rest as its transport.
	session *discordgo.Session

	tokenRefused chan struct{} // closed after a 401
	refuseToken  func()
}

func newREST(api *url.URL, token string) *rest {
	r := &rest{
		base:         strings.TrimSuffix(api.String(), "/") + "/api/v10/",
		token:        token,
		limits:       newLimits(),
		tokenRefused: make(chan struct{}),
		transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSHandshakeTimeout: 10 * time.Second,
			ForceAttemptHTTP2:   true,
			HTTP2:               &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 5 * time.Second},
			MaxIdleConnsPerHost: 128,
			IdleConnTimeout:     time.Minute,
			DisableCompression:  true,     // answers are small
			WriteBufferSize:     16 << 10, // a request with a picture is one write
		},
	}
	r.refuseToken = sync.OnceFunc(func() { close(r.tokenRefused) })
	r.session = &discordgo.Session{Ratelimiter: discordgo.NewRatelimiter(), Client: &http.Client{Transport: r}}
	return r
}

// A request is one call to the API.
type request struct {
	method string
	// path follows the API's version, and is escaped.
	path string
	// bucket names the requests that share a rate limit with this one.
	bucket string
	// interactionToken, if the path has one, authorises the request in place of the bot's token.
	interactionToken string
	body             body
}

// A body is what a request carries, if anything.
type body struct {
	contentType string
	data        []byte
	hasFile     bool
}

// do returns the body of Discord's answer. Its error is one of the chat package's where one fits, and holds no token.
func (r *rest) do(ctx context.Context, req request) ([]byte, error) {
	if req.interactionToken == "" {
		select {
		case <-r.tokenRefused: // Repeated 401s get the machine banned.
			return nil, errTokenRefused
		default:
		}
	}
	if err := r.limits.admit(ctx, req); err != nil {
		return nil, err
	}
	status, header, answer, err := r.exchange(ctx, req)
	if err != nil {
		return nil, r.scrub(err, req)
	}
	if status/100 != 2 {
		err = r.scrub(failure(req, status, header, answer), req)
	}
	r.limits.learn(req, header, err)
	if errors.Is(err, errTokenRefused) {
		r.refuseToken()
	}
	return answer, err
}

func (r *rest) exchange(ctx context.Context, req request) (status int, header http.Header, answer []byte, err error) {
	out, err := http.NewRequestWithContext(ctx, req.method, r.base+req.path, bytes.NewReader(req.body.data))
	if err != nil {
		return 0, nil, nil, withoutURL(err)
	}
	out.Header.Set("User-Agent", userAgent)
	if req.body.contentType != "" {
		out.Header.Set("Content-Type", req.body.contentType)
	}
	if req.interactionToken == "" {
		out.Header.Set("Authorization", "Bot "+r.token)
	}
	response, err := r.transport.RoundTrip(out)
	if err != nil {
		return 0, nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.ContentLength != 0 {
		answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	}
	return response.StatusCode, response.Header, answer, err
}

// RoundTrip carries the session's requests. discordgo's URLs are fixed at discord.com and
// version 9, and it must see neither a rate limit nor a failure, which it would sleep on or repeat.
func (r *rest) RoundTrip(in *http.Request) (*http.Response, error) {
	path := strings.TrimPrefix(in.URL.String(), discordgo.EndpointAPI)
	req := request{method: in.Method, path: path, bucket: in.Method + path, body: body{contentType: in.Header.Get("Content-Type")}}
	if in.Body != nil {
		var err error
		req.body.data, err = io.ReadAll(in.Body)
		if err = errors.Join(err, in.Body.Close()); err != nil {
			return nil, err
		}
	}
	answer, err := r.do(in.Context(), req)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(answer))}, nil
}

// call sends JSON through the session, to a route for which discordgo has no method or too few fields.
func (r *rest) call(ctx context.Context, method, endpoint string, in, out any) error {
	answer, err := r.session.Request(method, endpoint, in, discordgo.WithContext(ctx))
	if err != nil || out == nil {
		return withoutURL(err)
	}
	return decodeAnswer(answer, out)
}

// doMessage makes a request that Discord answers with a message.
func (r *rest) doMessage(ctx context.Context, req request) (postedMessage, error) {
	var posted postedMessage
	answer, err := r.do(ctx, req)
	if err == nil {
		err = decodeAnswer(answer, &posted)
	}
	if err == nil && posted.ID == "" {
		err = errUnreadableAnswer
	}
	return posted, err
}

func decodeAnswer(answer []byte, into any) error {
	if json.Unmarshal(answer, into) != nil {
		// The decoder's error would quote the answer.
		return fmt.Errorf("%w (%d bytes)", errUnreadableAnswer, len(answer))
	}
	return nil
}
