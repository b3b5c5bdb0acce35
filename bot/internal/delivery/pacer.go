package delivery

import (
	"context"
	"slices"
	"sync"
	"time"

	"chat2048/bot/internal/workers"
	"chat2048/store"
)

// The pacer keeps the writes to each chat within its rate limit. It reserves one permit at a time, and picks
// a write for the permit only when the permit is due, so an urgent write never waits behind a backlog.
type pacer struct {
	store   *store.Store
	workers *workers.Group

	mu sync.Mutex
	// queues has an entry for each chat for which a permit is being reserved, by the name of its rate limit.
	queues map[string]*queue
}

// A waiter is a write's place in its chat's queue. The pacer's lock guards it.
type waiter struct {
	// grant is called when the write has its permit, or the workers are stopping. It must not block.
	grant  func()
	urgent bool
	in     *queue
}

type queue struct {
	// A permit must pass both rate limits, in order. passed counts the limits that the next permit has passed.
	// booked says that the permit has reserved its turn at the following limit, and has waited for that turn.
	paces  [2]store.Pace
	passed int
	booked bool

	// The pacer's lock guards these.
	waiting   []*waiter
	overtaken int
}

// maxOvertakes is how many permits in a row go to urgent writes while an ordinary write waits.
const maxOvertakes = 2

func newPacer(s *store.Store, group *workers.Group) *pacer {
	return &pacer{store: s, workers: group, queues: map[string]*queue{}}
}

// take reports whether the write may be made at once. If not, the waiter is queued until it is
// granted or withdrawn. A waiter that is queued already keeps its place.
func (p *pacer) take(ctx context.Context, paces [2]store.Pace, w *waiter, urgent bool) bool {
	q, opened := p.join(paces, w, urgent)
	if !opened {
		return false
	}
	serve := func(ctx context.Context) { p.serve(ctx, q) }
	if wait := p.book(ctx, q); wait > 0 {
		p.workers.After(wait, serve)
		return false
	}
	p.withdraw(w)
	if !p.closeIfEmpty(q) {
		p.workers.Go(serve)
	}
	return true
}

// wait blocks until the write has its permit, or ctx ends.
func (p *pacer) wait(ctx context.Context, paces [2]store.Pace, urgent bool) error {
	granted := make(chan struct{})
	w := &waiter{grant: func() { close(granted) }}
	if !p.take(ctx, paces, w, urgent) {
		select {
		case <-granted:
		case <-ctx.Done():
			p.withdraw(w)
		}
	}
	return ctx.Err()
}

func (p *pacer) join(paces [2]store.Pace, w *waiter, urgent bool) (q *queue, opened bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	q = p.queues[paces[0].Name]
	opened = q == nil
	if opened {
		q = &queue{paces: paces}
		p.queues[paces[0].Name] = q
	}
	w.urgent = urgent
	if w.in != q {
		w.leave()
		w.in, q.waiting = q, append(q.waiting, w)
	}
	return q, opened
}

// withdraw takes a waiter out of its queue, if it is in one.
func (p *pacer) withdraw(w *waiter) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w.leave()
}

func (w *waiter) leave() {
	if w.in != nil {
		w.in.waiting = slices.DeleteFunc(w.in.waiting, func(other *waiter) bool { return other == w })
		w.in = nil
	}
}

func (p *pacer) closeIfEmpty(q *queue) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(q.waiting) == 0 {
		delete(p.queues, q.paces[0].Name)
	}
	return len(q.waiting) == 0
}

// serve hands out a queue's permits until it is empty, or has to sleep.
func (p *pacer) serve(ctx context.Context, q *queue) {
	for !p.closeIfEmpty(q) {
		if wait := p.book(ctx, q); wait > 0 {
			p.workers.After(wait, func(ctx context.Context) { p.serve(ctx, q) })
			return
		}
		if w := p.next(q); w != nil {
			w.grant()
		}
	}
}

// book reserves a permit. It returns zero once a queue's next permit is due, and else how long to
// sleep before asking again.
func (p *pacer) book(ctx context.Context, q *queue) time.Duration {
	rest := slices.Clone(q.paces[q.passed:])
	if q.booked {
		rest[0].Every = 0 // only look for a pause that the platform has asked for meanwhile
	}
	taken, wait := p.store.ReserveAll(ctx, rest...)
	q.booked = wait > 0 && ctx.Err() == nil
	if !q.booked {
		q.passed = 0
		return 0
	}
	q.passed += taken - 1
	return wait
}

// next picks the waiter that gets a permit, and takes it out of the queue.
func (p *pacer) next(q *queue) *waiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	urgent := slices.IndexFunc(q.waiting, func(w *waiter) bool { return w.urgent })
	ordinary := slices.IndexFunc(q.waiting, func(w *waiter) bool { return !w.urgent })
	chosen := urgent
	switch {
	case len(q.waiting) == 0:
		return nil
	case ordinary < 0:
	case urgent < 0 || q.overtaken >= maxOvertakes:
		chosen, q.overtaken = ordinary, 0
	default:
		q.overtaken++
	}
	w := q.waiting[chosen]
	w.leave()
	return w
}
