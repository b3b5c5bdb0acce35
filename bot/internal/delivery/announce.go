package delivery

import (
	"context"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// An Announcer returns the message that tells a chat of a change, or false if there is nothing to tell.
type Announcer func(tx *games.Tx, in *store.Chat) (Draft, words.Voice, bool)

// Announce posts a message about a change in the change's place, ahead of answers and new boards.
func (c *Courier) Announce(change games.Change, compose Announcer) {
	c.Workers.Go(func(ctx context.Context) {
		m, found := message{urgent: true}, false
		err := c.Games.View(ctx, func(tx *games.Tx) {
			if in := tx.Chat(change.Place.Chat); in != nil {
				m.to = To(in, change.Place.Topic)
				m.Draft, m.voice, found = compose(tx, in)
			}
		})
		if err != nil {
			c.Log.Warn("could not read an announcement", "chat", change.Place.Chat, "error", err)
		} else if found {
			c.outbox.announce(m)
		}
	})
}

// announce posts a message that answers nobody. Where the bot is only a visitor, it borrows the latest interaction.
func (ob *outbox) announce(m message) {
	o, visited := ob.visits.Peek(m.to.place)
	if !m.to.shut || !visited || !time.Now().Before(o.interaction.Expires()) {
		ob.post(m)
		return
	}
	if o.kind == chat.Pressed {
		ob.notify(o, "") // after a first answer that is a new message, the pressed one would be out of reach
	}
	ob.send(o, m)
}
