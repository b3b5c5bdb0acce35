package postgres

import "sync"

// A line lets the calls of many goroutines share round trips. A call that finds a lane free goes
// at once. Those that come while all are busy go together when one is done.
type line[T any] struct {
	lanes, groupSize int
	serve            func(group []T)

	mu      sync.Mutex
	waiting []T
	busy    int
}

func (l *line[T]) join(call T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = append(l.waiting, call)
	if l.busy < l.lanes {
		l.busy++
		go l.drain()
	}
}

func (l *line[T]) drain() {
	for group := l.next(); len(group) > 0; group = l.next() {
		l.serve(group)
	}
}

// next frees the lane if nobody is waiting.
func (l *line[T]) next() []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := min(len(l.waiting), l.groupSize)
	group := l.waiting[:n:n]
	if l.waiting = l.waiting[n:]; n == 0 {
		l.waiting = nil
		l.busy--
	}
	return group
}
