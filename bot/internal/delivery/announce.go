package delivery

import (
	"context"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// An Announcement is a message that a job asks for, and that answers no event.
type Announcement struct {
	chat.Draft
	// To is where it goes. If ToUser is set, it goes to that user's private chat instead.
	To     Destination
	ToUser chat.UserID
	Voice  words.Voice
	// Replaces is the message to edit. If it is empty, a new message is sent.
	Replaces chat.MessageID

	// retires is a message in retiresIn that is removed once the announcement is written.
	retires   chat.MessageID
	retiresIn Destination
	// empties lists the slots whose messages the announcement makes stale. They are removed too.
	empties []slot
	// written, if set, stores which message was written, or "" if that failed for good.
	written func(*ledger.Tx, chat.MessageID)
}

// An Announcer composes an announcement, or returns nil if there is nothing to tell after all.
type Announcer func(*ledger.Tx) *Announcement

const (
	// completeTimeout is how long completing the job of a posted message may take, even during shutdown.
	completeTimeout = time.Second
	// completeRetry is the longest pause between attempts to complete a job. It is short, since after an
	// outage another process may find the job pending and post it again.
	completeRetry = 250 * time.Millisecond
)

// Announce writes a job's message, ahead of answers and new boards, and completes the job.
// If that cannot be done now, the job stays pending and comes again.
func (c *Courier) Announce(job ledger.Job, compose Announcer) {
	key := job.Key()
	if c.outbox.setWaiting(key, true) {
		return
	}
	queued := c.outbox.chats.Push(chatLane{string(job.Place.Chat), true}, func(ctx context.Context) {
		c.outbox.setWaiting(key, false)
		if err := c.announce(ctx, job, compose); err != nil && ctx.Err() == nil {
			c.Log.Warn("an announcement has to wait", "chat", job.Place.Chat, "error", err)
		}
	})
	if !queued {
		c.outbox.setWaiting(key, false)
	}
}

func (c *Courier) announce(ctx context.Context, job ledger.Job, compose Announcer) error {
	unlock, ok, err := c.Store.TryLock(ctx, "owed:"+job.Key())
	if !ok {
		return err
	}
	defer unlock()
	var pending bool
	read := func(ctx context.Context) (a *Announcement, err error) {
		err = c.Ledger.View(ctx, func(tx *ledger.Tx) {
			pending = tx.IsPending(job)
			if pending {
				a = compose(tx)
			}
		})
		return a, err
	}
	a, err := read(ctx)
	if err != nil || !pending {
		return err
	}
	if a == nil {
		return c.Ledger.Update(ctx, func(tx *ledger.Tx) {
			if compose(tx) == nil { // if not, the job has been queued again since it was read
				tx.Complete(job)
			}
		})
	}
	sent, err := c.writeAnnouncement(ctx, job, a, read)
	switch {
	case isFinal(err):
		sent = ""
		c.Log.Warn("gave up on a message", "chat", job.Place.Chat, "error", err)
	case err != nil:
		return err
	case a.retires != "":
		c.outbox.retire(a.retiresIn, a.retires)
	}
	for _, stale := range a.empties {
		c.outbox.emptySlot(stale)
	}
	return c.complete(ctx, job, a, sent)
}

// complete retries until the job is stored as done, since its message would otherwise be posted again.
func (c *Courier) complete(ctx context.Context, job ledger.Job, a *Announcement, sent chat.MessageID) error {
	return backoff.Retry{MaxPause: completeRetry}.Do(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), completeTimeout)
		defer cancel()
		return c.Ledger.Update(ctx, func(tx *ledger.Tx) {
			tx.Complete(job)
			if a.written != nil {
				a.written(tx, sent)
			}
		})
	})
}

// writeAnnouncement writes an announcement. If a.written is set, the announcement is composed again
// after the wait for the rate limit, and *a is updated to what was written.
func (c *Courier) writeAnnouncement(ctx context.Context, job ledger.Job, a *Announcement, reread func(context.Context) (*Announcement, error)) (chat.MessageID, error) {
	if a.ToUser != "" {
		to, err := c.privateChatOf(ctx, a.ToUser)
		if err != nil {
			return "", err
		}
		a.To = to
	}
	m := message{Draft: a.Draft, to: a.To, voice: a.Voice, replaces: a.Replaces, urgent: true}
	// The key is the same after a restart, so that a platform can drop a repeat.
	m.Key = c.Ledger.ShortMAC("send", job.Key(), string(a.retires))
	if a.written != nil {
		m.newest = func(ctx context.Context) chat.View {
			if newer, _ := reread(ctx); newer != nil && newer.To == a.To && newer.Replaces == a.Replaces {
				*a = *newer
			}
			a.Key, a.Language = m.Key, a.Voice.Language()
			return c.draw(a.Draft)
		}
	}
	return c.outbox.announce(ctx, m)
}

func (s *sender) privateChatOf(ctx context.Context, user chat.UserID) (Destination, error) {
	opener, ok := s.Platform.(chat.PrivateOpener)
	if !ok {
		return Destination{}, chat.ErrRefused
	}
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()
	address, err := opener.OpenPrivate(ctx, user)
	return Destination{id: store.ChatID(s.traits.Qualify(address)), place: chat.Place{Chat: address}, private: true}, err
}

// announce writes a message to its chat. Where the bot may not post, it uses the latest interaction there, if that is still valid.
func (ob *outbox) announce(ctx context.Context, m message) (chat.MessageID, error) {
	o, visited := ob.visits.Peek(m.to.place)
	if !m.to.closed || !visited || m.replaces != "" || !time.Now().Before(o.interaction.Expires()) {
		return ob.deliver(ctx, m, nil)
	}
	if o.kind == chat.Pressed {
		ob.notify(o, "") // if a new message were the press's first answer, the pressed message could no longer be edited
	}
	return ob.sendAndWait(o, m)
}
