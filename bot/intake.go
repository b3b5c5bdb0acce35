package bot

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/quota"
	"chat2048/bot/internal/workers"
	"chat2048/store"
)

// The intake applies events in the order of their arrival. Each place has a queue of its own, its lane,
// so that places never wait for each other.
type intake struct {
	ledger  *ledger.Ledger
	workers *workers.Group
	log     *slog.Logger
	events  *prometheus.CounterVec
	lanes   *lanes.Lanes[store.Place, *arrival]
	// presses is each player's rate limit. It applies only if pacing is on.
	presses *quota.Allowance
	pacing  bool
	// unsaved holds the events whose players were told "not saved", so that the notice is not repeated at
	// each redelivery.
	unsaved *lru.Cache[string, struct{}]
	// gaps holds, for each place, the first event that could not be saved and that the platform will deliver again.
	// For a moment, later events in that place are failed too, so that all of them are redelivered in order.
	gaps *lru.Cache[store.Place, gap]
	// overdue holds when each place last had an overdue event, and gaveUp when the intake last gave up on each game.
	overdue *lru.Cache[store.Place, time.Time]
	gaveUp  *lru.Cache[target, time.Time]
	// lastOutage is when the store last failed a write that touched no game.
	lastOutage atomic.Pointer[time.Time]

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
	// finished is set by whoever sends to done: the event's lane, or the overdue timer.
	finished atomic.Bool
	overdue  *time.Timer
	// lookedUp says that this arrival is not a real event. It carries the result of a lookup of rights
	// back into the lane.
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
	// gapLife is how long an entry in gaps lasts. It is longer than a poller waits to fetch an unsaved event again.
	gapLife = 5 * time.Second
)

var (
	errNoRoom   = errors.New("too many events are waiting")
	errAfterGap = errors.New("an earlier event is still to be saved")
	errPanicked = errors.New("the handler panicked")
)

func newIntake(l *ledger.Ledger, w *workers.Group, log *slog.Logger, pacing bool) *intake {
	in := &intake{
		ledger: l, workers: w, log: log, events: newEventCounter(),
		presses: quota.NewAllowance(time.Second/20, 100), pacing: pacing, parked: map[asker][]*arrival{},
	}
	in.lanes = lanes.New[store.Place](w, lanes.Limits{PerLane: 512, Total: 16384, Workers: 512}, in.handle)
	in.unsaved, _ = lru.New[string, struct{}](4096) // it fails only for a size below one
	in.gaps, _ = lru.New[store.Place, gap](4096)
	in.overdue, _ = lru.New[store.Place, time.Time](4096)
	in.gaveUp, _ = lru.New[target, time.Time](4096)
	return in
}

func (a *arrival) key() string { return a.platform.Qualify(a.ID) }

func (a *arrival) place() store.Place {
	return store.Place{Chat: a.platform.ChatID(a.Chat.ID), Topic: a.Chat.Topic}
}

// hasUser reports whether a user caused the event, and waits for its answer.
func (a *arrival) hasUser() bool {
	return !slices.Contains([]chat.EventKind{chat.Moved, chat.Removed, chat.Joined, chat.Left, chat.Entered}, a.Kind)
}

func (a *arrival) intent() ledger.Intent {
	i := ledger.Intent{Place: a.place(), Server: a.Chat.Server, Private: a.Chat.Private, Player: a.platform.PlayerID(a.User), Key: a.key()}
	if d, err := button.Parse(a.Data); err == nil && d.Action == button.Move {
		i.Game = store.GameID(d.ID)
	}
	return i
}

func (in *intake) submit(p *platform, e chat.Event) <-chan error {
	a := &arrival{Event: e, platform: p, at: time.Now(), done: make(chan error, 1)}
	if e.Kind == chat.Unreadable || e.ID == "" || e.Chat.ID == "" || a.hasUser() && e.User.ID == "" && !e.User.Anonymous {
		in.log.Warn("dropped an event with missing fields", "platform", p.Name, "event", e.ID)
		in.reject(a, "invalid", "error.unreadable", nil)
		return a.done
	}
	if in.pacing && a.hasUser() && !in.unsaved.Contains(a.key()) {
		if ok, first := in.presses.Take(store.PlayerID(p.Qualify(string(e.User.ID)))); !ok {
			notice := "error.flood"
			if e.Responder == nil && !first {
				notice = "" // it would be one more message in the chat
			}
			in.reject(a, "flood", notice, nil)
			return a.done
		}
	}
	if a.Redelivered {
		in.watch(a)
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

// wouldOvertake reports whether an event comes after an event that is still to be saved. If so, it fails the event.
func (in *intake) wouldOvertake(a *arrival) bool {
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

// apply handles a batch in one transaction. If one event makes that fail, it splits the batch in halves until that event is alone.
func (in *intake) apply(ctx context.Context, batch []*arrival) {
	batch = slices.DeleteFunc(in.unpark(batch), func(a *arrival) bool { return in.wouldOvertake(a) || in.isStuck(a) })
	if len(batch) == 0 {
		return
	}
	switch err := in.commit(ctx, batch); {
	case err == nil:
	case !errors.Is(err, ledger.ErrRightsUnknown) && !errors.Is(err, errPanicked) && !errors.Is(err, store.ErrDamaged):
		in.commitFailed(ctx, batch, err)
	case len(batch) > 1:
		in.apply(ctx, batch[:len(batch)/2])
		in.apply(ctx, batch[len(batch)/2:])
	case errors.Is(err, ledger.ErrRightsUnknown):
		in.park(batch[0], err)
	default:
		in.log.Error("gave up on an event", "platform", batch[0].platform.Name, "event", batch[0].ID, "error", err)
		in.reject(batch[0], "broken", "error.internal", nil)
	}
}

// commit handles each event, and answers it once all are saved.
func (in *intake) commit(ctx context.Context, batch []*arrival) error {
	ctx, cancel := context.WithTimeout(ctx, in.deadlineFor(batch))
	defer cancel()
	handle := func(tx *ledger.Tx, a *arrival) {
		answer, to, voice := a.platform.Handle(tx, a.Event)
		origin := delivery.NewOrigin(a.Event, a.at, to, voice)
		a.platform.courier.Prepare(tx, origin, answer)
		tx.OnCommit(func(committed *ledger.Records) {
			result := "applied"
			if _, repeated := answer.(delivery.Repeat); repeated {
				result = "repeated"
			}
			in.finish(a, result, nil)
			in.workers.Shield(func() { a.platform.courier.Answer(ctx, origin, answer, committed) })
		})
	}
	return in.ledger.Update(ctx, func(tx *ledger.Tx) {
		for _, a := range batch {
			tx.Expect(a.intent())
		}
		for _, a := range batch {
			if tx.Err() == nil && !in.workers.Shield(func() { handle(tx, a) }) {
				tx.Check(errPanicked)
			}
		}
	})
}

func (in *intake) failAll(batch []*arrival, cause error) {
	if first := batch[0]; first.Redelivered && !first.finished.Load() {
		in.gaps.Add(first.place(), gap{first.ID, time.Now().Add(gapLife)})
	}
	for _, a := range batch {
		in.failed(a, cause)
	}
}

// failed tells the player that an event was not saved, or may not have been. It also tells the adapter
// not to confirm the event.
func (in *intake) failed(a *arrival, cause error) {
	notice := "error.unsaved"
	switch {
	case errors.Is(cause, store.ErrUnknownOutcome):
		notice = "error.unknown"
	case a.Redelivered:
		notice = "error.unsaved_yet"
	}
	in.reject(a, "unsaved", in.firstNotice(a, notice), cause)
}

// firstNotice returns the notice, or "" if the event has no player, or they were told before that it was not saved.
func (in *intake) firstNotice(a *arrival, notice string) string {
	if told, _ := in.unsaved.ContainsOrAdd(a.key(), struct{}{}); told || !a.hasUser() {
		return ""
	}
	return notice
}

// reject ends an event that was not applied. If notice is the key of a sentence, the player is told that. It does not use the store.
func (in *intake) reject(a *arrival, result, notice string, err error) {
	in.notify(a, notice)
	in.finish(a, result, err)
}

func (in *intake) notify(a *arrival, notice string) {
	if p := a.platform; notice != "" {
		voice := p.VoiceFor(cmp.Or(a.User.Locale, a.Chat.Locale))
		p.courier.Notify(delivery.NewOrigin(a.Event, a.at, delivery.To(p.NewChat(a.Chat), a.Chat.Topic), voice), voice.Say(notice))
	}
}

func (in *intake) finish(a *arrival, result string, err error) {
	in.events.WithLabelValues(a.platform.Name, kindLabel(a.Kind), result).Inc()
	if a.overdue != nil {
		a.overdue.Stop()
	}
	if !a.finished.Swap(true) {
		a.done <- err
	}
}
