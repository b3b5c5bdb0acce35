package bot

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/quota"
	"chat2048/bot/internal/workers"
	"chat2048/store"
)

// The intake applies events in the order of their arrival, each place in a lane of its own.
type intake struct {
	games   *games.Service
	workers *workers.Group
	log     *slog.Logger
	events  *prometheus.CounterVec
	lanes   *lanes.Lanes[store.Place, *arrival]
	// presses limits each player, if pacing is on.
	presses *quota.Allowance
	pacing  bool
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
}

// An arrival is an event on its way through the intake.
type arrival struct {
	chat.Event
	platform *platform
	at       time.Time
	done     chan error
	// lookedUp marks no event, but the end of the lookup that found Rights.
	lookedUp bool
}

type gap struct {
	event string
	until time.Time
}

const (
	commitDeadline = 10 * time.Second
	// maxBatch keeps a transaction short, and its locks few.
	maxBatch = 32
	// gapLife is longer than a poller waits to fetch an unsaved event again.
	gapLife = 5 * time.Second
)

var (
	errNoRoom   = errors.New("too many events are waiting")
	errAfterGap = errors.New("an earlier event is still to be saved")
	errPanicked = errors.New("the handler panicked")
)

func newIntake(g *games.Service, w *workers.Group, log *slog.Logger, pacing bool) *intake {
	in := &intake{
		games: g, workers: w, log: log, events: newEventCounter(),
		presses: quota.NewAllowance(time.Second/20, 100), pacing: pacing, parked: map[asker][]*arrival{},
	}
	in.lanes = lanes.New[store.Place](w, lanes.Limits{PerLane: 512, Total: 16384, Workers: 512}, in.handle)
	in.unsaved, _ = lru.New[string, struct{}](4096) // it fails only for a size below one
	in.gaps, _ = lru.New[store.Place, gap](4096)
	return in
}

func (a *arrival) key() string { return a.platform.Qualify(a.ID) }

func (a *arrival) place() store.Place {
	return store.Place{Chat: a.platform.chatID(a.Chat.ID), Topic: a.Chat.Topic}
}

func (a *arrival) hasUser() bool {
	return a.Kind != chat.Moved && a.Kind != chat.Removed && a.Kind != chat.Joined
}

func (a *arrival) intent() games.Intent {
	i := games.Intent{Place: a.place(), Server: a.Chat.Server, Private: a.Chat.Private, Player: a.platform.playerID(a.User), Key: a.key()}
	if d, err := button.Parse(a.Data); err == nil && d.Action == button.Move {
		i.Game = store.GameID(d.ID)
	}
	return i
}

// newChat returns the record of the event's chat, for when none is stored or none can be read.
func (a *arrival) newChat() *store.Chat {
	return &store.Chat{ID: a.place().Chat, Address: a.Chat.ID, Server: a.Chat.Server, Private: a.Chat.Private, Embedded: a.Chat.Embedded, Refusing: a.Chat.ID == ""}
}

func (in *intake) submit(p *platform, e chat.Event) <-chan error {
	a := &arrival{Event: e, platform: p, at: time.Now(), done: make(chan error, 1)}
	if e.Kind == chat.Unreadable || e.ID == "" || e.Chat.ID == "" || a.hasUser() && e.User.ID == "" && !e.User.Anonymous {
		in.log.Warn("dropped an event with missing fields", "platform", p.Name, "event", e.ID)
		in.turnDown(a, "invalid", "error.unreadable", nil)
		return a.done
	}
	if in.pacing && a.hasUser() && !in.unsaved.Contains(a.key()) {
		if ok, first := in.presses.Take(store.PlayerID(p.Qualify(string(e.User.ID)))); !ok {
			notice := "error.flood"
			if e.Responder == nil && !first {
				notice = "" // it would be one more message in the chat
			}
			in.turnDown(a, "flood", notice, nil)
			return a.done
		}
	}
	if !in.lanes.Push(a.place(), a) {
		in.failed(a, errNoRoom)
	}
	return a.done
}

func (in *intake) handle(ctx context.Context, all []*arrival) {
	for batch := range slices.Chunk(all, maxBatch) {
		in.apply(ctx, batch)
	}
}

// turnedAway fails an event that would overtake an unsaved one.
func (in *intake) turnedAway(a *arrival) bool {
	open, ok := in.gaps.Peek(a.place())
	switch {
	case !ok:
	case open.event == a.ID || time.Now().After(open.until):
		in.gaps.Remove(a.place())
	default:
		in.failed(a, errAfterGap)
		return true
	}
	return false
}

// apply plays a batch in one transaction. If an event spoils that, it plays each half in turn, until that one is alone.
func (in *intake) apply(ctx context.Context, batch []*arrival) {
	if batch = slices.DeleteFunc(in.unpark(batch), in.turnedAway); len(batch) == 0 {
		return
	}
	switch err := in.commit(ctx, batch); {
	case err == nil:
	case !errors.Is(err, games.ErrRightsUnknown) && !errors.Is(err, errPanicked) && !errors.Is(err, store.ErrDamaged):
		in.log.Error("could not save events", "events", len(batch), "error", err)
		in.failAll(batch, err)
	case len(batch) > 1:
		in.apply(ctx, batch[:len(batch)/2])
		in.apply(ctx, batch[len(batch)/2:])
	case errors.Is(err, games.ErrRightsUnknown):
		in.park(batch[0])
	default:
		in.log.Error("gave up on an event", "platform", batch[0].platform.Name, "event", batch[0].ID, "error", err)
		in.turnDown(batch[0], "broken", "error.internal", nil)
	}
}

// commit plays each event as a turn, and answers it once all are saved.
func (in *intake) commit(ctx context.Context, batch []*arrival) error {
	ctx, cancel := context.WithTimeout(ctx, commitDeadline)
	defer cancel()
	play := func(tx *games.Tx, a *arrival) {
		t := newTurn(tx, a)
		answer := t.play()
		tx.OnCommit(func(committed *games.Records) {
			result := "applied"
			if _, repeated := answer.(delivery.Repeat); repeated {
				result = "repeated"
			}
			in.finish(a, result, nil)
			in.workers.Shield(func() { a.platform.courier.Answer(ctx, t.origin, answer, committed) })
		})
	}
	return in.games.Update(ctx, func(tx *games.Tx) {
		for _, a := range batch {
			tx.Expect(a.intent())
		}
		for _, a := range batch {
			if tx.Err() == nil && !in.workers.Shield(func() { play(tx, a) }) {
				tx.Fail(errPanicked)
			}
		}
	})
}

func (in *intake) failAll(batch []*arrival, cause error) {
	if first := batch[0]; first.Redelivered {
		in.gaps.Add(first.place(), gap{first.ID, time.Now().Add(gapLife)})
	}
	for _, a := range batch {
		in.failed(a, cause)
	}
}

// failed tells the player that an event was not saved, or may not have been, and the adapter not to confirm it.
func (in *intake) failed(a *arrival, cause error) {
	notice := "error.unsaved"
	switch {
	case errors.Is(cause, store.ErrUnknownOutcome):
		notice = "error.unknown"
	case a.Redelivered:
		notice = "error.unsaved_yet"
	}
	if told, _ := in.unsaved.ContainsOrAdd(a.key(), struct{}{}); told {
		notice = ""
	}
	in.turnDown(a, "unsaved", notice, cause)
}

// turnDown ends an event that was not played, with the notice that has this key, if any. It does without the store.
func (in *intake) turnDown(a *arrival, result, notice string, err error) {
	if in.finish(a, result, err); notice != "" {
		o := delivery.NewOrigin(a.Event, a.at)
		o.To, o.Voice = delivery.To(a.newChat(), a.Chat.Topic), a.platform.voice(cmp.Or(a.User.Locale, a.Chat.Locale))
		a.platform.courier.Notify(o, o.Voice.Say(notice))
	}
}

func (in *intake) finish(a *arrival, result string, err error) {
	in.events.WithLabelValues(a.platform.Name, kindLabel(a.Kind), result).Inc()
	a.done <- err
}
