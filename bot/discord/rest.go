package discord

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

// userAgent has the form that Discord demands.
const userAgent = "DiscordBot (https://github.com/bwmarrin/discordgo, v" + discordgo.VERSION + ") chat2048"

// rest calls Discord's REST API through discordgo. Each call is a single attempt. A call's error is one of the chat
// package's errors if any of them applies, and never holds a token.
type rest struct {
	base   string
	token  string
	http   transport.Client
	limits limits
	ban    *ban

	// tokenValid is cancelled at the first 401 for the bot's token.
	tokenValid  context.Context
	refuseToken context.CancelFunc
}

func newREST(api, token string, log *slog.Logger) *rest {
	r := &rest{
		base:   strings.TrimSuffix(api, "/") + "/api/v10/",
		token:  token,
		http:   transport.New(),
		limits: limits{until: newCache[string, time.Time](4096)},
		ban:    &ban{log: log, pauses: backoff.Backoff{Min: 2 * time.Second, Max: 5 * time.Minute}},
	}
	r.tokenValid, r.refuseToken = context.WithCancel(context.Background())
	return r
}

// A route says which rate limit and which secret a request has. The zero route uses the bot's
// token, and has a rate limit for each method and path.
type route struct {
	// bucket names the requests that share a rate limit.
	bucket string
	// ownToken, if set, authorises the request in place of the bot's token. The caller puts it into the request.
	ownToken string
}

// call runs one of discordgo's methods.
//
// Each call gets a new Session, and with it an empty rate limiter. A long-lived Session would keep a bucket for every
// interaction token for ever, put all players' edits behind one lock, and sleep without a context. The real rate limits
// are in [httpClient].
func (r *rest) call(ctx context.Context, via route, method func(*discordgo.Session) error) error {
	s := &discordgo.Session{
		UserAgent:   userAgent,
		Ratelimiter: discordgo.NewRatelimiter(),
		Client:      &http.Client{Transport: &httpClient{rest: r, route: via, ctx: ctx}},
	}
	if via.ownToken == "" {
		s.Token = "Bot " + r.token
	}
	return transport.WithoutURL(method(s))
}

// fetch runs a discordgo method through [rest.call], and returns the object that the method returns.
func fetch[T any](ctx context.Context, r *rest, via route, method func(*discordgo.Session) (*T, error)) (result T, err error) {
	err = r.call(ctx, via, func(s *discordgo.Session) error {
		found, err := method(s)
		if err != nil || found == nil {
			return cmp.Or(err, errUnreadableAnswer)
		}
		result = *found
		return nil
	})
	return result, err
}

// request calls an endpoint for which discordgo has no method, or whose types lack a field. It sends the payload and
// decodes the answer into result. Both payload and result may be nil.
func (r *rest) request(ctx context.Context, via route, method, endpoint string, payload, result any) error {
	contentType, body, err := encode(payload)
	if err != nil {
		return fmt.Errorf("%w: %w", chat.ErrRejected, err)
	}
	return r.call(ctx, via, func(s *discordgo.Session) error { return requestRaw(s, method, endpoint, contentType, body, result) })
}

// requestMessage calls [rest.request], and returns the message that the endpoint answers with.
func (r *rest) requestMessage(ctx context.Context, via route, method, endpoint string, payload any) (posted postedMessage, err error) {
	err = r.request(ctx, via, method, endpoint, payload, &posted)
	if err == nil && posted.ID == "" {
		err = errUnreadableAnswer
	}
	return posted, err
}

func encode(payload any) (contentType string, body []byte, err error) {
	if file := fileOf(payload); file != nil {
		upload := &discordgo.File{Name: file.Name, ContentType: file.Kind.MediaType(), Reader: bytes.NewReader(file.Data)}
		return discordgo.MultipartBodyWithJSON(payload, []*discordgo.File{upload})
	}
	if payload != nil {
		body, err = json.Marshal(payload)
	}
	return "application/json", body, err
}

func requestRaw(s *discordgo.Session, method, endpoint, contentType string, body []byte, result any) error {
	answer, err := s.RequestWithLockedBucket(method, endpoint, contentType, body, s.Ratelimiter.LockBucket(""), 0)
	if err == nil && result != nil && json.Unmarshal(answer, result) != nil {
		return fmt.Errorf("%w (%d bytes)", errUnreadableAnswer, len(answer)) // The decoder's error could quote the answer.
	}
	return err
}

// An httpClient is the HTTP transport for one discordgo call. It adds what the library lacks: cancellation, rate limits,
// the pause during an IP ban, version 10 of the API at the configured address, and errors without tokens.
type httpClient struct {
	rest *rest
	route
	ctx context.Context
}

// token returns the secret that must not appear in an error.
func (c *httpClient) token() string { return cmp.Or(c.ownToken, c.rest.token) }

// RoundTrip returns every failure as an error, and a success without its headers. If discordgo
// saw an error response or a rate-limit header, it would sleep or repeat the request.
func (c *httpClient) RoundTrip(req *http.Request) (*http.Response, error) {
	r, via, path := c.rest, c.route, strings.TrimPrefix(req.URL.String(), discordgo.EndpointAPI)
	if via.ownToken == "" {
		via.bucket = cmp.Or(via.bucket, req.Method+path)
		if r.tokenValid.Err() != nil { // Repeated 401s would get the IP address banned.
			return nil, errTokenRefused
		}
	}
	if err := r.limits.admit(c.ctx, via); err != nil {
		return nil, err
	}
	round, err := r.ban.admit()
	if err != nil {
		return nil, err
	}
	answer, err := r.http.Forward(c.ctx, r.base+path, req)
	if err != nil {
		return nil, transport.Scrub(err, c.token())
	}
	if err := r.ban.learn(round, answer); err != nil {
		return nil, err
	}
	if answer.Status/100 != 2 {
		err = c.newAPIError(req, answer)
	}
	r.limits.learn(via.bucket, answer.Header, err)
	if errors.Is(err, errTokenRefused) {
		r.refuseToken()
	}
	if err != nil {
		return nil, err
	}
	return answer.Response(), nil
}
