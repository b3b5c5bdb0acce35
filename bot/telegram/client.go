package telegram

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

const (
	// callTimeout is the deadline of a call whose caller sets none.
	callTimeout = 20 * time.Second
	// maxReply is several times the size of a hundred of the largest updates.
	maxReply = 16 << 20
)

// A client makes calls to the Bot API. Each call is one attempt. A refusal
// by Telegram is a [*tgbotapi.Error], and no error holds the token.
type client struct {
	token     string
	baseURL   string
	transport *http.Transport
}

func newClient(token, apiURL string) (*client, error) {
	token = strings.TrimSpace(token)
	// Trap: a token that breaks the URL would be quoted in the library's error.
	if token == "" || url.PathEscape(token) != token {
		return nil, errors.New("telegram.token is not a token: expected the form 123456:ABC-def that BotFather gives")
	}
	if !isWebAddress(apiURL) {
		return nil, errors.New("telegram.api_url: expected an http or https URL")
	}
	return &client{token: token, baseURL: strings.TrimRight(apiURL, "/"), transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		// Without pings, every call would wait out its deadline on a connection that died silently.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 10 * time.Second},
		MaxIdleConnsPerHost: 256,
		IdleConnTimeout:     time.Minute,
		WriteBufferSize:     16 << 10, // a board's picture leaves in one write
	}}, nil
}

func isWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

func (c *client) closeIdle() { c.transport.CloseIdleConnections() }

// ask makes a call through the library.
//
// Trap: the library has no contexts, and its constructors use the network. So each call
// gets a BotAPI of its own, whose HTTP client carries the context.
func ask[T any](ctx context.Context, c *client, call func(*tgbotapi.BotAPI) (T, error)) (T, error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	api := tgbotapi.BotAPI{Token: c.token, Client: doer(func(r *http.Request) (*http.Response, error) {
		return c.roundTrip(r.WithContext(ctx))
	})}
	api.SetAPIEndpoint(strings.ReplaceAll(c.baseURL, "%", "%%") + "/bot%s/%s")
	result, err := call(&api)
	return result, c.scrub(err)
}

type doer func(*http.Request) (*http.Response, error)

func (do doer) Do(r *http.Request) (*http.Response, error) { return do(r) }

// request makes a call that the library describes, and drops its result.
func (c *client) request(ctx context.Context, config tgbotapi.Chattable) error {
	// Trap: the library's Send fails on a result of plain "true".
	_, err := ask(ctx, c, func(api *tgbotapi.BotAPI) (*tgbotapi.APIResponse, error) { return api.Request(config) })
	return err
}

// call makes a call whose parameters or result the library does not know. It uploads the
// file, if there is one, under the name field. The result is decoded into result, unless that is nil.
//
// Traps: the library's uploads lose the error code and hold a goroutine and a pipe each,
// and it decodes every result twice.
func (c *client) call(ctx context.Context, method string, params tgbotapi.Params, file *upload, result any) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	return c.scrub(c.post(ctx, method, params, file, result))
}

// An upload is a file, and the name of the field that carries it.
type upload struct {
	field string
	*chat.File
}

func (c *client) post(ctx context.Context, method string, params tgbotapi.Params, file *upload, result any) error {
	contentType, body, err := encode(params, file)
	if err != nil {
		return err
	}
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, c.baseURL+"/bot"+c.token+"/"+method, bytes.NewReader(body))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", contentType)
	response, err := c.roundTrip(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply bytes.Buffer
	reply.Grow(int(min(max(response.ContentLength, 0), maxReply)) + bytes.MinRead)
	if _, err := reply.ReadFrom(io.LimitReader(response.Body, maxReply)); err != nil {
		return err
	}
	return decode(reply.Bytes(), result)
}

func encode(params tgbotapi.Params, file *upload) (contentType string, body []byte, err error) {
	if file == nil {
		form := make(url.Values, len(params))
		for name, value := range params {
			form.Set(name, value)
		}
		return "application/x-www-form-urlencoded", []byte(form.Encode()), nil
	}
	buffer := bytes.NewBuffer(make([]byte, 0, len(file.Data)+2048))
	form := multipart.NewWriter(buffer)
	for name, value := range params {
		if err := form.WriteField(name, value); err != nil {
			return "", nil, err
		}
	}
	part, err := form.CreateFormFile(file.field, file.Name)
	if err != nil {
		return "", nil, err
	}
	_, err = part.Write(file.Data)
	err = errors.Join(err, form.Close())
	return form.FormDataContentType(), buffer.Bytes(), err
}

func decode(reply []byte, result any) error {
	if result == nil && bytes.HasPrefix(reply, []byte(`{"ok":true`)) {
		return nil // the rest is the whole message that was just edited
	}
	envelope := struct {
		tgbotapi.APIResponse
		Result any `json:"result"`
	}{Result: result}
	if err := unmarshalLeniently(reply, &envelope); err != nil {
		return fmt.Errorf("unreadable reply: %w", err)
	}
	if envelope.Ok {
		return nil
	}
	refusal := &tgbotapi.Error{Code: envelope.ErrorCode, Message: envelope.Description}
	if envelope.Parameters != nil {
		refusal.ResponseParameters = *envelope.Parameters
	}
	return refusal
}

// unmarshalLeniently leaves a field of the wrong type empty, so that one odd update spoils no other.
func unmarshalLeniently(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

// roundTrip uses the transport itself, as an http.Client would follow redirects and quote the URL in its errors.
func (c *client) roundTrip(r *http.Request) (*http.Response, error) {
	response, err := c.transport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	// Trap: the library never reads the status, so a proxy's error page becomes a JSON syntax error.
	if response.StatusCode != http.StatusOK && !strings.Contains(response.Header.Get("Content-Type"), "json") {
		response.Body.Close()
		return nil, statusError(response.StatusCode)
	}
	return response, nil
}

// scrub takes the token out of an error, in case a server has echoed the URL.
func (c *client) scrub(err error) error {
	if err == nil {
		return nil
	}
	_, secret, _ := strings.Cut(c.token, ":")
	if secret == "" {
		secret = c.token
	}
	text := strings.ReplaceAll(err.Error(), secret, "<token>")
	if refusal, ok := errors.AsType[*tgbotapi.Error](err); ok {
		if refusal.Code == 0 {
			return errors.New("the reply is not the Bot API's")
		}
		refusal.Message = text
	} else if text != err.Error() {
		return errors.New(text)
	}
	return err
}

func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, callTimeout)
}
