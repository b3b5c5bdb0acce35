package delivery

import (
	"context"
	"slices"
	"sync"
	"time"

	"chat2048/bot/internal/workers"
	"chat2048/store"
)

// The pacer shares out each chat's turns to write. It books one turn at a time, and decides whose
// that is only when it has come, so an urgent write never waits behind a backlog.
type pacer struct {
	store   *store.Store
	workers *workers.Group

	mu sync.Mutex
	// lines has an entry for each chat for which a turn is being booked, by the name of its pace.
	lines map[string]*line
}

// A ticket is a write's place in its chat's line. The pacer's lock guards it.
type ticket struct {
	// grant is called when the turn has come, or the workers are stopping. It must not block.
	grant  func()
	urgent bool
	in     *line
}

type line struct {
	// paces are passed in order. passed counts those behind the next turn, and booked says that it has slept on the next.
	paces  [2]store.Pace
	passed int
	booked bool

	// The pacer's lock guards these.
	waiting   []*ticket
	overtaken int
}

// maxOvertakes is how many turns in a row go to urgent writes while an ordinary one waits.
const maxOvertakes = 2

func newPacer(s *store.Store, w *workers.Group) *pacer {
	return &pacer{store: s, workers: w, lines: map[string]*line{}}
}

// take reports whether the write may be made at once. If not, the ticket is in line until it is
// granted or withdrawn. A ticket that is in line already keeps its place.
func (p *pacer) take(ctx context.Context, paces [2]store.Pace, t *ticket, urgent bool) bool {
	l, opened := p.join(paces, t, urgent)
	if !opened {
		return false
	}
	serve := func(ctx context.Context) { p.serve(ctx, l) }
	if wait := p.book(ctx, l); wait > 0 {
		p.workers.After(wait, serve)
		return false
	}
	if p.withdraw(t); !p.closeIfEmpty(l) {
		p.workers.Go(serve)
	}
	return true
}

// wait is take for a caller that has nothing else to do.
func (p *pacer) wait(ctx context.Context, paces [2]store.Pace, urgent bool) error {
	granted := make(chan struct{})
	t := &ticket{grant: func() { close(granted) }}
	if !p.take(ctx, paces, t, urgent) {
		select {
		case <-granted:
		case <-ctx.Done():
			p.withdraw(t)
		}
	}
	return ctx.Err()
}

func (p *pacer) join(paces [2]store.Pace, t *ticket, urgent bool) (l *line, opened bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l = p.lines[paces[0].Name]
	if opened = l == nil; opened {
		l = &line{paces: paces}
		p.lines[paces[0].Name] = l
	}
	if t.urgent = urgent; t.in != l {
		t.leave()
		t.in, l.waiting = l, append(l.waiting, t)
	}
	return l, opened
}

// withdraw takes a ticket out of its line, if it is in one.
func (p *pacer) withdraw(t *ticket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t.leave()
}

func (t *ticket) leave() {
	if t.in != nil {
		t.in.waiting = slices.DeleteFunc(t.in.waiting, func(other *ticket) bool { return other == t })
		t.in = nil
	}
}

func (p *pacer) closeIfEmpty(l *line) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(l.waiting) == 0 {
		delete(p.lines, l.paces[0].Name)
	}
	return len(l.waiting) == 0
}

// serve hands out a line's turns until it is empty, or has to sleep.
func (p *pacer) serve(ctx context.Context, l *line) {
	for !p.closeIfEmpty(l) {
		if wait := p.book(ctx, l); wait > 0 {
			p.workers.After(wait, func(ctx context.Context) { p.serve(ctx, l) })
			return
		}
		if t := p.next(l); t != nil {
			t.grant()
		}
	}
}

// book returns zero once a line's next turn has come, and else how long to sleep before asking again.
func (p *pacer) book(ctx context.Context, l *line) time.Duration {
	rest := slices.Clone(l.paces[l.passed:])
	if l.booked {
		rest[0].Every = 0 // only look for a pause that the platform has asked for meanwhile
	}
	taken, wait := p.store.ReserveAll(ctx, rest...)
	if l.booked = wait > 0 && ctx.Err() == nil; !l.booked {
		l.passed = 0
		return 0
	}
	l.passed += taken - 1
	return wait
}

// next takes the ticket whose turn it is out of a line.
func (p *pacer) next(l *line) *ticket {
	p.mu.Lock()
	defer p.mu.Unlock()
	urgent := slices.IndexFunc(l.waiting, func(t *ticket) bool { return t.urgent })
	ordinary := slices.IndexFunc(l.waiting, func(t *ticket) bool { return !t.urgent })
	chosen := urgent
	switch {
	case len(l.waiting) == 0:
		return nil
	case ordinary < 0:
	case urgent < 0 || l.overtaken >= maxOvertakes:
		chosen, l.overtaken = ordinary, 0
	default:
		l.overtaken++
	}
	t := l.waiting[chosen]
	t.leave()
	return t
}
