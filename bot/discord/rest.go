package discord

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/transport"
)

// userAgent has the form that Discord demands.
const userAgent = "DiscordBot (https://github.com/bwmarrin/discordgo, v" + discordgo.VERSION + ") chat2048"

const jsonType = "application/json"

// rest makes single attempts at Discord's REST API, within the limits that Discord has announced.
//
// Messages, interactions and reactions go around discordgo. Its limiter sleeps without a
// context, keeps a bucket for every interaction token for ever, and puts all players' edits
// behind one lock; and its errors lose the code of a 429 and print the interaction's token.
type rest struct {
	base   string
	token  string
	http   transport.Client
	limits *limits
	ban    *ban
	// pressHeader is shared by the answers to interactions that have no file.
	pressHeader http.Header
	// library makes the calls that set the bot up, with rest as its transport.
	library *discordgo.Session

	tokenRefused chan struct{} // closed after a 401
	refuseToken  func()
}

func newREST(api, token string, log *slog.Logger) *rest {
	r := &rest{
		base:         strings.TrimSuffix(api, "/") + "/api/v10/",
		token:        token,
		limits:       newLimits(),
		ban:          newBan(log),
		tokenRefused: make(chan struct{}),
		http:         transport.New(),
		pressHeader:  http.Header{"User-Agent": {userAgent}, "Content-Type": {jsonType}},
	}
	r.refuseToken = sync.OnceFunc(func() { close(r.tokenRefused) })
	r.library = &discordgo.Session{Ratelimiter: discordgo.NewRatelimiter(), Client: &http.Client{Transport: r}}
	return r
}

// A request is one call to the API.
type request struct {
	method string
	// path follows the API's version, and is escaped.
	path string
	// bucket names the requests that share a rate limit with this one.
	bucket string
	// ownToken authorises the request in place of the bot's token. It is in the path or the body, unless it is a bearer's.
	ownToken string
	bearer   bool
	body     body
}

// A body is what a request carries, if anything.
type body struct {
	contentType string
	data        []byte
	hasFile     bool
}

// do returns the body of Discord's answer. Its error is one of the chat package's where one fits, and holds no token.
func (r *rest) do(ctx context.Context, req request) ([]byte, error) {
	if req.ownToken == "" {
		select {
		case <-r.tokenRefused: // Repeated 401s get the machine banned.
			return nil, errTokenRefused
		default:
		}
	}
	if err := r.limits.admit(ctx, req); err != nil {
		return nil, err
	}
	round, err := r.ban.admit()
	if err != nil {
		return nil, err
	}
	answer, err := r.http.Do(ctx, req.method, r.base+req.path, r.header(req), req.body.data)
	if err != nil {
		return nil, r.scrub(err, req)
	}
	if err := r.ban.learn(round, answer); err != nil {
		return nil, err
	}
	if answer.Status/100 != 2 {
		err = r.scrub(failure(req, answer), req)
	}
	r.limits.learn(req, answer.Header, err)
	if errors.Is(err, errTokenRefused) {
		r.refuseToken()
	}
	return answer.Body, err
}

func (r *rest) header(req request) http.Header {
	if req.ownToken != "" && req.body.contentType == jsonType {
		return r.pressHeader
	}
	header := http.Header{"User-Agent": {userAgent}}
	if req.body.contentType != "" {
		header["Content-Type"] = []string{req.body.contentType}
	}
	if req.ownToken == "" {
		header["Authorization"] = []string{"Bot " + r.token}
	} else if req.bearer {
		header["Authorization"] = []string{"Bearer " + req.ownToken}
	}
	return header
}

// RoundTrip carries the library's requests. discordgo's URLs are fixed at discord.com and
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

// call sends JSON through the library, to a route for which discordgo has no method or too few fields.
func (r *rest) call(ctx context.Context, method, endpoint string, in, out any) error {
	answer, err := r.library.Request(method, endpoint, in, discordgo.WithContext(ctx))
	if err != nil || out == nil {
		return transport.WithoutURL(err)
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
