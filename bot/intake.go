package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/quota"
	"chat2048/store"
)

// The intake applies events in the order of their arrival, each place in a lane of its own.
type intake struct {
	bot     *Bot
	lanes   *lanes.Lanes[store.Place, *arrival]
	presses *quota.Allowance
	// unsaved holds the events whose players were told that they were not saved,
	// so that they are not told again at each new delivery.
	unsaved *lru.Cache[string, struct{}]
	// gaps holds each place's first unsaved event that is to come again. Those after it
	// are turned away for a moment, so that all come again in their order.
	gaps *lru.Cache[store.Place, gap]

	mu sync.Mutex
	// parked holds the events of each user whose rights are being looked up,
	// so that nobody else in the chat waits for that call.
	parked map[asker][]*arrival
	// chatChanges runs dry while events keep coming from one chat after another.
	chatChanges *rate.Limiter
	lastChat    store.ChatID
}

// An arrival is an event on its way through the intake.
type arrival struct {
	chat.Event
	site *site
	at   time.Time
	done chan error
	// lookedUp marks no event, but the end of the lookup that found Rights.
	lookedUp bool
}

type gap struct {
	event string
	until time.Time
}

type asker struct {
	place store.Place
	user  chat.UserID
}

const (
	commitDeadline = 10 * time.Second
	lookupDeadline = 5 * time.Second
	// maxBatch keeps a transaction short, and its locks few.
	maxBatch = 32
	// gapLife is longer than a poller waits to fetch an unsaved event again.
	gapLife = 5 * time.Second
	// crowdRate is the number of events a second, each from another chat than the last, that makes a crowd.
	crowdRate = 40
	maxParked = 128
)

var (
	errNoRoom   = errors.New("too many events are waiting")
	errAfterGap = errors.New("an earlier event is still to be saved")
	// errRightsUnknown undoes a turn that needs to know whether its user is a moderator.
	errRightsUnknown = errors.New("the user's rights must be looked up")
	errPanicked      = errors.New("the handler panicked")
)

func newIntake(b *Bot) *intake {
	in := &intake{bot: b, presses: quota.NewAllowance(time.Second/20, 100), parked: map[asker][]*arrival{}}
	in.chatChanges = rate.NewLimiter(crowdRate, crowdRate/2)
	in.lanes = lanes.New[store.Place](b.workers, lanes.Limits{PerLane: 512, Total: 16384}, in.handle)
	in.unsaved, _ = lru.New[string, struct{}](4096) // it fails only for a size below one
	in.gaps, _ = lru.New[store.Place, gap](4096)
	return in
}

func (a *arrival) key() string { return a.site.qualify(a.ID) }

func (a *arrival) asker() asker {
	return asker{store.Place{Chat: a.site.chatID(a.Chat.ID), Topic: a.Chat.Topic}, a.User.ID}
}

func (a *arrival) hasUser() bool { return a.Kind != chat.Moved && a.Kind != chat.Removed }

func (in *intake) submit(s *site, e chat.Event) <-chan error {
	a := &arrival{Event: e, site: s, at: time.Now(), done: make(chan error, 1)}
	if e.Kind == chat.Unreadable || e.ID == "" || e.Chat.ID == "" || a.hasUser() && e.User.ID == "" && !e.User.Anonymous {
		in.bot.log.Warn("dropped an event with missing fields", "platform", s.Name, "event", e.ID)
		in.finish(a, "invalid", a.refusal("error.unreadable"), nil)
		return a.done
	}
	if in.bot.options.Pacing && a.hasUser() && !in.unsaved.Contains(a.key()) {
		if ok, first := in.presses.Take(store.PlayerID(s.qualify(string(e.User.ID)))); !ok {
			refusal := a.refusal("error.flood")
			if e.Responder == nil && !first {
				refusal = nil // it would be one more message in the chat
			}
			in.finish(a, "flood", refusal, nil)
			return a.done
		}
	}
	if in.isCrowded(a.asker().place.Chat) {
		in.bot.store.ExpectCrowd()
	}
	if !in.lanes.Push(a.asker().place, a) {
		in.failed(a, errNoRoom)
	}
	return a.done
}

// isCrowded tells a stream of events from many chats apart from one chat's, however fast.
func (in *intake) isCrowded(from store.ChatID) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	changed := from != in.lastChat
	in.lastChat = from
	return changed && !in.chatChanges.Allow()
}

func (in *intake) handle(ctx context.Context, all []*arrival) {
	for batch := range slices.Chunk(all, maxBatch) {
		for batch = slices.DeleteFunc(in.unpark(batch), in.turnedAway); len(batch) > 0; {
			batch = in.apply(ctx, batch)
		}
	}
}

// turnedAway fails an event that would overtake an unsaved one.
func (in *intake) turnedAway(a *arrival) bool {
	open, ok := in.gaps.Peek(a.asker().place)
	switch {
	case !ok:
	case open.event == a.ID || time.Now().After(open.until):
		in.gaps.Remove(a.asker().place)
	default:
		in.failed(a, errAfterGap)
		return true
	}
	return false
}

// apply plays a batch in one transaction. If one event spoils that, it plays those before it,
// deals with the culprit, and returns the rest.
func (in *intake) apply(ctx context.Context, batch []*arrival) (rest []*arrival) {
	var turns []*turn
	commit, cancel := context.WithTimeout(ctx, commitDeadline)
	defer cancel()
	err := in.bot.store.Update(commit, func(tx *store.Tx) error {
		turns = turns[:0]
		for _, a := range batch {
			t := &turn{ledger: in.bot.ledger(tx), site: a.site, event: a.Event}
			if !in.bot.workers.Shield(t.takeEvent) {
				t.check(errPanicked)
			}
			if t.err != nil {
				return t.err
			}
			turns = append(turns, t)
		}
		return nil
	})
	culprit := len(turns)
	switch {
	case err == nil:
		for i, a := range batch {
			result := "applied"
			if turns[i].repeated {
				result = "repeated"
			}
			turns[i].playSequel(commit)
			in.finish(a, result, &turns[i].outcome, nil)
		}
	case culprit == len(batch) || !isEventsFault(err):
		in.bot.log.Error("could not save events", "events", len(batch), "error", err)
		in.failAll(batch, err)
	case culprit > 0:
		return slices.Concat(in.apply(ctx, batch[:culprit]), batch[culprit:])
	case errors.Is(err, errRightsUnknown):
		in.park(batch[0])
		return in.unpark(batch[1:])
	default:
		in.bot.log.Error("gave up on an event", "platform", batch[0].site.Name, "event", batch[0].ID, "error", err)
		in.finish(batch[0], "broken", batch[0].refusal("error.internal"), nil)
		return batch[1:]
	}
	return nil
}

func isEventsFault(err error) bool {
	return errors.Is(err, errRightsUnknown) || errors.Is(err, errPanicked) || errors.Is(err, store.ErrDamaged)
}

// park sets an event aside while its user's rights are looked up.
func (in *intake) park(a *arrival) {
	in.mu.Lock()
	in.parked[a.asker()] = []*arrival{a}
	in.mu.Unlock()
	in.bot.workers.Go(func(ctx context.Context) {
		found := &arrival{site: a.site, Event: chat.Event{Chat: a.Chat, User: a.User}, lookedUp: true}
		defer in.lanes.Force(a.asker().place, found)
		lookup, ok := a.site.platform.(chat.ModeratorLookup)
		if !ok {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, lookupDeadline)
		defer cancel()
		moderator, err := lookup.IsModerator(ctx, chat.Place{Chat: a.Chat.ID}, a.User.ID)
		if err != nil {
			in.bot.log.Warn("could not look up a user's rights", "platform", a.site.Name, "error", err)
		} else if moderator {
			found.Rights = chat.RightsModerator
		}
	})
}

// unpark returns the events that can be played now, in order. It parks those that must
// follow a parked one, and brings back those whose lookup has ended.
func (in *intake) unpark(batch []*arrival) (ready []*arrival) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, a := range batch {
		waiting, isParked := in.parked[a.asker()]
		switch {
		case a.lookedUp:
			for _, w := range waiting {
				w.Rights = a.Rights
			}
			ready = append(ready, waiting...)
			delete(in.parked, a.asker())
		case !isParked:
			ready = append(ready, a)
		case len(waiting) < maxParked:
			in.parked[a.asker()] = append(waiting, a)
		default:
			in.failed(a, errNoRoom)
		}
	}
	return ready
}

func (in *intake) failAll(batch []*arrival, cause error) {
	if first := batch[0]; first.Redelivered {
		in.gaps.Add(first.asker().place, gap{first.ID, time.Now().Add(gapLife)})
	}
	for _, a := range batch {
		in.failed(a, cause)
	}
}

// failed tells the player that an event was not saved, and the adapter not to confirm it.
func (in *intake) failed(a *arrival, cause error) {
	refusal := a.refusal("error.unsaved")
	if a.Redelivered {
		refusal = a.refusal("error.unsaved_yet")
	}
	if told, _ := in.unsaved.ContainsOrAdd(a.key(), struct{}{}); told {
		refusal = nil
	}
	in.finish(a, "unsaved", refusal, cause)
}

func (in *intake) finish(a *arrival, result string, o *outcome, err error) {
	in.bot.metrics.events.WithLabelValues(a.site.Name, kindLabel(a.Kind), result).Inc()
	a.done <- err
	if o != nil {
		in.bot.carryOut(o, a.at)
	}
}

// refusal is the outcome of an event that never reached the store, and so is made without it.
func (a *arrival) refusal(key string) *outcome {
	c := &store.Chat{ID: a.site.chatID(a.Chat.ID), Address: a.Chat.ID, Private: a.Chat.Private, Refusing: a.Chat.ID == ""}
	o := newOutcome(a.Event, a.site.destination(c, a.Chat.Topic), a.site.voice(cmp.Or(a.User.Locale, a.Chat.Locale)))
	o.tell(key)
	return &o
}
