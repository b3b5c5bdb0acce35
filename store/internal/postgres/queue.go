package postgres

import "sync"

// A batchQueue lets the calls of many goroutines share round trips. If a worker is free, a call is served at once.
// Otherwise the call waits, and the next free worker serves it with the other waiting calls, up to batchSize of them.
type batchQueue[T any] struct {
	workers, batchSize int
	serve              func(group []T)

	mu      sync.Mutex
	waiting []T
	running int
}

func (q *batchQueue[T]) join(call T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, call)
	if q.running < q.workers {
		q.running++
		go q.drain()
	}
}

func (q *batchQueue[T]) drain() {
	for group := q.next(); len(group) > 0; group = q.next() {
		q.serve(group)
	}
}

// next takes the next batch. If no call is waiting, it counts the worker as stopped.
func (q *batchQueue[T]) next() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := min(len(q.waiting), q.batchSize)
	group := q.waiting[:n:n]
	q.waiting = q.waiting[n:]
	if n == 0 {
		q.waiting = nil
		q.running--
	}
	return group
}
