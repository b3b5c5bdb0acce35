package delivery

import (
	"context"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// An Announcement is a message that is owed for a change, and answers nobody.
type Announcement struct {
	Draft
	// To is where it goes, unless ToUser is set. Then that is the user's private chat.
	To     Destination
	ToUser chat.UserID
	Voice  words.Voice
	// Replaces is the message to edit. Without one, a new message is sent.
	Replaces chat.MessageID
	// Retires is a message in RetiresIn that is removed once this one is written.
	Retires   chat.MessageID
	RetiresIn Destination
	// Written, if set, stores which message it was, or "" if it could not be written. It makes this
	// an announcement that is kept up to date, and so is composed again when its turn has come.
	Written func(*games.Tx, chat.MessageID)
}

// An Announcer composes an announcement, or returns nil if there is nothing to tell after all.
type Announcer func(*games.Tx) *Announcement

const (
	// settlePatience lets a message that was posted be noted as such while the program stops.
	settlePatience = time.Second
	// settlePause is short, since after an outage another process may find the message still owed.
	settlePause = 250 * time.Millisecond
)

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
	var owed bool
	read := func(ctx context.Context) (a *Announcement, err error) {
		err = c.Games.View(ctx, func(tx *games.Tx) {
			if owed = tx.Owes(change); owed {
				a = compose(tx)
			}
		})
		return a, err
	}
	a, err := read(ctx)
	if err != nil || !owed {
		return err
	}
	if a == nil {
		return c.Games.Update(ctx, func(tx *games.Tx) {
			if compose(tx) == nil { // or else it has been owed anew since it was read
				tx.Settle(change)
			}
		})
	}
	sent, err := c.writeAnnouncement(ctx, change, a, read)
	switch {
	case isFinal(err):
		sent = ""
		c.Log.Warn("gave up on a message", "chat", change.Place.Chat, "error", err)
	case err != nil:
		return err
	case a.Retires != "":
		c.outbox.retire(a.RetiresIn, a.Retires)
	}
	return c.settle(ctx, change, a, sent)
}

// settle insists, since a message that is not on record would be posted again.
func (c *Courier) settle(ctx context.Context, change games.Change, a *Announcement, sent chat.MessageID) error {
	return backoff.Retry{MaxPause: settlePause}.Do(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settlePatience)
		defer cancel()
		return c.Games.Update(ctx, func(tx *games.Tx) {
			if tx.Settle(change); a.Written != nil {
				a.Written(tx, sent)
			}
		})
	})
}

// writeAnnouncement leaves in a what it has written, which reread may have brought up to date.
func (c *Courier) writeAnnouncement(ctx context.Context, change games.Change, a *Announcement, reread func(context.Context) (*Announcement, error)) (chat.MessageID, error) {
	if a.ToUser != "" {
		var err error
		if a.To, err = c.privateChatOf(ctx, a.ToUser); err != nil {
			return "", err
		}
	}
	// The key is the same after a restart, so that a platform can tell a repeat.
	key := c.Games.ShortMAC("send", change.Key(), string(a.Retires))
	m := message{Draft: a.Draft, to: a.To, voice: a.Voice, replaces: a.Replaces, urgent: true}
	if m.Key = key; a.Written != nil {
		m.newest = func(ctx context.Context) chat.View {
			if newer, _ := reread(ctx); newer != nil && newer.To == a.To && newer.Replaces == a.Replaces {
				*a = *newer
			}
			a.Key, a.Language = key, a.Voice.Language()
			return c.finish(a.Draft)
		}
	}
	return c.outbox.announce(ctx, m)
}

func (r *route) privateChatOf(ctx context.Context, user chat.UserID) (Destination, error) {
	opener, ok := r.Platform.(chat.PrivateOpener)
	if !ok {
		return Destination{}, chat.ErrRefused
	}
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()
	address, err := opener.OpenPrivate(ctx, user)
	return Destination{id: store.ChatID(r.traits.Qualify(address)), place: chat.Place{Chat: address}, private: true}, err
}

// announce writes a message through its chat. Where the bot is only a visitor, it borrows the latest interaction.
func (ob *outbox) announce(ctx context.Context, m message) (chat.MessageID, error) {
	o, visited := ob.visits.Peek(m.to.place)
	if !m.to.shut || !visited || m.replaces != "" || !time.Now().Before(o.interaction.Expires()) {
		return ob.deliver(ctx, m, nil)
	}
	if o.kind == chat.Pressed {
		ob.notify(o, "") // after a first answer that is a new message, the pressed one would be out of reach
	}
	return ob.sendAndWait(o, m)
}
