package discord

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

// Membership asks Discord whether a user is in the chat's server. That needs no privileged intent.
func (a *Adapter) Membership(ctx context.Context, group chat.Chat, user chat.UserID) (chat.Membership, error) {
	if group.Server == "" {
		return chat.MembershipUnknown, nil
	}
	// discordgo's GuildMember panics if the answer is not JSON.
	var found member
	err := a.rest.request(ctx, route{bucket: group.Server + " members"}, http.MethodGet, discordgo.EndpointGuildMember(group.Server, string(user)), nil, &found)
	switch {
	case err == nil && found.User.ID == user:
		return chat.MembershipIn, nil
	case apiErrorIn(err).code == discordgo.ErrCodeUnknownMember:
		return chat.MembershipOut, nil
	case errors.Is(err, chat.ErrRefused): // The bot is not in that server itself.
		return chat.MembershipUnknown, nil
	}
	return chat.MembershipUnknown, cmp.Or(err, errUnreadableAnswer)
}
