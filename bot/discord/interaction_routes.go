package discord

import (
	"context"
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
	if i.dead {
		return false, chat.ErrExpired
	}
	original, err := i.callBack(ctx, this.kind, m)
	inDoubt := i.doubt != answer{}
	switch code := codeOf(err); {
	case err == nil:
		taken, i.original, i.doubt = true, original, answer{}
	case code == discordgo.ErrCodeInteractionHasAlreadyBeenAcknowledged,
		code == discordgo.ErrCodeUnknownInteraction && inDoubt: // The webhook routes will tell whether it arrived.
		this = i.doubt
	default:
		if !inDoubt && !final(err) && !flooded(err) {
			i.doubt = this
		}
		return false, i.noteDeath(err)
	}
	i.stall.Stop()
	i.answered = true
	i.loading = this.kind == discordgo.InteractionResponseDeferredChannelMessageWithSource
	return taken, nil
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
	req := request{method: http.MethodPost, path: "interactions/" + i.id + "/" + i.token + "/callback", interactionToken: i.token, body: body}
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
	if i.dead || time.Now().After(i.expires) {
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
	return request{method: method, path: path, bucket: i.id, interactionToken: i.token}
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
