package telegram

import (
	"cmp"
	"context"
	"errors"
	"strconv"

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

// An arrival holds the events of one update, on their way to the core.
type arrival struct {
	events []chat.Event
	// possibleTopic, if set, becomes the event's topic if the group turns out to be a channel's discussion group.
	possibleTopic string
}

func newSession(a *Adapter, core chat.Core) *session {
	group := workers.New(a.log)
	tasks := lanes.OfTasks[string](group, lanes.Limits{PerLane: maxTasks, Total: maxTasks})
	return &session{Adapter: a, core: core, commands: core.Commands(), workers: group, tasks: tasks}
}

// answer runs the task that answers a query in the background. It drops the task if too many are waiting.
func (s *session) answer(queryID string, task lanes.Task) {
	if !s.tasks.Push(queryID, task) {
		s.log.Warn("dropped a query, as too many are waiting for Telegram")
	}
}

// translate returns the events of an update, or nil if the update needs nothing more.
func (s *session) translate(u *update) (e *arrival) {
	s.workers.Shield(func() { e = s.read(u) })
	return e
}

func (s *session) read(u *update) *arrival {
	if q := u.Inline; q != nil && q.ID != "" && q.From != nil && q.From.ID != 0 {
		s.answer(q.ID, func(ctx context.Context) { s.offerBoard(ctx, q.ID, newUser(q.From)) })
		return nil
	}

	var responder chat.Responder
	if u.Press != nil && u.Press.ID != "" {
		responder = &toast{client: s.client, queryID: u.Press.ID}
	}
	events, err := u.events(s.me.Load(), s.commands)
	if err != nil && !errors.Is(err, errNotForUs) {
		s.log.Warn("dropped an update", "update_id", u.ID, "reason", err)
	}
	if len(events) == 0 {
		if responder != nil {
			// This only stops the button's spinner, so a failure does not matter.
			s.answer(u.Press.ID, func(ctx context.Context) { _ = responder.Acknowledge(ctx, "") })
		}
		return nil
	}

	a := &arrival{events: events}
	for i := range events {
		e := &events[i]
		e.ID, e.Redelivered, e.Responder = u.key(), true, responder
		if i > 0 {
			e.ID += "/" + strconv.Itoa(i)
		}
		switch {
		case e.Kind == chat.Left:
			s.forgetRights(groupMember{e.Chat.ID, e.User.ID})
		case e.Kind == chat.Typed && !s.plainThreads.Contains(thread{e.Chat.ID, u.Message.ThreadID}):
			a.possibleTopic = u.Message.possibleComments()
		}
	}
	return a
}

// submit gives an update's events to the core. It returns nil if there is no result to wait for.
func (s *session) submit(a *arrival) (result <-chan error) {
	switch {
	case a == nil:
	case a.possibleTopic != "":
		result = s.submitAfterLookup(a.events[0], a.possibleTopic)
	case len(a.events) == 1:
		s.workers.Shield(func() { result = s.core.Submit(a.events[0]) })
	default:
		s.workers.Shield(func() { result = s.submitAll(a.events) })
	}
	return result
}

// submitAll submits several events. The channel receives nil only if every event succeeds.
func (s *session) submitAll(events []chat.Event) <-chan error {
	var results []<-chan error
	for _, e := range events {
		results = append(results, s.core.Submit(e))
	}
	combined := make(chan error, 1)
	s.workers.Go(func(ctx context.Context) {
		var failure error
		for _, result := range results {
			_, err := awaitResult(ctx, result)
			failure = cmp.Or(failure, err, ctx.Err())
		}
		combined <- failure
	})
	return combined
}

// submitAfterLookup finds out the event's topic and then submits it. It works in the background, so that other chats do not wait.
func (s *session) submitAfterLookup(e chat.Event, possibleTopic string) <-chan error {
	result := make(chan error, 1)
	queued := s.tasks.Push(e.Chat.ID, func(ctx context.Context) {
		defer close(result) // After a panic this reads as success, so the update is not retried for ever.
		if discussion, err := s.isDiscussion(ctx, e.Chat.ID); discussion {
			e.Chat.Topic = possibleTopic
		} else if ctx.Err() != nil {
			result <- ctx.Err()
			return
		} else if err != nil {
			s.log.Warn("cannot tell whether a group holds a channel's comments", "error", err)
		}
		_, err := awaitResult(ctx, s.core.Submit(e))
		result <- cmp.Or(err, ctx.Err())
	})
	if !queued {
		result <- errors.New("too many look-ups are waiting")
	}
	return result
}
