package discord

import (
	"context"
	"errors"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

// Send posts a message in a channel or a thread.
func (a *Adapter) Send(ctx context.Context, to chat.Place, v chat.View) (chat.MessageID, error) {
	m := a.compose(v)
	m.Flags = quietness(v)
	m.Nonce, m.EnforceNonce = v.Key, v.Key != ""
	posted, err := a.writeToChannel(ctx, http.MethodPost, to, "", m, v.File)
	if err != nil {
		return "", err
	}
	a.reactions.showArrows(to.Chat, posted.ID, v.Arrows)
	return posted.ID, nil
}

// Edit replaces all of a message.
func (a *Adapter) Edit(ctx context.Context, in chat.Place, m chat.MessageID, v chat.View) error {
	if _, err := a.writeToChannel(ctx, http.MethodPatch, in, m, a.compose(v), v.File); err != nil {
		return err
	}
	a.reactions.showArrows(in.Chat, m, v.Arrows)
	return nil
}

// Retire deletes a message. If Discord refuses, it takes the buttons off, and then, in the background, the bot's reactions.
func (a *Adapter) Retire(ctx context.Context, in chat.Place, m chat.MessageID) error {
	_, err := a.rest.do(ctx, request{method: http.MethodDelete, path: messagePath(in.Chat, m), bucket: in.Chat + " deletes"})
	if !final(err) || codeOf(err) == discordgo.ErrCodeUnknownMessage {
		return err
	}
	bare := struct {
		Components []row                            `json:"components"`
		Mentions   discordgo.MessageAllowedMentions `json:"allowed_mentions"`
	}{[]row{}, noMentions()}
	_, err = a.writeToChannel(ctx, http.MethodPatch, in, m, bare, nil)
	if err == nil || errors.Is(err, chat.ErrGone) { // a message that is too old to edit can still lose its arrows
		a.reactions.showArrows(in.Chat, m, false)
	}
	return err
}

// OpenPrivate returns the channel of a user's direct messages with the bot.
func (a *Adapter) OpenPrivate(ctx context.Context, user chat.UserID) (string, error) {
	channel, err := a.rest.library.UserChannelCreate(string(user), discordgo.WithContext(ctx))
	if err != nil {
		return "", transport.WithoutURL(err)
	}
	if channel == nil || channel.ID == "" {
		return "", errUnreadableAnswer
	}
	return channel.ID, nil
}

func (a *Adapter) writeToChannel(ctx context.Context, method string, in chat.Place, m chat.MessageID, payload any, file *chat.File) (postedMessage, error) {
	body, err := encode(payload, file)
	if err != nil {
		return postedMessage{}, err
	}
	posted, err := a.rest.doMessage(ctx, request{method: method, path: messagePath(in.Chat, m), bucket: in.Chat, body: body})
	if err == nil {
		a.reactions.noteOwnMessage(&posted)
	}
	return posted, err
}

// messagePath is the route of a message, or of a channel's messages if m is empty.
func messagePath(channel string, m chat.MessageID) string {
	if m == "" {
		return "channels/" + channel + "/messages"
	}
	return "channels/" + channel + "/messages/" + string(m)
}
