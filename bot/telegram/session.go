package telegram

import (
	"cmp"
	"context"
	"errors"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/workers"
)

// maxTasks limits the background calls that the adapter makes by itself, and not for the core.
const maxTasks = 128

// A session is one Run of an adapter. It passes updates to the core, from polling or from the webhook.
type session struct {
	*Adapter
	core     chat.Core
	commands []chat.Command

	workers *workers.Group
	tasks   *lanes.Lanes[string, lanes.Task]
}

// An arrival is an event on its way to the core.
type arrival struct {
	chat.Event
	// possibleTopic, if set, becomes the event's topic if the group turns out to be a channel's discussion group.
	possibleTopic string
}

func newSession(a *Adapter, core chat.Core) *session {
	group := workers.New(a.log)
	tasks := lanes.OfTasks[string](group, lanes.Limits{PerLane: maxTasks, Total: maxTasks})
	return &session{Adapter: a, core: core, commands: core.Commands(), workers: group, tasks: tasks}
}

// answer deals with a query in the background, or drops it if there are too many.
func (s *session) answer(queryID string, task lanes.Task) {
	if !s.tasks.Push(queryID, task) {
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
			a.possibleTopic = u.Message.possibleComments()
		}
		return a
	}
	if !errors.Is(err, errNotForUs) {
		s.log.Warn("dropped an update", "update_id", u.ID, "reason", err)
	}
	if e.Responder != nil {
		// This only stops the button's spinner, so a failure does not matter.
		s.answer(u.Press.ID, func(ctx context.Context) { _ = e.Responder.Acknowledge(ctx, "") })
	}
	return nil
}

// submit gives an event to the core. It returns nil if there is no result to wait for.
func (s *session) submit(a *arrival) (result <-chan error) {
	switch {
	case a == nil:
	case a.possibleTopic != "":
		result = s.submitAfterLookup(*a)
	default:
		s.workers.Shield(func() { result = s.core.Submit(a.Event) })
	}
	return result
}

// submitAfterLookup finds out the event's topic and then submits it. It works in the background, so that other chats do not wait.
func (s *session) submitAfterLookup(a arrival) <-chan error {
	result := make(chan error, 1)
	queued := s.tasks.Push(a.Chat.ID, func(ctx context.Context) {
		defer close(result) // After a panic this reads as success, so the update is not retried for ever.
		if discussion, err := s.isDiscussion(ctx, a.Chat.ID); discussion {
			a.Chat.Topic = a.possibleTopic
		} else if ctx.Err() != nil {
			result <- ctx.Err()
			return
		} else if err != nil {
			s.log.Warn("cannot tell whether a group holds a channel's comments", "error", err)
		}
		_, err := awaitResult(ctx, s.core.Submit(a.Event))
		result <- cmp.Or(err, ctx.Err())
	})
	if !queued {
		result <- errors.New("too many look-ups are waiting")
	}
	return result
}
