package delivery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/words"
)

// The outbox writes everything but boards. Writes through an event's responder queue in that event's
// lane. Writes to a chat queue in that chat's urgent lane or in its ordinary lane.
type outbox struct {
	*sender
	events *lanes.Lanes[string, lanes.Task]
	chats  *lanes.Lanes[chatLane, lanes.Task]
	// visits holds the latest event in each place where only an interaction can write.
	visits *lru.Cache[chat.Place, *Origin]
	// slots holds the latest message in each slot. A message that drops out of this cache just stays in its chat.
	slots   *lru.Cache[slot, occupant]
	lateLog rate.Sometimes

	mu sync.Mutex
	// waiting has a key for each queued reply and announcement, so that duplicates are not queued.
	waiting map[string]bool
}

type chatLane struct {
	chat   string
	urgent bool
}

// A message is anything that is written except a board.
type message struct {
	chat.Draft
	to    Destination
	voice words.Voice
	// replaces is the message to edit. If it is empty, a new message is sent.
	replaces chat.MessageID
	urgent   bool
	// newest, if set, composes the view again after the wait for the rate limit.
	newest func(context.Context) chat.View
	// started, if set, is called after the wait for the rate limit.
	started func()
	// done, if set, is told how the message ended.
	done func(chat.MessageID, error)
}

const (
	// messageTimeout is how long a message is tried. Unlike a board, it is not worth sending much later.
	messageTimeout = 5 * time.Minute
	// answerAttempts bounds the tries to acknowledge an event, which platforms accept only for seconds.
	answerAttempts = 3
	laneLength     = 32
)

var (
	errNoRoom   = errors.New("too many messages are waiting")
	errPanicked = errors.New("the writer panicked")
)

func newOutbox(r *sender) *outbox {
	ob := &outbox{
		sender: r,
		events: lanes.OfTasks[string](r.Workers, lanes.Limits{PerLane: laneLength, Total: maxWaiting, Workers: maxCalls}),
		// These workers also wait for their chats' rate limits, so there are more of them.
		chats:   lanes.OfTasks[chatLane](r.Workers, lanes.Limits{PerLane: laneLength, Total: maxWaiting, Workers: 4 * maxCalls}),
		lateLog: rate.Sometimes{Interval: 10 * time.Second},
		waiting: map[string]bool{},
	}
	ob.visits, _ = lru.New[chat.Place, *Origin](4096) // it fails only for a size below one
	ob.slots, _ = lru.New[slot, occupant](8192)
	return ob
}

func (ob *outbox) depth() int { return ob.events.Depth() + ob.chats.Depth() }

// queued returns ok. If ok is false, it counts and logs a dropped message.
func (ob *outbox) queued(ok bool, to Destination) bool {
	if !ok {
		ob.Metrics.dropped.WithLabelValues(ob.traits.Name).Inc()
		ob.Log.Warn("dropped a message", "chat", to.id, "error", errNoRoom)
	}
	return ok
}

// forEvent runs a task after the tasks that were queued for the same event.
func (ob *outbox) forEvent(o *Origin, task lanes.Task) bool {
	return ob.queued(ob.events.Push(o.id, task), o.To)
}

// afterMessages runs a task once the messages that answer an event are written.
func (ob *outbox) afterMessages(o *Origin, task lanes.Task) bool {
	if o.interaction != nil {
		return ob.forEvent(o, task)
	}
	return ob.chats.Push(chatLane{chat: o.To.place.Chat}, task)
}

// noteVisit keeps an event's interaction, if that is the only way to write in its place.
func (ob *outbox) noteVisit(o *Origin) {
	if o.To.closed && o.interaction != nil {
		ob.visits.Add(o.To.place, o)
	}
}

// say gives an answer that is a notice, a reply, a conclusion or an edit.
func (ob *outbox) say(o *Origin, answer Answer) {
	switch a := answer.(type) {
	case Notice:
		ob.notify(o, string(a))
	case Reply:
		if o.interaction == nil {
			ob.notify(o, "")
		}
		ob.reply(o, a)
	case Conclusion:
		if o.interaction != nil { // only its player sees the question
			ob.say(o, Edit{Text: string(a)})
		} else {
			ob.notify(o, string(a))
			ob.retire(o.To, o.pressed)
		}
	case Edit:
		ob.send(o, message{Draft: chat.Draft{View: chat.View(a)}, replaces: o.pressed})
		ob.notify(o, "")
	default:
		panic(fmt.Sprintf("a %T cannot come before a board", answer))
	}
}

// notify acknowledges an event, with a notice if there is one.
func (ob *outbox) notify(o *Origin, notice string) {
	switch {
	case o.responder != nil:
		ob.forEvent(o, func(ctx context.Context) { ob.acknowledge(ctx, o, notice) })
	case o.kind == chat.Typed && notice != "":
		ob.reply(o, Reply{Draft: chat.Draft{View: chat.View{Text: notice}}})
	}
}

func (ob *outbox) acknowledge(ctx context.Context, o *Origin, notice string) {
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()
	err := backoff.Retry{Attempts: answerAttempts, Final: isFinal}.Do(ctx, func(ctx context.Context) error {
		err := o.responder.Acknowledge(ctx, notice)
		ob.noteFailure(ctx, o.To, err, true)
		return err
	})
	switch {
	case errors.Is(err, chat.ErrExpired): // these come by the thousand while a platform hangs
		ob.Metrics.dropped.WithLabelValues(ob.traits.Name).Inc()
		ob.lateLog.Do(func() { ob.Log.Warn("events could not be answered in time", "platform", ob.traits.Name) })
	case err != nil:
		ob.Log.Warn("could not answer an event", "platform", ob.traits.Name, "error", err)
	}
}

// reply posts an answer, unless an identical reply is queued for the same place. That reply then answers both events.
func (ob *outbox) reply(o *Origin, r Reply) {
	m := message{Draft: r.Draft, started: func() {}}
	if o.interaction == nil && r.Picture == nil && r.File == nil {
		key := fmt.Sprint(o.To.place, r.Title, r.Text, r.Buttons)
		if ob.setWaiting(key, true) {
			return
		}
		m.started = sync.OnceFunc(func() { ob.setWaiting(key, false) })
	}
	m.done = func(sent chat.MessageID, err error) {
		m.started()
		if err != nil {
			return
		}
		ob.fillSlot(o, r.Slot, sent, r.Private)
		if r.Match != 0 {
			ob.Workers.Go(func(ctx context.Context) { ob.recordMatchMessage(ctx, r.Match, o.To, sent) })
		}
	}
	ob.send(o, m)
}

func (ob *outbox) setWaiting(key string, waiting bool) (was bool) {
	ob.mu.Lock()
	defer ob.mu.Unlock()
	was = ob.waiting[key]
	if waiting {
		ob.waiting[key] = true
	} else {
		delete(ob.waiting, key)
	}
	return was
}

// send queues a message for where an event happened, through its interaction if it has one.
func (ob *outbox) send(o *Origin, m message) {
	m.to, m.voice, m.ReplyTo, m.Key = o.To, o.Voice, o.replyTo(), cmp.Or(m.Key, newSendKey())
	if o.interaction == nil {
		ob.post(m)
		return
	}
	queued := ob.forEvent(o, func(ctx context.Context) {
		sent, err := chat.MessageID(""), errPanicked
		defer func() {
			// If the interaction has expired, the message goes to the chat instead, unless it is private and others read there.
			if errors.Is(err, chat.ErrExpired) && !m.to.closed && (!m.Private || m.to.private) {
				ob.post(m)
			} else {
				ob.end(m, sent, err)
			}
		}()
		sent, err = ob.deliver(ctx, m, o.interaction)
		switch {
		case err == nil, errors.Is(err, chat.ErrExpired) && !m.to.closed && !m.Private:
		case o.kind == chat.Pressed: // the failed message may have been the press's only answer
			ob.acknowledge(ctx, o, "")
		default:
			ob.acknowledge(ctx, o, o.Voice.Say("error.undelivered"))
		}
	})
	if !queued && m.done != nil {
		m.done("", errNoRoom)
	}
}

func (ob *outbox) sendAndWait(o *Origin, m message) (sent chat.MessageID, err error) {
	done := make(chan struct{})
	m.done = func(id chat.MessageID, failure error) {
		sent, err = id, failure
		close(done)
	}
	ob.send(o, m)
	<-done
	return sent, err
}

// post queues a message in its chat's lane.
func (ob *outbox) post(m message) {
	queued := ob.chats.Push(chatLane{m.to.place.Chat, m.urgent}, func(ctx context.Context) {
		sent, err := chat.MessageID(""), errPanicked
		defer func() { ob.end(m, sent, err) }()
		sent, err = ob.deliver(ctx, m, nil)
	})
	if !ob.queued(queued, m.to) && m.done != nil {
		m.done("", errNoRoom)
	}
}

func (ob *outbox) end(m message, sent chat.MessageID, err error) {
	if err != nil {
		ob.Log.Warn("gave up on a message", "chat", m.to.id, "error", err)
	}
	if m.done != nil {
		m.done(sent, err)
	}
}

// deliver writes a message, and leaves out its picture where the bot may not send pictures.
func (ob *outbox) deliver(ctx context.Context, m message, through chat.Interaction) (sent chat.MessageID, err error) {
	if through == nil && m.to.closed {
		return "", chat.ErrRefused
	}
	view := ob.draw(m.Draft)
	view.Language = cmp.Or(view.Language, m.voice.Language())
	write := func(ctx context.Context, to Destination) (err error) {
		if m.started != nil {
			m.started()
		}
		if m.newest != nil {
			view = m.newest(ctx)
		}
		sent, err = ob.write(ctx, to, through, m.replaces, view)
		return err
	}
	err = ob.writeWithRetry(ctx, m, through != nil, write)
	if denied, ok := errors.AsType[*chat.NoPicturesError](err); ok && view.File != nil {
		view.File = nil
		view.Text = strings.TrimSpace(view.Text + "\n" + m.voice.Say("missing.pictures", words.Text("Permission", denied.Permission)))
		err = ob.writeWithRetry(ctx, m, through != nil, write)
	}
	return sent, err
}

// writeWithRetry tries a write, within the chat's rate limit, until it works or fails for good. It follows a chat that has moved.
func (ob *outbox) writeWithRetry(ctx context.Context, m message, throughInteraction bool, write func(context.Context, Destination) error) error {
	ctx, cancel := context.WithTimeout(ctx, messageTimeout)
	defer cancel()
	refusesPictures := func(err error) bool {
		_, ok := errors.AsType[*chat.NoPicturesError](err)
		return ok
	}
	retry := backoff.Retry{Final: func(err error) bool { return isFinal(err) || refusesPictures(err) }}
	return retry.Do(ctx, func(ctx context.Context) error {
		if !throughInteraction {
			if ob.refuses(ctx, m.to) {
				return chat.ErrRefused
			}
			if err := ob.pacer.wait(ctx, ob.paces(m.to), m.urgent); err != nil {
				return err
			}
		}
		err := write(ctx, m.to)
		if !refusesPictures(err) { // the chat may refuse animations and still take the boards' pictures
			ob.noteFailure(ctx, m.to, err, throughInteraction)
		}
		if moved, ok := errors.AsType[*chat.MovedError](err); ok {
			m.to.place.Chat = moved.To
		}
		return err
	})
}

// refuses reports whether the chat has refused a write since this message was queued. If the store
// cannot be read, the write goes ahead, since it may be the notice about that outage.
func (ob *outbox) refuses(ctx context.Context, to Destination) (refusing bool) {
	_ = ob.Ledger.View(ctx, func(tx *ledger.Tx) {
		c := tx.Chat(to.id)
		refusing = c != nil && c.Refusing
	})
	return refusing
}
