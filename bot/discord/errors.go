package discord

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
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

// An apiError is a refusal, in Discord's words.
type apiError struct {
	status  int
	code    int
	message string
	meaning error // one of the chat package's errors, or nil if the trouble will pass
}

func (e *apiError) Error() string {
	words := fmt.Sprintf("HTTP %d, code %d: %s", e.status, e.code, e.message)
	if e.meaning == nil {
		return words
	}
	return e.meaning.Error() + " (" + words + ")"
}

func (e *apiError) Unwrap() error { return e.meaning }

// failure reads an answer that is not a success.
func failure(req request, answer transport.Answer) error {
	status, header := answer.Status, answer.Header
	var said struct {
		Code       int             `json:"code"`
		Message    string          `json:"message"`
		Details    json.RawMessage `json:"errors"`
		RetryAfter float64         `json:"retry_after"`
		Global     bool            `json:"global"`
	}
	fromDiscord := json.Unmarshal(answer.Body, &said) == nil && (said.Message != "" || said.Code != 0)
	e := &apiError{status: status, code: said.Code, message: cmp.Or(said.Message, http.StatusText(status))}
	if said.Details != nil {
		e.message += fmt.Sprintf(" %.500s", said.Details)
	}
	switch {
	case status == http.StatusTooManyRequests && e.code != discordgo.ErrCodeMaximumNumberOfEditsToMessagesOlderThanOneHourReached:
		e.meaning = &chat.FloodError{
			RetryAfter: cmp.Or(seconds(said.RetryAfter), headerSeconds(header, "Retry-After"), time.Second),
			Overall:    said.Global || header.Get("X-Ratelimit-Global") != "",
		}
	case status == http.StatusUnauthorized && req.ownToken == "":
		e.meaning = errTokenRefused
	case status == http.StatusRequestEntityTooLarge:
		e.meaning = chat.ErrRejected
	case status == http.StatusBadRequest, status/100 == 4 && fromDiscord: // Anything else is an outage, or the word of a proxy.
		e.meaning = meaning(req, status, e.code)
	}
	return e
}

func meaning(req request, status, code int) error {
	switch code {
	case discordgo.ErrCodeUnknownMessage, discordgo.ErrCodeCannotEditFromAnotherUser,
		discordgo.ErrCodeMaximumNumberOfEditsToMessagesOlderThanOneHourReached:
		return chat.ErrGone
	case discordgo.ErrCodePerformedOperationOnArchivedThread:
		if req.method == http.MethodPatch {
			return chat.ErrGone // A new message reopens the thread.
		}
		return chat.ErrClosed
	case discordgo.ErrCodeThreadIsLocked:
		return chat.ErrClosed
	case discordgo.ErrCodeUnknownInteraction, discordgo.ErrCodeUnknownWebhook,
		discordgo.ErrCodeInvalidWebhookTokenProvided, codeTooManyFollowUps:
		return chat.ErrExpired
	case discordgo.ErrCodeMissingPermissions:
		if req.body.hasFile { // Discord does not say which, and a second try without the file will tell.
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

// final reports whether the same request would only fail again.
func final(err error) bool {
	e, ok := errors.AsType[*apiError](err)
	return ok && e.meaning != nil && !flooded(err) || errors.Is(err, errTokenRefused)
}

func flooded(err error) bool {
	_, ok := errors.AsType[*chat.FloodError](err)
	return ok
}

// codeOf returns Discord's error code, or 0.
func codeOf(err error) int {
	if e, ok := errors.AsType[*apiError](err); ok {
		return e.code
	}
	return 0
}

// scrub takes the request's token out of an error.
func (r *rest) scrub(err error, req request) error {
	token := cmp.Or(req.ownToken, r.token)
	if e, ok := errors.AsType[*apiError](err); ok {
		e.message = transport.Hide(e.message, token)
		return err
	}
	return transport.Scrub(err, token)
}
