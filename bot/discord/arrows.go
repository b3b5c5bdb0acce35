package discord

import (
	"net/http"
	"net/url"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
)

// A standing is what is known about a message and its arrows.
type standing uint8

const (
	unheardOf standing = iota
	foreign            // somebody else's
	bare               // the bot's, without its arrows
	unsure             // the bot's, with any number of its arrows
	arrowed            // the bot's, with all the arrows that Discord lets it add
)

// directionOf reads an arrow, with or without its variation selector.
func directionOf(emoji string) (engine.Direction, bool) {
	const selector = "\ufe0f"
	for d := range engine.Directions {
		if strings.TrimSuffix(emoji, selector) == strings.TrimSuffix(chat.Arrow(d), selector) {
			return d, true
		}
	}
	return 0, false
}

// noteOwnMessage looks for arrows that may be left from before a restart.
func (r *reactions) noteOwnMessage(m *postedMessage) {
	for _, reaction := range m.Reactions {
		if _, ok := directionOf(reaction.Emoji.Name); ok {
			r.messages.ContainsOrAdd(m.ID, unsure)
		}
	}
}

// showArrows has the bot's arrows put on a message or taken off it, unless that has been done.
func (r *reactions) showArrows(channel string, m chat.MessageID, show bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	was, _ := r.messages.Get(m)
	if show && was == arrowed || !show && was != arrowed && was != unsure {
		return
	}
	method, wanted := http.MethodDelete, bare
	if show {
		method, wanted = http.MethodPut, arrowed
	}
	queued := r.queue(channel, func(do requester) {
		for _, d := range [...]engine.Direction{engine.Left, engine.Up, engine.Down, engine.Right} {
			_, err := do(reactionRequest(method, channel, m, chat.Arrow(d), "@me"))
			if err == nil {
				continue
			}
			r.log.Info("could not change the arrows on a Discord message", "channel", channel, "err", err)
			if !final(err) { // The next edit tries again.
				r.mu.Lock()
				defer r.mu.Unlock()
				r.messages.Add(m, unsure)
			}
			return
		}
	})
	if !queued {
		wanted = unsure
	}
	r.messages.Add(m, wanted)
}

func reactionRequest(method, channel string, m chat.MessageID, emoji string, user chat.UserID) request {
	return request{
		method: method,
		path:   messagePath(channel, m) + "/reactions/" + url.PathEscape(emoji) + "/" + string(user),
		bucket: channel + " reactions",
	}
}
