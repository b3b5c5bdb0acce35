package discord

import (
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/bwmarrin/discordgo"
	lru "github.com/hashicorp/golang-lru/v2"

	"chat2048/bot/discord/internal/gateway"
	"chat2048/bot/internal/chat"
)

const (
	// remembered is how many channels, messages and reactions are kept in mind. Forgetting one costs a request or two.
	remembered = 16384
	maxHeld    = 64
)

// A mode is how arrows are pressed in a channel.
type mode uint8

const (
	modeUnknown mode = iota
	// modeTakeBack counts each added arrow and removes it again, which takes Manage Messages.
	modeTakeBack
	// modeToggle counts adding an arrow and removing it.
	modeToggle
)

type channelState struct {
	server string
	mode   mode
}

// A mark is one user's arrow on one message.
type mark struct {
	message chat.MessageID
	user    chat.UserID
	emoji   string
}

// A tap is a mark being added or removed.
type tap struct {
	mark
	added bool
	press chat.Event
}

// reactions turns arrow reactions into presses.
//
// Discord reports a reaction that the bot takes back just as if the player had removed it. So an
// added arrow always counts, and a removed one only when the bot cannot have removed it: the
// channel is known not to let it, and it has not tried with this arrow under an earlier mode.
// Where that is not known, as after a restart, the channel's taps are held while Discord is asked.
type reactions struct {
	log     *slog.Logger
	rest    *rest
	session *atomic.Pointer[session] // the adapter's

	mu       sync.Mutex
	self     chat.UserID
	channels *lru.Cache[string, channelState]
	messages *lru.Cache[chat.MessageID, standing]
	// spent has the marks whose removal is no press: those being taken back, and other bots'.
	spent *lru.Cache[mark, struct{}]
	// held has an entry, perhaps empty, for each channel that is being asked about.
	held map[string][]tap
}

func newReactions(rest *rest, running *atomic.Pointer[session], log *slog.Logger) *reactions {
	return &reactions{
		log:      log,
		rest:     rest,
		session:  running,
		channels: newCache[string, channelState](remembered),
		messages: newCache[chat.MessageID, standing](remembered),
		spent:    newCache[mark, struct{}](remembered),
		held:     map[string][]tap{},
	}
}

func (r *reactions) introduce(self string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.self = chat.UserID(self)
}

// receive takes a reaction event from the gateway.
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
	if !arrow || in.Emoji.ID != "" || d.Stale { // Another process knew a stale one by another id.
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
	if in.User != r.self {
		r.handle(core, tap{mark: mark{in.Message, in.User, in.Emoji.Name}, added: added, press: chat.Event{
			Kind: chat.Reacted, ID: dispatchID(d), Message: in.Message, Direction: direction,
			Chat: chat.Chat{ID: in.Channel, Server: in.Server, Private: in.Server == ""},
			User: in.Member.User.named(in.Member.Nick),
		}})
	}
	return nil
}

// handle decides what a tap is. It needs mu held.
func (r *reactions) handle(core chat.Core, t tap) {
	channel := t.press.Chat.ID
	if waiting, asking := r.held[channel]; asking {
		if len(waiting) < maxHeld {
			r.held[channel] = append(waiting, t)
		}
		return
	}
	message, _ := r.messages.Get(t.message)
	switch mode := r.modeOf(t.press.Chat); {
	case message == foreign, message == bare: // no board that is played with reactions
	case t.press.User.Bot:
		r.spent.Add(t.mark, struct{}{})
	case !t.added && (r.spent.Remove(t.mark) || mode == modeTakeBack): // perhaps the bot's own doing
	case message == unheardOf:
		r.ask(core, t, r.findAuthor)
	case mode == modeToggle:
		r.spent.Remove(t.mark)
		core.Submit(t.press)
	case !t.added:
		// Removing what is gone already changes nothing, but tells whether the bot could have done it.
		r.ask(core, t, r.takeBack)
	default:
		core.Submit(t.press)
		r.spent.Add(t.mark, struct{}{})
		if mode == modeUnknown {
			r.ask(core, t, func(do requester, t tap) bool { r.takeBack(do, t); return false })
		} else {
			r.queue(channel, func(do requester) { r.takeBack(do, t) })
		}
	}
}

// ask holds a channel's taps while a question is put to Discord. If that returns true, t is handled
// again before them. It needs mu held.
func (r *reactions) ask(core chat.Core, t tap, question func(requester, tap) bool) {
	channel := t.press.Chat.ID
	queued := r.queue(channel, func(do requester) {
		var first []tap
		defer func() { r.release(core, channel, first) }() // also after a panic
		if question(do, t) {
			first = []tap{t}
		}
	})
	if queued {
		r.held[channel] = nil
	}
}

// release handles the taps that were held, after the given ones.
func (r *reactions) release(core chat.Core, channel string, taps []tap) {
	r.mu.Lock()
	defer r.mu.Unlock()
	taps = append(taps, r.held[channel]...)
	delete(r.held, channel)
	for _, t := range taps {
		r.handle(core, t)
	}
}

func (r *reactions) modeOf(c chat.Chat) mode {
	if c.Private {
		return modeToggle
	}
	state, _ := r.channels.Get(c.ID)
	return state.mode
}

// noteAuthor needs mu held.
func (r *reactions) noteAuthor(m chat.MessageID, author chat.UserID) {
	if author == r.self {
		r.messages.ContainsOrAdd(m, unsure)
	} else {
		r.messages.Add(m, foreign)
	}
}
