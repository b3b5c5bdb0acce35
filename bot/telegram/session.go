package telegram

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"

	"chat2048/bot/internal/chat"
)

// maxErrands bounds the calls that the adapter has under way on its own account.
const maxErrands = 128

// A session is one Run of an adapter. It takes updates from either source to the core.
type session struct {
	*Adapter
	core chat.Core

	ctx     context.Context // of the errands
	cancel  context.CancelFunc
	slots   chan struct{}
	mu      sync.Mutex // keeps an errand from starting while close waits
	errands sync.WaitGroup
}

func newSession(ctx context.Context, a *Adapter, core chat.Core) *session {
	s := &session{Adapter: a, core: core, slots: make(chan struct{}, maxErrands)}
	s.ctx, s.cancel = context.WithCancel(ctx)
	return s
}

// close ends the errands and waits for them.
func (s *session) close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.errands.Wait()
}

// spawn runs an errand in the background, or drops it if there are too many.
func (s *session) spawn(errand func(context.Context)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	select {
	case s.slots <- struct{}{}:
		s.errands.Go(func() {
			defer func() { <-s.slots }()
			defer s.survive()
			errand(s.ctx)
		})
	default:
		s.log.Warn("dropped a query, as too many are waiting for Telegram")
	}
}

// survive, when deferred, logs a panic and ends it.
func (s *session) survive() {
	if cause := recover(); cause != nil {
		s.log.Error("panic while handling an update", "panic", cause, "stack", string(debug.Stack()))
	}
}

// translate returns the event for an update, or nil if the update needs nothing more.
func (s *session) translate(u *update) *chat.Event {
	defer s.survive()
	if q := u.Inline; q != nil && q.ID != "" && q.From != nil && q.From.ID != 0 {
		s.spawn(func(ctx context.Context) { s.offerBoard(ctx, q.ID, newUser(q.From)) })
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
		s.spawn(func(ctx context.Context) { _ = e.Responder.Acknowledge(ctx, "") })
	}
	return nil
}

// submit gives an event to the core. It returns nil if there is no verdict to wait for.
func (s *session) submit(e *chat.Event) <-chan error {
	if e == nil {
		return nil
	}
	defer s.survive()
	return s.core.Submit(*e)
}
