package discord

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

// The error codes for which discordgo has no name.
const (
	codeTooManyFollowUps = 40094
	codeCloudflare       = 40333
	codeNoMutualServers  = 50278
	codeAutoMod          = 200000
)

var (
	errTokenRefused     = errors.New("the token was refused by Discord: check discord.token")
	errUnreadableAnswer = errors.New("an unreadable answer from Discord")
)

// An apiError is an error response from Discord.
type apiError struct {
	status  int
	code    int
	message string
	meaning error // one of the chat package's errors, or nil if the error is temporary
}

func (e *apiError) Error() string {
	words := fmt.Sprintf("HTTP %d, code %d: %s", e.status, e.code, e.message)
	if e.meaning == nil {
		return words
	}
	return e.meaning.Error() + " (" + words + ")"
}

func (e *apiError) Unwrap() error { return e.meaning }

// newAPIError turns an error response into an error that holds no token.
func (c *httpClient) newAPIError(req *http.Request, answer transport.Answer) error {
	status, header := answer.Status, answer.Header
	var body struct {
		Code       int             `json:"code"`
		Message    string          `json:"message"`
		Details    json.RawMessage `json:"errors"`
		RetryAfter float64         `json:"retry_after"`
		Global     bool            `json:"global"`
	}
	fromDiscord := json.Unmarshal(answer.Body, &body) == nil && (body.Message != "" || body.Code != 0)
	e := &apiError{status: status, code: body.Code, message: cmp.Or(body.Message, http.StatusText(status))}
	if body.Details != nil {
		e.message += fmt.Sprintf(" %.500s", body.Details)
	}
	e.message = transport.Hide(e.message, c.token())
	switch {
	case status == http.StatusTooManyRequests && e.code != discordgo.ErrCodeMaximumNumberOfEditsToMessagesOlderThanOneHourReached:
		e.meaning = &chat.FloodError{
			RetryAfter: cmp.Or(seconds(body.RetryAfter), headerSeconds(header, "Retry-After"), time.Second),
			Overall:    body.Global || header.Get("X-Ratelimit-Global") != "",
		}
	case status == http.StatusUnauthorized && c.ownToken == "":
		e.meaning = errTokenRefused
	case status == http.StatusRequestEntityTooLarge:
		e.meaning = chat.ErrRejected
	case status == http.StatusBadRequest, status/100 == 4 && fromDiscord: // Any other answer is an outage, or comes from a proxy.
		e.meaning = meaning(req, status, e.code)
	}
	return e
}

// meaning maps Discord's error code, or else the HTTP status, to one of the chat package's errors. Nil means temporary.
func meaning(req *http.Request, status, code int) error {
	switch code {
	case discordgo.ErrCodeUnknownMessage, discordgo.ErrCodeCannotEditFromAnotherUser,
		discordgo.ErrCodeMaximumNumberOfEditsToMessagesOlderThanOneHourReached:
		return chat.ErrGone
	case discordgo.ErrCodePerformedOperationOnArchivedThread:
		if req.Method == http.MethodPatch {
			return chat.ErrGone // A new message reopens the thread.
		}
		return chat.ErrClosed
	case discordgo.ErrCodeThreadIsLocked:
		return chat.ErrClosed
	case discordgo.ErrCodeUnknownInteraction, discordgo.ErrCodeUnknownWebhook,
		discordgo.ErrCodeInvalidWebhookTokenProvided, codeTooManyFollowUps:
		return chat.ErrExpired
	case discordgo.ErrCodeMissingPermissions:
		// Discord does not say which permission is missing. If the request had a file, the core tries again without it.
		if strings.HasPrefix(req.Header.Get("Content-Type"), "multipart/") {
			return &chat.NoPicturesError{Permission: attachFiles}
		}
		return chat.ErrRefused
	case discordgo.ErrCodeUnknownChannel, discordgo.ErrCodeUnknownGuild, discordgo.ErrCodeMissingAccess,
		discordgo.ErrCodeCannotSendMessagesToThisUser, codeNoMutualServers:
		return chat.ErrRefused
	case discordgo.ErrCodeCannotExecuteActionOnDMChannel, discordgo.ErrCodeReactionBlocked,
		discordgo.ErrCodeTooManyReactions, codeAutoMod:
		return chat.ErrRejected // These come as 403s, but the chat still takes other writes.
	case discordgo.ErrCodeOpeningDirectMessagesTooFast, codeCloudflare:
		return nil
	}
	switch status {
	case http.StatusUnauthorized:
		return chat.ErrExpired
	case http.StatusForbidden:
		return chat.ErrRefused
	case http.StatusRequestTimeout:
		return nil
	default:
		return chat.ErrRejected
	}
}

// apiErrorIn returns the error response that err holds, or the zero apiError.
func apiErrorIn(err error) apiError {
	if e, ok := errors.AsType[*apiError](err); ok {
		return *e
	}
	return apiError{}
}

// isFinal reports whether repeating the request would only fail again.
func isFinal(err error) bool {
	return apiErrorIn(err).meaning != nil && !isRateLimited(err) || errors.Is(err, errTokenRefused)
}

func isRateLimited(err error) bool {
	_, ok := errors.AsType[*chat.FloodError](err)
	return ok
}
