package discord

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/discord/internal/gateway"
	"chat2048/bot/internal/chat"
)

// justJoined is how long after its joining a server is still greeted.
const justJoined = time.Hour

// servers tells a server that adds the bot from one that comes back, for which Discord sends the same event.
type servers struct {
	mu   sync.Mutex
	self string
	// awaited has those that a new session has announced, or that are in an outage.
	awaited map[string]struct{}
}

func (s *servers) introduce(self string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.self = self
}

func (s *servers) await(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.awaited == nil {
		s.awaited = map[string]struct{}{}
	}
	s.awaited[id] = struct{}{}
}

// settle stops waiting for a server. It reports whether it did wait, and who the bot is.
func (s *servers) settle(id string) (awaited bool, self string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, awaited = s.awaited[id]
	delete(s.awaited, id)
	return awaited, s.self
}

// A serverRef is the part of an event that names a server or a channel.
type serverRef struct {
	ID     string `json:"id"`
	Outage bool   `json:"unavailable"`
}

func (a *Adapter) sessionStarted(d gateway.Dispatch) error {
	var ready struct {
		Servers []serverRef `json:"guilds"`
	}
	if json.Unmarshal(d.Data, &ready) != nil {
		return errMalformed
	}
	for _, server := range ready.Servers {
		a.servers.await(server.ID)
	}
	return nil
}

// serverCame tells the core about a server that has just added the bot.
func (a *Adapter) serverCame(core chat.Core, d gateway.Dispatch) error {
	var came struct {
		serverRef
		Joined time.Time `json:"joined_at"`
	}
	if json.Unmarshal(d.Data, &came) != nil || came.ID == "" {
		return errMalformed
	}
	if came.Outage {
		a.servers.await(came.ID)
		return nil
	}
	awaited, self := a.servers.settle(came.ID)
	if awaited || time.Since(came.Joined) > justJoined {
		return nil
	}
	var server discordgo.Guild
	if err := json.Unmarshal(d.Data, &server); err != nil {
		if _, odd := errors.AsType[*json.UnmarshalTypeError](err); !odd { // One field that has changed spoils no other.
			return errMalformed
		}
	}
	if in, ok := greetingPlace(&server, self); ok {
		// The id is the same in every session, so that no two processes both say hello.
		core.Submit(chat.Event{Kind: chat.Joined, ID: "joined." + came.ID + "." + strconv.FormatInt(came.Joined.UnixMilli(), 10), Chat: in})
	}
	return nil
}

// greetingPlace returns the system channel, or else the first text channel, in which the bot may post.
func greetingPlace(server *discordgo.Guild, self string) (chat.Chat, bool) {
	// Of two entries for the bot, the state keeps the later: the server's own, with its roles.
	server.Members = slices.Insert(server.Members, 0, &discordgo.Member{User: &discordgo.User{ID: self}})
	for _, c := range server.Channels {
		if c.GuildID = server.ID; c.ID == server.SystemChannelID {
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

// serverWent tells the core that the bot has left a server, once for each of its lately used channels.
// With none, the server's own id stands for one.
func (a *Adapter) serverWent(core chat.Core, d gateway.Dispatch) error {
	var gone serverRef
	if json.Unmarshal(d.Data, &gone) != nil || gone.ID == "" {
		return errMalformed
	}
	if gone.Outage {
		a.servers.await(gone.ID)
		return nil
	}
	a.servers.settle(gone.ID)
	channels := a.reactions.dropServer(gone.ID)
	if len(channels) == 0 {
		channels = []string{gone.ID}
	}
	for _, id := range channels {
		core.Submit(chat.Event{Kind: chat.Removed, ID: dispatchID(d) + "." + id, Chat: chat.Chat{ID: id, Server: gone.ID}})
	}
	return nil
}

// channelWent tells the core about a lately used channel or thread that was deleted; it learns of any
// other when a write is refused. The event names no server, since the bot is still in that.
func (a *Adapter) channelWent(core chat.Core, d gateway.Dispatch) error {
	var gone serverRef
	if json.Unmarshal(d.Data, &gone) != nil {
		return errMalformed
	}
	if a.reactions.channels.Remove(gone.ID) {
		core.Submit(chat.Event{Kind: chat.Removed, ID: dispatchID(d), Chat: chat.Chat{ID: gone.ID}})
	}
	return nil
}
