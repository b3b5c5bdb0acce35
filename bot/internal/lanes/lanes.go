// Package lanes keeps work in order within a key, and apart between keys.
package lanes

import (
	"context"
	"sync"

	"chat2048/bot/internal/crew"
)

// Limits bound what may wait or be in hand.
type Limits struct {
	PerLane, Total int
}

// Lanes is a queue for each key. A key with nothing queued holds no goroutine and no memory.
type Lanes[K comparable, T any] struct {
	crew   *crew.Crew
	limits Limits
	handle func(context.Context, []T)

	mu    sync.Mutex
	lanes map[K]*lane[T]
	depth int
}

type lane[T any] struct {
	waiting []T
	inHand  int
}

// New returns lanes that pass to handle, one call at a time for each key, all that has come since the last call.
func New[K comparable, T any](c *crew.Crew, limits Limits, handle func(context.Context, []T)) *Lanes[K, T] {
	return &Lanes[K, T]{crew: c, limits: limits, handle: handle, lanes: map[K]*lane[T]{}}
}

// Push queues an item. It reports false if there is no room, or the crew has stopped.
func (l *Lanes[K, T]) Push(key K, item T) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if own := l.lanes[key]; l.depth >= l.limits.Total || own != nil && own.inHand+len(own.waiting) >= l.limits.PerLane {
		return false
	}
	return l.add(key, item)
}

// Force queues an item whatever the limits. It is for work that was let in before.
func (l *Lanes[K, T]) Force(key K, item T) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.add(key, item)
}

// Depth counts the items that wait or are in hand.
func (l *Lanes[K, T]) Depth() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.depth
}

func (l *Lanes[K, T]) add(key K, item T) bool {
	own := l.lanes[key]
	if own == nil {
		if !l.crew.Go(func(ctx context.Context) { l.drain(ctx, key) }) {
			return false
		}
		own = &lane[T]{}
		l.lanes[key] = own
	}
	own.waiting = append(own.waiting, item)
	l.depth++
	return true
}

func (l *Lanes[K, T]) drain(ctx context.Context, key K) {
	for batch := l.take(key); len(batch) > 0; batch = l.take(key) {
		l.crew.Shield(func() { l.handle(ctx, batch) })
	}
}

// take gives up the last batch for the next, and closes the lane if there is none.
func (l *Lanes[K, T]) take(key K) []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.lanes[key]
	batch := own.waiting
	l.depth -= own.inHand
	*own = lane[T]{inHand: len(batch)}
	if len(batch) == 0 {
		delete(l.lanes, key)
	}
	return batch
}
