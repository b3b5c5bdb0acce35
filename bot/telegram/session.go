package telegram

import (
	"cmp"
	"context"
	"errors"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/workers"
)

// maxErrands bounds the calls that the adapter has under way on its own account.
const maxErrands = 128

// A session is one Run of an adapter. It takes updates from either source to the core.
type session struct {
	*Adapter
	core     chat.Core
	commands []chat.Command

	workers *workers.Group
	errands *lanes.Lanes[string, lanes.Task]
}

// An arrival is an event on its way to the core.
type arrival struct {
	chat.Event
	// possibleTopic, if set, is the event's topic provided that the group is a channel's discussion group.
	possibleTopic string
	group         int64
}

func newSession(a *Adapter, core chat.Core) *session {
	group := workers.New(a.log)
	errands := lanes.OfTasks[string](group, lanes.Limits{PerLane: maxErrands, Total: maxErrands})
	return &session{Adapter: a, core: core, commands: core.Commands(), workers: group, errands: errands}
}

// answer deals with a query in the background, or drops it if there are too many.
func (s *session) answer(queryID string, errand lanes.Task) {
	if !s.errands.Push(queryID, errand) {
		s.log.Warn("dropped a query, as too many are waiting for Telegram")
	}
}

// translate returns the event for an update, or nil if the update needs nothing more.
func (s *session) translate(u *update) (e *arrival) {
	s.workers.Shield(func() { e = s.read(u) })
	return e
}

func (s *session) read(u *update) *arrival {
	if q := u.Inline; q != nil && q.ID != "" && q.From != nil && q.From.ID != 0 {
		s.answer(q.ID, func(ctx context.Context) { s.offerBoard(ctx, q.ID, newUser(q.From)) })
		return nil
	}

	e, err := u.event(s.me.Load().Username, s.commands)
	if u.Press != nil && u.Press.ID != "" {
		e.Responder = &toast{client: s.client, queryID: u.Press.ID}
	}
	if err == nil {
		e.ID, e.Redelivered = u.key(), true
		a := &arrival{Event: e}
		if e.Kind == chat.Typed && !s.plainThreads.Contains(thread{e.Chat.ID, u.Message.ThreadID}) {
			a.group, a.possibleTopic = u.Message.Chat.ID, u.Message.possibleComments()
		}
		return a
	}
	if !errors.Is(err, errNotForUs) {
		s.log.Warn("dropped an update", "update_id", u.ID, "reason", err)
	}
	if e.Responder != nil {
		// This only stops the spinner, so a failure leaves nothing to put right.
		s.answer(u.Press.ID, func(ctx context.Context) { _ = e.Responder.Acknowledge(ctx, "") })
	}
	return nil
}

// submit gives an event to the core. It returns nil if there is no verdict to wait for.
func (s *session) submit(a *arrival) (verdict <-chan error) {
	switch {
	case a == nil:
	case a.possibleTopic != "":
		verdict = s.submitOncePlaced(*a)
	default:
		s.workers.Shield(func() { verdict = s.core.Submit(a.Event) })
	}
	return verdict
}

// submitOncePlaced finds out an event's topic in the background, so that no other chat waits for that call.
func (s *session) submitOncePlaced(a arrival) <-chan error {
	verdict := make(chan error, 1)
	queued := s.errands.Push(a.Chat.ID, func(ctx context.Context) {
		defer close(verdict) // after a panic, the event is done with
		if discussion, err := s.isDiscussion(ctx, a.group); discussion {
			a.Chat.Topic = a.possibleTopic
		} else if ctx.Err() != nil {
			verdict <- ctx.Err()
			return
		} else if err != nil {
			s.log.Warn("cannot tell whether a group holds a channel's comments", "error", err)
		}
		_, err := awaitVerdict(ctx, s.core.Submit(a.Event))
		verdict <- cmp.Or(err, ctx.Err())
	})
	if !queued {
		verdict <- errors.New("too many errands are waiting")
	}
	return verdict
}
