package discord

import (
	"context"
	"errors"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

// Send posts a message in a channel or a thread.
func (a *Adapter) Send(ctx context.Context, to chat.Place, v chat.View) (chat.MessageID, error) {
	m := a.compose(v)
	m.Flags = notificationFlags(v)
	m.Nonce, m.EnforceNonce = v.Key, v.Key != ""
	posted, err := a.writeToChannel(ctx, http.MethodPost, to, discordgo.EndpointChannelMessages(to.Chat), m)
	if err != nil {
		return "", err
	}
	a.reactions.showArrows(to.Chat, posted.ID, v.Arrows)
	return posted.ID, nil
}

// Edit replaces all of a message.
func (a *Adapter) Edit(ctx context.Context, in chat.Place, m chat.MessageID, v chat.View) error {
	if _, err := a.writeToChannel(ctx, http.MethodPatch, in, discordgo.EndpointChannelMessage(in.Chat, string(m)), a.compose(v)); err != nil {
		return err
	}
	a.reactions.showArrows(in.Chat, m, v.Arrows)
	return nil
}

// Retire deletes a message. If Discord refuses that, it removes the message's buttons and the bot's arrows instead.
func (a *Adapter) Retire(ctx context.Context, in chat.Place, m chat.MessageID) error {
	err := a.rest.call(ctx, route{bucket: in.Chat + " deletes"}, func(s *discordgo.Session) error { return s.ChannelMessageDelete(in.Chat, string(m)) })
	if !isFinal(err) || apiErrorIn(err).code == discordgo.ErrCodeUnknownMessage {
		return err
	}
	// discordgo's MessageEdit would send stray keys.
	noButtons := struct {
		Components []row                            `json:"components"`
		Mentions   discordgo.MessageAllowedMentions `json:"allowed_mentions"`
	}{[]row{}, noMentions()}
	_, err = a.writeToChannel(ctx, http.MethodPatch, in, discordgo.EndpointChannelMessage(in.Chat, string(m)), noButtons)
	if err == nil || errors.Is(err, chat.ErrGone) { // A message that is too old to edit can still lose its arrows.
		a.reactions.showArrows(in.Chat, m, false)
	}
	return err
}

// OpenPrivate returns the channel of a user's direct messages with the bot.
func (a *Adapter) OpenPrivate(ctx context.Context, user chat.UserID) (string, error) {
	channel, err := fetch(ctx, a.rest, route{}, func(s *discordgo.Session) (*discordgo.Channel, error) { return s.UserChannelCreate(string(user)) })
	if err == nil && channel.ID == "" {
		err = errUnreadableAnswer
	}
	return channel.ID, err
}

func (a *Adapter) writeToChannel(ctx context.Context, method string, in chat.Place, endpoint string, payload any) (postedMessage, error) {
	posted, err := a.rest.requestMessage(ctx, route{bucket: in.Chat}, method, endpoint, payload)
	if err == nil {
		a.reactions.noteOwnMessage(&posted)
	}
	return posted, err
}
