package delivery

import (
	"context"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
)

// An Announcement is a message that is owed for a change, and answers nobody.
type Announcement struct {
	Draft
	To    Destination
	Voice words.Voice
}

// An Announcer composes an announcement, or returns nil if there is nothing to tell after all.
type Announcer func(*games.Tx) *Announcement

// settlePatience lets a message that was posted be noted as such while the program stops.
const settlePatience = time.Second

// Announce posts what is owed for a change, ahead of answers and new boards, and settles the change.
// Whatever keeps it from that for now, the change is listed again.
func (c *Courier) Announce(change games.Change, compose Announcer) {
	key := change.Key()
	if c.outbox.setWaiting(key, true) {
		return
	}
	queued := c.outbox.chats.Push(chatLane{string(change.Place.Chat), true}, func(ctx context.Context) {
		c.outbox.setWaiting(key, false)
		if err := c.announce(ctx, change, compose); err != nil && ctx.Err() == nil {
			c.Log.Warn("an announcement has to wait", "chat", change.Place.Chat, "error", err)
		}
	})
	if !queued {
		c.outbox.setWaiting(key, false)
	}
}

func (c *Courier) announce(ctx context.Context, change games.Change, compose Announcer) error {
	unlock, ok, err := c.Store.TryLock(ctx, "owed:"+change.Key())
	if !ok {
		return err
	}
	defer unlock()
	var a *Announcement
	var owed bool
	err = c.Games.View(ctx, func(tx *games.Tx) {
		if owed = tx.Owes(change); owed {
			a = compose(tx)
		}
	})
	if err != nil || !owed {
		return err
	}
	if a != nil {
		m := message{Draft: a.Draft, to: a.To, voice: a.Voice, urgent: true}
		m.Key = c.Games.ShortMAC("send", change.Key()) // the same after a restart
		if _, err := c.outbox.announce(ctx, m); isFinal(err) {
			c.Log.Warn("gave up on a message", "chat", m.to.id, "error", err)
		} else if err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settlePatience)
	defer cancel()
	return c.Games.Update(ctx, func(tx *games.Tx) { tx.Settle(change) })
}

// announce writes a message through its chat. Where the bot is only a visitor, it borrows the latest interaction.
func (ob *outbox) announce(ctx context.Context, m message) (chat.MessageID, error) {
	o, visited := ob.visits.Peek(m.to.place)
	if !m.to.shut || !visited || !time.Now().Before(o.interaction.Expires()) {
		return ob.deliver(ctx, m, nil)
	}
	if o.kind == chat.Pressed {
		ob.notify(o, "") // after a first answer that is a new message, the pressed one would be out of reach
	}
	return ob.sendAndWait(o, m)
}
