package telegram

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

// callTimeout is the deadline of a call whose caller sets none.
const callTimeout = 20 * time.Second

// A client makes calls to the Bot API. Each call is one attempt. A refusal
// by Telegram is a [*tgbotapi.Error], a 429 is also a [*chat.FloodError], and no error holds the token.
type client struct {
	token   string
	baseURL string
	http    transport.Client
}

func newClient(token, apiURL string) (*client, error) {
	token = strings.TrimSpace(token)
	// Trap: a token that breaks the URL would be quoted in the library's error.
	if token == "" || url.PathEscape(token) != token {
		return nil, errors.New("telegram.token is not a token: expected the form 123456:ABC-def that BotFather gives")
	}
	if !transport.IsWebAddress(apiURL) {
		return nil, errors.New("telegram.api_url: expected an http or https URL")
	}
	return &client{token: token, baseURL: strings.TrimRight(apiURL, "/"), http: transport.New()}, nil
}

func (c *client) closeIdle() { c.http.CloseIdleConnections() }

// ask makes a call through the library.
//
// Trap: the library has no contexts, and its constructors use the network. So each call
// gets a BotAPI of its own, whose HTTP client carries the context.
func ask[T any](ctx context.Context, c *client, call func(*tgbotapi.BotAPI) (T, error)) (T, error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	api := tgbotapi.BotAPI{Token: c.token, Client: doer(func(r *http.Request) (*http.Response, error) {
		body, err := io.ReadAll(r.Body)
		if err == nil {
			body, err = c.exchange(ctx, r.URL.String(), r.Header, body)
		}
		return &http.Response{Body: io.NopCloser(bytes.NewReader(body))}, err
	})}
	api.SetAPIEndpoint(strings.ReplaceAll(c.baseURL, "%", "%%") + "/bot%s/%s")
	result, err := call(&api)
	return result, c.report(err)
}

type doer func(*http.Request) (*http.Response, error)

func (do doer) Do(r *http.Request) (*http.Response, error) { return do(r) }

// request makes a call that the library describes, and drops its result.
func (c *client) request(ctx context.Context, config tgbotapi.Chattable) error {
	// Trap: the library's Send fails on a result of plain "true".
	_, err := ask(ctx, c, func(api *tgbotapi.BotAPI) (*tgbotapi.APIResponse, error) { return api.Request(config) })
	return err
}

// call makes a call that each press needs, or that the library does not know in full. It uploads the
// file, if there is one, under the name field. The result is decoded into result, unless that is nil.
//
// Traps: the library's uploads lose the error code and hold a goroutine and a pipe each,
// and it decodes every result twice.
func (c *client) call(ctx context.Context, method string, params tgbotapi.Params, file *upload, result any) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	return c.report(c.post(ctx, method, params, file, result))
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
	reply, err := c.exchange(ctx, c.baseURL+"/bot"+c.token+"/"+method, http.Header{"Content-Type": {contentType}}, body)
	if err != nil {
		return err
	}
	return decode(reply, result)
}

func encode(params tgbotapi.Params, file *upload) (contentType string, body []byte, err error) {
	if file == nil {
		return "application/x-www-form-urlencoded", encodeForm(params), nil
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

// encodeForm does what url.Values does, without a map, a sort and two more copies of the board.
func encodeForm(params tgbotapi.Params) []byte {
	size := 0
	for name, value := range params {
		size += len(name) + 2*len(value) + 2 // about half of a keyboard is escaped
	}
	form := make([]byte, 0, size)
	for name, value := range params {
		if len(form) > 0 {
			form = append(form, '&')
		}
		form = append(append(append(form, name...), '='), url.QueryEscape(value)...)
	}
	return form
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

func (c *client) exchange(ctx context.Context, address string, header http.Header, body []byte) ([]byte, error) {
	answer, err := c.http.Do(ctx, http.MethodPost, address, header, body)
	// Trap: the library never reads the status, so a proxy's error page becomes a JSON syntax error.
	if err == nil && answer.Status != http.StatusOK && !strings.Contains(answer.Header.Get("Content-Type"), "json") {
		err = statusError(answer.Status)
	}
	return answer.Body, err
}

// report gives an error the form that [client] promises.
func (c *client) report(err error) error {
	if err == nil {
		return nil
	}
	_, secret, _ := strings.Cut(c.token, ":")
	secret = cmp.Or(secret, c.token)
	switch refusal, refused := errors.AsType[*tgbotapi.Error](err); {
	case !refused:
		err = transport.Scrub(err, secret)
	case refusal.Code == 0:
		return errors.New("the reply is not the Bot API's")
	default:
		refusal.Message = transport.Hide(refusal.Message, secret)
	}
	if pause := retryAfter(err); pause > 0 {
		return fmt.Errorf("%w: %w", &chat.FloodError{RetryAfter: pause}, err)
	}
	return err
}

func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, callTimeout)
}
