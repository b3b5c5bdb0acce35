package discord

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/bwmarrin/discordgo"
	lru "github.com/hashicorp/golang-lru/v2"

	"chat2048/bot/discord/internal/gateway"
	"chat2048/bot/internal/chat"
)

const (
	// cacheSize is how many channels, messages and reactions are cached. A miss costs a request or two.
	cacheSize = 16384
	// maxHeld is how many of a channel's reaction events can wait for a look-up. More are dropped.
	maxHeld = 64
)

// A mode says which reaction events count as presses in a channel.
type mode uint8

const (
	modeUnknown mode = iota
	// modeTakeBack counts each added arrow, and the bot then removes it. That needs Manage Messages.
	modeTakeBack
	// modeToggle counts both adding an arrow and removing it.
	modeToggle
)

type channelState struct {
	server string
	mode   mode
}

// A reactionKey identifies one user's arrow on one message.
type reactionKey struct {
	message chat.MessageID
	user    chat.UserID
	emoji   string
}

// A reactionEvent says that an arrow was added or removed.
type reactionEvent struct {
	reactionKey
	added bool
	press chat.Event
}

// reactions turns arrow reactions into presses.
//
// When the bot removes a player's arrow, Discord sends the same event as if the player had removed it. So an added arrow
// always counts as a press, but a removed arrow counts only if the bot cannot have removed it: the bot lacks the
// permission in that channel, and has not tried to remove that arrow. If the permission is not known, as after a restart,
// the channel's events wait while the bot finds out.
type reactions struct {
	log     *slog.Logger
	rest    *rest
	session *atomic.Pointer[session] // the adapter's
	// botID is the bot's own user id. It is set before the gateway connects.
	botID chat.UserID

	mu       sync.Mutex
	channels *lru.Cache[string, channelState]
	messages *lru.Cache[chat.MessageID, messageState]
	// ignoreRemoval holds the arrows whose removal is not a press: arrows that the bot is removing, and other bots'
	// arrows.
	ignoreRemoval *lru.Cache[reactionKey, struct{}]
	// held has an entry for each channel with a look-up in progress. It lists the events that wait for the result.
	held map[string][]reactionEvent
}

func newReactions(rest *rest, running *atomic.Pointer[session], log *slog.Logger) *reactions {
	return &reactions{
		log:           log,
		rest:          rest,
		session:       running,
		channels:      newCache[string, channelState](cacheSize),
		messages:      newCache[chat.MessageID, messageState](cacheSize),
		ignoreRemoval: newCache[reactionKey, struct{}](cacheSize),
		held:          map[string][]reactionEvent{},
	}
}

// receive handles a reaction event from the gateway.
func (r *reactions) receive(core chat.Core, d gateway.Dispatch, added bool) error {
	var in struct { // discordgo's type lacks the message's author.
		User    chat.UserID              `json:"user_id"`
		Message chat.MessageID           `json:"message_id"`
		Author  chat.UserID              `json:"message_author_id"`
		Channel string                   `json:"channel_id"`
		Server  string                   `json:"guild_id"`
		Member  member                   `json:"member"`
		Emoji   discordgo.ComponentEmoji `json:"emoji"`
	}
	if json.Unmarshal(d.Data, &in) != nil {
		return errMalformed
	}
	direction, arrow := directionOf(in.Emoji.Name)
	if !arrow || in.Emoji.ID != "" {
		return nil
	}
	if d.Stale { // It happened between two runs, and another process may have handled it under a different id.
		return nil
	}
	if in.User == "" || in.Message == "" || in.Channel == "" {
		return errors.New("the reaction lacks its user, message or channel")
	}
	in.Member.User.ID = in.User

	r.mu.Lock()
	defer r.mu.Unlock()
	if in.Author != "" {
		r.noteAuthor(in.Message, in.Author)
	}
	if in.User != r.botID {
		r.handle(core, reactionEvent{reactionKey: reactionKey{in.Message, in.User, in.Emoji.Name}, added: added, press: chat.Event{
			Kind: chat.Reacted, ID: dispatchID(d), Message: in.Message, Direction: direction,
			Chat: chat.Chat{ID: in.Channel, Server: in.Server, Private: in.Server == ""},
			User: in.Member.User.named(in.Member.Nick),
		}})
	}
	return nil
}

// handle submits the event to the core if it counts as a press. The caller holds r.mu.
func (r *reactions) handle(core chat.Core, e reactionEvent) {
	channel := e.press.Chat.ID
	if waiting, asking := r.held[channel]; asking {
		if len(waiting) < maxHeld {
			r.held[channel] = append(waiting, e)
		}
		return
	}
	message, _ := r.messages.Get(e.message)
	switch mode := r.modeOf(e.press.Chat); {
	case message == otherAuthor, message == withoutArrows: // The message is not a board that is played with reactions.
	case e.press.User.Bot:
		r.ignoreRemoval.Add(e.reactionKey, struct{}{})
	case !e.added && (r.ignoreRemoval.Remove(e.reactionKey) || mode == modeTakeBack):
		// The bot may have removed this arrow itself. The check uses up the entry in ignoreRemoval.
	case message == authorUnknown:
		r.holdDuring(core, e, r.findAuthor)
	case mode == modeToggle:
		r.ignoreRemoval.Remove(e.reactionKey)
		core.Submit(e.press)
	case !e.added:
		// The mode is unknown. The arrow is gone already, so asking to remove it only tests the permission.
		r.holdDuring(core, e, r.takeBack)
	default:
		core.Submit(e.press)
		r.ignoreRemoval.Add(e.reactionKey, struct{}{})
		if mode == modeUnknown {
			r.holdDuring(core, e, func(call caller, e reactionEvent) bool { r.takeBack(call, e); return false }) // false: it is submitted already
		} else {
			r.queue(channel, func(call caller) { r.takeBack(call, e) })
		}
	}
}

// holdDuring runs a look-up in the background, and holds back the channel's events until it ends.
// If the look-up returns true, e is handled again before those events. The caller holds r.mu.
func (r *reactions) holdDuring(core chat.Core, e reactionEvent, lookUp func(caller, reactionEvent) bool) {
	channel := e.press.Chat.ID
	queued := r.queue(channel, func(call caller) {
		var first []reactionEvent
		defer func() { r.release(core, channel, first) }() // also after a panic
		if lookUp(call, e) {
			first = []reactionEvent{e}
		}
	})
	if queued {
		r.held[channel] = nil
	}
}

// release ends a channel's look-up. It handles the given events, and then the events that were held back.
func (r *reactions) release(core chat.Core, channel string, events []reactionEvent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	events = append(events, r.held[channel]...)
	delete(r.held, channel)
	for _, e := range events {
		r.handle(core, e)
	}
}

func (r *reactions) modeOf(c chat.Chat) mode {
	if c.Private {
		return modeToggle
	}
	state, _ := r.channels.Get(c.ID)
	return state.mode
}

// noteAuthor records who wrote a message. The caller holds r.mu.
func (r *reactions) noteAuthor(m chat.MessageID, author chat.UserID) {
	if author == r.botID {
		r.messages.ContainsOrAdd(m, arrowsUnknown)
	} else {
		r.messages.Add(m, otherAuthor)
	}
}

// noteChannel learns a server channel's mode from the permissions that came with an interaction.
func (r *reactions) noteChannel(channel, server string, granted permissions) {
	if granted == "" {
		return
	}
	state := channelState{server: server, mode: modeToggle}
	if granted.allow(discordgo.PermissionManageMessages) {
		state.mode = modeTakeBack
	}
	r.channels.Add(channel, state)
}

// dropServer forgets a server's channels, and returns the ids of the channels that were cached.
func (r *reactions) dropServer(id string) (dropped []string) {
	for _, channel := range r.channels.Keys() {
		if state, known := r.channels.Peek(channel); known && state.server == id {
			r.channels.Remove(channel)
			dropped = append(dropped, channel)
		}
	}
	return dropped
}

// findAuthor asks Discord who wrote the event's message, and reports whether it found out.
func (r *reactions) findAuthor(call caller, e reactionEvent) bool {
	channel := e.press.Chat.ID
	var m postedMessage
	err := call(channel+" reads", func(s *discordgo.Session) error {
		// discordgo's ChannelMessage fails on a message with a component that it does not know.
		return requestRaw(s, http.MethodGet, discordgo.EndpointChannelMessage(channel, string(e.message)), "", nil, &m)
	})
	if err != nil && !isFinal(err) {
		r.log.Warn("dropped a reaction on Discord: its message could not be read", "channel", channel, "err", err)
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.noteAuthor(e.message, m.Author.ID) // If the bot may not read the message, it is not one of its boards.
	return true
}

// takeBack removes a player's arrow, and reports whether the channel's mode is now known.
func (r *reactions) takeBack(call caller, e reactionEvent) bool {
	in := e.press.Chat
	err := chat.ErrRefused          // In toggle mode, the request is skipped and counts as refused.
	if r.modeOf(in) != modeToggle { // The mode may have changed while this task was queued.
		err = call(in.ID+" reactions", func(s *discordgo.Session) error {
			return s.MessageReactionRemove(in.ID, string(e.message), e.emoji, string(e.user))
		})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case err == nil:
		r.channels.Add(in.ID, channelState{server: in.Server, mode: modeTakeBack})
	case errors.Is(err, chat.ErrRefused):
		r.channels.Add(in.ID, channelState{server: in.Server, mode: modeToggle})
		r.ignoreRemoval.Remove(e.reactionKey) // The arrow stays, for the player to remove.
	default:
		r.log.Info("could not take back a reaction on Discord", "channel", in.ID, "err", err)
		return false
	}
	return true
}
