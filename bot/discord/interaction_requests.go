package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

type callback struct {
	Type discordgo.InteractionResponseType `json:"type"`
	Data *message                          `json:"data,omitempty"`
}

// answerFirst tries to give the first answer. It returns false and no error if the event had been
// answered already, either by an uncertain attempt or when the event was delivered before.
func (i *interaction) answerFirst(ctx context.Context, attempt answer, m *message) (taken bool, err error) {
	switch {
	case i.expired:
		return false, chat.ErrExpired
	case !i.late():
	case i.uncertain.posts(): // That attempt may have posted a message. The caller checks through the webhook routes.
		i.markAnswered(i.uncertain)
		return false, nil
	default:
		return false, i.giveUp(nil)
	}

	deadline := i.arrived.Add(answerWithin)
	calling, cancel := context.WithDeadline(ctx, deadline.Add(answerGrace))
	defer cancel()
	original, err := i.sendCallback(calling, attempt.kind, m)
	wasUncertain := i.uncertain != answer{}
	switch code := apiErrorIn(err).code; {
	case err == nil:
		i.original, i.uncertain = original, answer{}
		i.markAnswered(attempt)
		return true, nil
	case code == discordgo.ErrCodeInteractionHasAlreadyBeenAcknowledged,
		code == discordgo.ErrCodeUnknownInteraction && wasUncertain: // The caller checks through the webhook routes.
		i.markAnswered(i.uncertain)
		return false, nil
	case isFinal(err):
		return false, i.noteExpiry(err)
	}

	next := time.Now()
	if flood, ok := errors.AsType[*chat.FloodError](err); ok {
		next = next.Add(flood.RetryAfter)
	} else if !wasUncertain {
		i.uncertain = attempt
	}
	if !next.Before(deadline) && !i.uncertain.posts() {
		return false, i.giveUp(err)
	}
	return false, err
}

// markAnswered records that the first answer has been given.
func (i *interaction) markAnswered(first answer) {
	i.deferTimer.Stop()
	i.answered = true
	i.loading = first.kind == discordgo.InteractionResponseDeferredChannelMessageWithSource
}

// giveUp marks the interaction as expired, because it is too late for a first answer. failure is the last error, or nil.
func (i *interaction) giveUp(failure error) error {
	i.deferTimer.Stop()
	i.expired = true
	if failure != nil {
		return fmt.Errorf("%w: %s", chat.ErrExpired, failure.Error()) // Not wrapped: the caller must not wait out a rate limit and retry.
	}
	return fmt.Errorf("%w: Discord had no answer within %v", chat.ErrExpired, answerWithin)
}

// sendCallback sends a first answer, and returns the id of the message that it posted or updated, if that is known.
// discordgo's InteractionRespond cannot ask for that message.
func (i *interaction) sendCallback(ctx context.Context, kind discordgo.InteractionResponseType, m *message) (chat.MessageID, error) {
	via, endpoint, payload := route{ownToken: i.token}, discordgo.EndpointInteractionResponse(i.id, i.token), callback{Type: kind, Data: m}
	if kind != discordgo.InteractionResponseChannelMessageWithSource {
		return i.pressed, i.adapter.rest.request(ctx, via, http.MethodPost, endpoint, payload, nil)
	}
	var result struct {
		Resource struct {
			Message postedMessage `json:"message"`
		} `json:"resource"`
	}
	err := i.adapter.rest.request(ctx, via, http.MethodPost, endpoint+"?with_response=true", payload, &result)
	if err == nil && result.Resource.Message.ID == "" {
		err = errUnreadableAnswer
	}
	return result.Resource.Message.ID, err
}

// learnOriginal asks Discord which message the first answer posted or updated, unless that is known.
func (i *interaction) learnOriginal(ctx context.Context) (err error) {
	if i.original == "" {
		i.original, err = i.write(ctx, http.MethodGet, firstAnswer, nil)
	}
	return err
}

// write posts, edits or reads a message through the webhook routes, and returns its id. To post a new message, pass an
// empty id.
func (i *interaction) write(ctx context.Context, method string, id chat.MessageID, m *message) (chat.MessageID, error) {
	if i.expired || time.Now().After(i.Expires()) {
		return "", chat.ErrExpired
	}
	endpoint := discordgo.EndpointWebhookToken(i.app, i.token)
	if id != "" {
		endpoint = discordgo.EndpointWebhookMessage(i.app, i.token, string(id))
	}
	var payload any
	if m != nil {
		copied := *m
		if method == http.MethodPatch {
			copied.Flags = 0 // An edit cannot change whether a message is ephemeral.
		}
		payload = &copied
	}
	posted, err := i.adapter.rest.requestMessage(ctx, route{bucket: i.id, ownToken: i.token}, method, endpoint, payload)
	return posted.ID, i.noteExpiry(err)
}

func (i *interaction) deleteMessage(ctx context.Context, id chat.MessageID) error {
	return i.noteExpiry(i.adapter.rest.call(ctx, route{bucket: i.id, ownToken: i.token}, func(s *discordgo.Session) error {
		return s.WebhookMessageDelete(i.app, i.token, string(id))
	}))
}

// noteExpiry returns err, and marks the interaction as expired if Discord refused its token.
// Using such a token again would count toward an IP ban.
func (i *interaction) noteExpiry(err error) error {
	switch apiErrorIn(err).code {
	case discordgo.ErrCodeUnknownInteraction, discordgo.ErrCodeUnknownWebhook, discordgo.ErrCodeInvalidWebhookTokenProvided:
		i.expired = true
		i.deferTimer.Stop()
	}
	return err
}
