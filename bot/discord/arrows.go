package discord

import (
	"strings"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
)

// A messageState is what the adapter knows about a message's author and its arrow reactions.
type messageState uint8

const (
	authorUnknown messageState = iota
	otherAuthor                // The message is not the bot's.
	withoutArrows              // The message is the bot's, and has none of the bot's arrows.
	arrowsUnknown              // The message is the bot's, and may have some of the bot's arrows.
	withArrows                 // The message is the bot's, and has all the arrows that Discord lets the bot add.
)

// directionOf returns the direction of an arrow emoji, which may come with or without its variation selector.
func directionOf(emoji string) (engine.Direction, bool) {
	const selector = "\ufe0f"
	for d := range engine.Directions {
		if strings.TrimSuffix(emoji, selector) == strings.TrimSuffix(chat.Arrow(d), selector) {
			return d, true
		}
	}
	return 0, false
}

// noteOwnMessage records that one of the bot's messages has arrows, which may have been added before a restart.
func (r *reactions) noteOwnMessage(m *postedMessage) {
	for _, reaction := range m.Reactions {
		if _, ok := directionOf(reaction.Emoji.Name); ok {
			r.messages.ContainsOrAdd(m.ID, arrowsUnknown)
		}
	}
}

// showArrows adds the bot's arrows to a message, or removes them, in the background. It does nothing if they are already as wanted.
func (r *reactions) showArrows(channel string, m chat.MessageID, show bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	was, _ := r.messages.Get(m)
	if show && was == withArrows || !show && was != withArrows && was != arrowsUnknown {
		return
	}
	wanted := withoutArrows
	if show {
		wanted = withArrows
	}
	queued := r.queue(channel, func(call caller) {
		for _, d := range [...]engine.Direction{engine.Left, engine.Up, engine.Down, engine.Right} {
			err := call(channel+" reactions", func(s *discordgo.Session) error {
				if show {
					return s.MessageReactionAdd(channel, string(m), chat.Arrow(d))
				}
				return s.MessageReactionRemove(channel, string(m), chat.Arrow(d), "@me")
			})
			if err == nil {
				continue
			}
			r.log.Info("could not change the arrows on a Discord message", "channel", channel, "err", err)
			if !isFinal(err) { // The next edit tries again.
				r.mu.Lock()
				defer r.mu.Unlock()
				r.messages.Add(m, arrowsUnknown)
			}
			return
		}
	})
	if !queued {
		wanted = arrowsUnknown
	}
	r.messages.Add(m, wanted)
}
