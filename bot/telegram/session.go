package telegram

import (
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
	core chat.Core

	workers *workers.Group
	errands *lanes.Lanes[string, lanes.Task]
}

func newSession(a *Adapter, core chat.Core) *session {
	group := workers.New(a.log)
	errands := lanes.OfTasks[string](group, lanes.Limits{PerLane: maxErrands, Total: maxErrands})
	return &session{Adapter: a, core: core, workers: group, errands: errands}
}

// answer deals with a query in the background, or drops it if there are too many.
func (s *session) answer(queryID string, errand lanes.Task) {
	if !s.errands.Push(queryID, errand) {
		s.log.Warn("dropped a query, as too many are waiting for Telegram")
	}
}

// translate returns the event for an update, or nil if the update needs nothing more.
func (s *session) translate(u *update) (e *chat.Event) {
	s.workers.Shield(func() { e = s.read(u) })
	return e
}

func (s *session) read(u *update) *chat.Event {
	if q := u.Inline; q != nil && q.ID != "" && q.From != nil && q.From.ID != 0 {
		s.answer(q.ID, func(ctx context.Context) { s.offerBoard(ctx, q.ID, newUser(q.From)) })
		return nil
	}

	e, err := u.event(*s.username.Load())
	if u.Press != nil && u.Press.ID != "" {
		e.Responder = &toast{client: s.client, queryID: u.Press.ID}
	}
	if err == nil {
		e.ID, e.Redelivered = u.key(), true
		return &e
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
func (s *session) submit(e *chat.Event) (verdict <-chan error) {
	if e != nil {
		s.workers.Shield(func() { verdict = s.core.Submit(*e) })
	}
	return verdict
}
