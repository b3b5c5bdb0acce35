package bot

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/words"
)

// The outbox writes everything but boards. What goes through a chat waits in that
// chat's lane, and what goes through an event's responder in that event's.
type outbox struct {
	bot   *Bot
	lanes *lanes.Lanes[outboxLane, task]
}

type outboxLane struct {
	site        *site
	chat, event string
}

type task func(context.Context)

// A receipt is the end of a letter.
type receipt struct {
	message chat.MessageID
	err     error
}

const (
	// letterPatience is how long a letter is tried. Unlike a board, it is not worth sending much later.
	letterPatience = 5 * time.Minute
	// answerAttempts bounds the tries to acknowledge an event, which platforms accept only for seconds.
	answerAttempts = 3
)

func newOutbox(b *Bot) *outbox {
	run := func(ctx context.Context, tasks []task) {
		for _, t := range tasks {
			b.workers.Shield(func() { t(ctx) })
		}
	}
	return &outbox{bot: b, lanes: lanes.New[outboxLane](b.workers, lanes.Limits{PerLane: 32, Total: 16384}, run)}
}

func (ob *outbox) push(lane outboxLane, t task) bool {
	ok := ob.lanes.Push(lane, t)
	if !ok {
		ob.bot.metrics.dropped.WithLabelValues(lane.site.Name).Inc()
	}
	return ok
}

// inTurn runs a task after those that were queued for the same event.
func (ob *outbox) inTurn(o *origin, t task) bool {
	return ob.push(outboxLane{site: o.to.site, event: o.id}, t)
}

// notify acknowledges an event, with a notice if there is one. Where a command cannot
// be answered privately, the notice is a message. A reaction gets none.
func (ob *outbox) notify(o *origin, notice string) {
	switch {
	case o.responder != nil:
		ob.inTurn(o, func(ctx context.Context) { ob.acknowledge(ctx, o, notice) })
	case o.kind == chat.Typed && notice != "":
		ob.send(o, letter{to: o.to, draft: draft{View: chat.View{Text: notice}}})
	}
}

func (ob *outbox) acknowledge(ctx context.Context, o *origin, notice string) {
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()
	retry := retryBackoff()
	for attempt := 1; ; attempt++ {
		err := o.responder.Acknowledge(ctx, notice)
		if err == nil {
			return
		}
		wait := o.to.learn(ctx, err, true)
		if isFinal(err) || attempt == answerAttempts || backoff.Sleep(ctx, max(wait, retry.Next())) != nil {
			ob.bot.log.Warn("could not answer an event", "platform", o.to.site.Name, "error", err)
			return
		}
	}
}

// send queues a letter. It goes through the event's interaction if that can carry it.
func (ob *outbox) send(o *origin, l letter) <-chan receipt {
	sent := make(chan receipt, 1)
	lane, line := outboxLane{site: l.to.site, chat: l.to.place.Chat}, o.line
	if line != nil && l.to.place == o.to.place {
		lane = outboxLane{site: l.to.site, event: o.id}
	} else {
		line = nil
	}
	l.Key = newSendKey()
	queued := ob.push(lane, func(ctx context.Context) {
		r := receipt{err: errPanicked}
		defer func() { sent <- r }()
		if r.message, r.err = ob.deliver(ctx, l, line, o.voice); r.err != nil {
			ob.bot.log.Warn("gave up on a message", "chat", l.to.id, "error", r.err)
			switch { // the letter may have been the event's answer
			case line == nil:
			case o.kind == chat.Pressed:
				ob.acknowledge(ctx, o, "")
			default:
				ob.acknowledge(ctx, o, o.say("error.undelivered"))
			}
		}
	})
	if !queued {
		sent <- receipt{err: errNoRoom}
	}
	return sent
}

func (ob *outbox) deliver(ctx context.Context, l letter, line chat.Interaction, voice words.Voice) (chat.MessageID, error) {
	view := ob.bot.finish(l.draft)
	var sent chat.MessageID
	for {
		if line == nil && l.to.shut {
			return "", chat.ErrRefused
		}
		err := ob.persist(ctx, &l.to, line != nil, func(ctx context.Context) (err error) {
			sent, err = l.to.write(ctx, line, l.replaces, view)
			return err
		})
		denied, noPictures := errors.AsType[*chat.NoPicturesError](err)
		switch {
		case noPictures && view.File != nil:
			view.File = nil
			view.Text = strings.TrimSpace(view.Text + "\n" + voice.Say("missing.pictures", words.Text("Permission", denied.Permission)))
		case errors.Is(err, chat.ErrExpired) && line != nil && (!view.Private || l.to.private):
			line = nil // but what only the player should see never falls back on a chat that others read
		default:
			return sent, err
		}
	}
}

// retire takes the buttons off a message that no longer shows its game.
func (ob *outbox) retire(to destination, m chat.MessageID) {
	ob.push(outboxLane{site: to.site, chat: to.place.Chat}, func(ctx context.Context) {
		err := ob.persist(ctx, &to, false, func(ctx context.Context) error { return to.site.platform.Retire(ctx, to.place, m) })
		if err != nil {
			ob.bot.log.Debug("could not retire a message", "chat", to.id, "error", err)
		}
	})
}

// persist tries a write, at the chat's pace, until it works or cannot. It follows a chat that has moved.
func (ob *outbox) persist(ctx context.Context, to *destination, throughInteraction bool, write func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, letterPatience)
	defer cancel()
	for retry := retryBackoff(); ; {
		if !throughInteraction {
			if ob.refuses(ctx, *to) {
				return chat.ErrRefused
			}
			if _, err := to.await(ctx, func() {}); err != nil {
				return err
			}
		}
		attempt, cancel := context.WithTimeout(ctx, callDeadline)
		err := write(attempt)
		cancel()
		if err == nil {
			return nil
		}
		if _, noPictures := errors.AsType[*chat.NoPicturesError](err); noPictures {
			return err // it says nothing of the boards, whose pictures may be of another kind
		}
		wait := to.learn(ctx, err, throughInteraction)
		if moved, ok := errors.AsType[*chat.MovedError](err); ok {
			to.place.Chat = moved.To
		}
		if isFinal(err) || backoff.Sleep(ctx, max(wait, retry.Next())) != nil {
			return err
		}
	}
}

// refuses reports whether the chat has refused a write since this one was queued.
// If the store cannot tell, the write goes ahead: it may be the notice that says so.
func (ob *outbox) refuses(ctx context.Context, to destination) (refusing bool) {
	_ = ob.bot.view(ctx, func(l *ledger) {
		c := l.chat(to.id)
		refusing = c != nil && c.Refusing
	})
	return refusing
}

// write makes one attempt to send a message, or to replace one, through the interaction if there is one.
func (d destination) write(ctx context.Context, line chat.Interaction, replaces chat.MessageID, v chat.View) (chat.MessageID, error) {
	switch {
	case line != nil && replaces != "":
		return replaces, line.Edit(ctx, replaces, v)
	case line != nil:
		return line.Send(ctx, v)
	case replaces != "":
		return replaces, d.site.platform.Edit(ctx, d.place, replaces, v)
	default:
		return d.site.platform.Send(ctx, d.place, v)
	}
}

// finish draws a draft's picture.
func (b *Bot) finish(d draft) chat.View {
	if d.picture != nil {
		b.drawing <- struct{}{}
		defer func() { <-b.drawing }()
		d.File = d.picture()
	}
	return d.View
}

func newSendKey() string { return strconv.FormatUint(newID(time.Now()), 36) }
