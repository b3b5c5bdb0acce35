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

// answerFirst tries to give the first answer. If it returns neither taken nor an error,
// then the event had been answered already: by an attempt in doubt, or at an earlier delivery.
func (i *interaction) answerFirst(ctx context.Context, this answer, m *message) (taken bool, err error) {
	switch {
	case i.dead:
		return false, chat.ErrExpired
	case !i.late():
	case i.doubt.posts(): // The webhook routes will tell whether it arrived, so that no message is posted twice.
		i.settle(i.doubt)
		return false, nil
	default:
		return false, i.giveUp(nil)
	}

	deadline := i.arrived.Add(answerWithin)
	calling, cancel := context.WithDeadline(ctx, deadline.Add(answerGrace))
	defer cancel()
	original, err := i.callBack(calling, this.kind, m)
	inDoubt := i.doubt != answer{}
	switch code := codeOf(err); {
	case err == nil:
		i.original, i.doubt = original, answer{}
		i.settle(this)
		return true, nil
	case code == discordgo.ErrCodeInteractionHasAlreadyBeenAcknowledged,
		code == discordgo.ErrCodeUnknownInteraction && inDoubt: // The webhook routes will tell whether it arrived.
		i.settle(i.doubt)
		return false, nil
	case final(err):
		return false, i.noteDeath(err)
	}

	next := time.Now()
	if flood, ok := errors.AsType[*chat.FloodError](err); ok {
		next = next.Add(flood.RetryAfter)
	} else if !inDoubt {
		i.doubt = this
	}
	if !next.Before(deadline) && !i.doubt.posts() {
		return false, i.giveUp(err)
	}
	return false, err
}

// settle notes what the first answer was.
func (i *interaction) settle(first answer) {
	i.stall.Stop()
	i.answered = true
	i.loading = first.kind == discordgo.InteractionResponseDeferredChannelMessageWithSource
}

// giveUp ends an interaction that can no longer be answered in time, after its last failure if it had one.
func (i *interaction) giveUp(failure error) error {
	i.stall.Stop()
	i.dead = true
	if failure != nil {
		return fmt.Errorf("%w: %s", chat.ErrExpired, failure.Error()) // a pause that it asks for no longer matters
	}
	return fmt.Errorf("%w: Discord had no answer within %v", chat.ErrExpired, answerWithin)
}

// callBack returns the message that the answer made or updated, if it is known.
func (i *interaction) callBack(ctx context.Context, kind discordgo.InteractionResponseType, m *message) (chat.MessageID, error) {
	var file *chat.File
	if m != nil {
		file = m.file
	}
	body, err := encode(callback{Type: kind, Data: m}, file)
	if err != nil {
		return "", err
	}
	req := request{method: http.MethodPost, path: "interactions/" + i.id + "/" + i.token + "/callback", ownToken: i.token, body: body}
	if kind != discordgo.InteractionResponseChannelMessageWithSource {
		_, err := i.adapter.rest.do(ctx, req)
		return i.pressed, err
	}

	req.path += "?with_response=true"
	data, err := i.adapter.rest.do(ctx, req)
	if err != nil {
		return "", err
	}
	var result struct {
		Resource struct {
			Message postedMessage `json:"message"`
		} `json:"resource"`
	}
	if decodeAnswer(data, &result) != nil || result.Resource.Message.ID == "" {
		return "", errUnreadableAnswer
	}
	return result.Resource.Message.ID, nil
}

// learnOriginal finds out which message the first answer was about, if another attempt gave it.
func (i *interaction) learnOriginal(ctx context.Context) (err error) {
	if i.original == "" {
		i.original, err = i.write(ctx, http.MethodGet, firstAnswer, nil)
	}
	return err
}

// write calls a webhook route that answers with a message.
func (i *interaction) write(ctx context.Context, method string, id chat.MessageID, m *message) (chat.MessageID, error) {
	if i.dead || time.Now().After(i.Expires()) {
		return "", chat.ErrExpired
	}
	req := i.webhook(method, id)
	if m != nil {
		payload := *m
		if method == http.MethodPatch {
			payload.Flags = 0 // Whether a message is ephemeral is settled when it is made.
		}
		var err error
		if req.body, err = encode(&payload, m.file); err != nil {
			return "", err
		}
	}
	posted, err := i.adapter.rest.doMessage(ctx, req)
	return posted.ID, i.noteDeath(err)
}

func (i *interaction) webhook(method string, id chat.MessageID) request {
	path := "webhooks/" + i.app + "/" + i.token
	if id != "" {
		path += "/messages/" + string(id)
	}
	return request{method: method, path: path, bucket: i.id, ownToken: i.token}
}

// noteDeath sees to it that a token which Discord has disowned is not used again: that counts toward a ban.
func (i *interaction) noteDeath(err error) error {
	switch codeOf(err) {
	case discordgo.ErrCodeUnknownInteraction, discordgo.ErrCodeUnknownWebhook, discordgo.ErrCodeInvalidWebhookTokenProvided:
		i.dead = true
		i.stall.Stop()
	}
	return err
}
