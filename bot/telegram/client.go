package telegram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// A client calls the Bot API through the library. Each call is a single attempt. An error from Telegram
// is a [*tgbotapi.Error], a 429 is also a [*chat.FloodError], and no error holds the token.
type client struct {
	token string
	// endpoint is the library's format for a URL, with a %s for the token and a %s for the method.
	endpoint string
	http     transport.Client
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
	endpoint := strings.ReplaceAll(strings.TrimRight(apiURL, "/"), "%", "%%") + "/bot%s/%s"
	return &client{token: token, endpoint: endpoint, http: transport.New()}, nil
}

// call calls a method, uploads the files if there are any, and decodes the result unless result is nil.
//
// Trap: the library takes no context, and its constructors use the network. So each call
// builds a BotAPI of its own, whose HTTP client holds the context.
func (c *client) call(ctx context.Context, method string, params tgbotapi.Params, result any, files ...tgbotapi.RequestFile) error {
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, callTimeout)
		defer cancel()
	}
	api := tgbotapi.BotAPI{Token: c.token, Client: httpClient{c, ctx}}
	api.SetAPIEndpoint(c.endpoint)

	var response *tgbotapi.APIResponse
	var err error
	if len(files) == 0 {
		response, err = api.MakeRequest(method, params)
	} else {
		response, err = api.UploadFiles(method, params, files)
	}
	if err != nil && response != nil && response.ErrorCode == 0 {
		return errors.New("the reply is not the Bot API's")
	}
	if refusal, ok := errors.AsType[*tgbotapi.Error](err); ok && response != nil {
		refusal.Code = response.ErrorCode // Trap: UploadFiles leaves the code at 0.
		refusal.Message = transport.Hide(refusal.Message, c.secret())
	}
	if pause := retryAfter(err); pause > 0 {
		return fmt.Errorf("%w: %w", &chat.FloodError{RetryAfter: pause}, err)
	}
	if err != nil || result == nil {
		return transport.WithoutURL(err)
	}
	return transport.UnmarshalLeniently(response.Result, result)
}

// secret returns the part of the token that must not appear in an error. The part before the colon is the bot's public id.
func (c *client) secret() string {
	_, secret, _ := strings.Cut(c.token, ":")
	return cmp.Or(secret, c.token)
}

// An httpClient is the HTTP client for one library call. It adds cancellation, and keeps the token out of network errors.
type httpClient struct {
	*client
	ctx context.Context
}

func (c httpClient) Do(r *http.Request) (*http.Response, error) {
	answer, err := c.http.Forward(c.ctx, r.URL.String(), r)
	if err != nil {
		return nil, transport.Scrub(err, c.secret())
	}
	// Trap: the library never reads the status, so a proxy's error page would become a JSON syntax error.
	if answer.Status == http.StatusOK || strings.Contains(answer.Header.Get("Content-Type"), "json") {
		return answer.Response(), nil
	}
	status := fmt.Sprintf("HTTP %d %s", answer.Status, http.StatusText(answer.Status))
	if answer.Status == http.StatusTooManyRequests || answer.Status == http.StatusRequestEntityTooLarge {
		return nil, &tgbotapi.Error{Code: answer.Status, Message: status} // From a proxy, these mean the same as from Telegram.
	}
	return nil, errors.New(status)
}
