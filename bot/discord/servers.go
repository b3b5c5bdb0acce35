package discord

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/discord/internal/gateway"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

// justJoined limits greetings: the bot says hello in a server only if it joined within this time.
const justJoined = time.Hour

// A serverRef holds the fields of an event that name a server or a channel.
type serverRef struct {
	ID     string `json:"id"`
	Outage bool   `json:"unavailable"`
}

// sessionStarted handles READY, which lists the servers that the bot is already in.
func (a *Adapter) sessionStarted(d gateway.Dispatch) error {
	var ready struct {
		Servers []serverRef `json:"guilds"`
	}
	if json.Unmarshal(d.Data, &ready) != nil {
		return errMalformed
	}
	for _, server := range ready.Servers {
		a.expectedServers.Store(server.ID, nil)
	}
	return nil
}

// serverCreated handles GUILD_CREATE, and tells the core if the server has just added the bot. Discord sends
// the same event for each of the bot's servers at the start of a session, and at the end of an outage.
func (a *Adapter) serverCreated(core chat.Core, d gateway.Dispatch) error {
	var came struct {
		serverRef
		Joined time.Time `json:"joined_at"`
	}
	if json.Unmarshal(d.Data, &came) != nil || came.ID == "" {
		return errMalformed
	}
	if came.Outage {
		a.expectedServers.Store(came.ID, nil)
		return nil
	}
	_, expected := a.expectedServers.LoadAndDelete(came.ID)
	if expected || time.Since(came.Joined) > justJoined {
		return nil
	}
	var server discordgo.Guild
	if transport.UnmarshalLeniently(d.Data, &server) != nil {
		return errMalformed
	}
	if in, ok := greetingPlace(&server, string(a.reactions.botID)); ok {
		// The event's id does not depend on the gateway session, so two processes cannot both say hello.
		core.Submit(chat.Event{Kind: chat.Joined, ID: "joined." + came.ID + "." + strconv.FormatInt(came.Joined.UnixMilli(), 10), Chat: in})
	}
	return nil
}

// greetingPlace returns the system channel, or else the first text channel, in which the bot may post.
func greetingPlace(server *discordgo.Guild, self string) (chat.Chat, bool) {
	// The permission check needs a member for the bot. If the event has the real member, with its roles, that member
	// replaces this placeholder.
	server.Members = slices.Insert(server.Members, 0, &discordgo.Member{User: &discordgo.User{ID: self}})
	for _, c := range server.Channels {
		c.GuildID = server.ID
		if c.ID == server.SystemChannelID {
			c.Position = -1
		}
	}
	slices.SortStableFunc(server.Channels, func(a, b *discordgo.Channel) int { return cmp.Compare(a.Position, b.Position) })
	state := discordgo.NewState()
	if state.GuildAdd(server) != nil {
		return chat.Chat{}, false
	}
	for _, c := range server.Channels {
		granted, err := state.UserChannelPermissions(self, c.ID)
		in := incoming{GuildID: server.ID, Permissions: permissions(strconv.FormatInt(granted, 10))}
		if missing := in.missing(); err == nil && c.Type == discordgo.ChannelTypeGuildText && missing.Posting == "" {
			return chat.Chat{ID: c.ID, Server: server.ID, Locale: server.PreferredLocale, Missing: missing}, true
		}
	}
	return chat.Chat{}, false
}

// serverDeleted handles GUILD_DELETE. Unless that is an outage, it tells the core that the bot was removed,
// once for each recently used channel. If it knows no channel, it sends one event with the server's id as the chat.
func (a *Adapter) serverDeleted(core chat.Core, d gateway.Dispatch) error {
	var gone serverRef
	if json.Unmarshal(d.Data, &gone) != nil || gone.ID == "" {
		return errMalformed
	}
	if gone.Outage {
		a.expectedServers.Store(gone.ID, nil)
		return nil
	}
	a.expectedServers.Delete(gone.ID)
	channels := a.reactions.dropServer(gone.ID)
	if len(channels) == 0 {
		channels = []string{gone.ID}
	}
	for _, id := range channels {
		core.Submit(chat.Event{Kind: chat.Removed, ID: dispatchID(d) + "." + id, Chat: chat.Chat{ID: id, Server: gone.ID}})
	}
	return nil
}

// channelDeleted tells the core when a recently used channel or thread is deleted. The core finds out about any other
// deleted channel when a write to it is refused. The event names no server, because the bot is still in the server.
func (a *Adapter) channelDeleted(core chat.Core, d gateway.Dispatch) error {
	var gone serverRef
	if json.Unmarshal(d.Data, &gone) != nil {
		return errMalformed
	}
	if a.reactions.channels.Remove(gone.ID) {
		core.Submit(chat.Event{Kind: chat.Removed, ID: dispatchID(d), Chat: chat.Chat{ID: gone.ID}})
	}
	return nil
}
