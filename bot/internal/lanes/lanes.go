// Package lanes keeps work in order within a key, and apart between keys.
package lanes

import (
	"context"
	"sync"

	"chat2048/bot/internal/workers"
)

// Limits bound what may wait or be in hand.
type Limits struct {
	PerLane, Total int
	// Workers bounds the lanes that are handled at once, if it is above zero. The others take turns.
	Workers int
}

// Lanes is a queue for each key. A key with nothing queued holds no memory, and one that waits no goroutine.
type Lanes[K comparable, T any] struct {
	group  *workers.Group
	limits Limits
	handle func(context.Context, []T)

	mu    sync.Mutex
	lanes map[K]*lane[K, T]
	// ready holds the lanes that wait for a worker, in the order of their coming.
	ready   []*lane[K, T]
	working int
	depth   int
}

type lane[K comparable, T any] struct {
	key     K
	waiting []T
	inHand  int
}

// New returns lanes that pass to handle, one call at a time for each key, all that has come since the last call.
func New[K comparable, T any](g *workers.Group, limits Limits, handle func(context.Context, []T)) *Lanes[K, T] {
	return &Lanes[K, T]{group: g, limits: limits, handle: handle, lanes: map[K]*lane[K, T]{}}
}

// A Task is an item that handles itself.
type Task func(context.Context)

// OfTasks returns lanes that run each key's tasks one by one. A panic costs one task.
func OfTasks[K comparable](g *workers.Group, limits Limits) *Lanes[K, Task] {
	return New[K](g, limits, func(ctx context.Context, tasks []Task) {
		for _, task := range tasks {
			g.Shield(func() { task(ctx) })
		}
	})
}

// Push queues an item. It reports false if there is no room, or the group has stopped.
func (l *Lanes[K, T]) Push(key K, item T) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if own := l.lanes[key]; l.depth >= l.limits.Total || own != nil && own.inHand+len(own.waiting) >= l.limits.PerLane {
		return false
	}
	return l.add(key, item)
}

// Force queues an item whatever the limits on room. It is for work that was let in before.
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
		if l.limits.Workers == 0 || l.working < l.limits.Workers {
			if !l.group.Go(l.work) {
				return false
			}
			l.working++
		}
		own = &lane[K, T]{key: key}
		l.lanes[key], l.ready = own, append(l.ready, own)
	}
	own.waiting = append(own.waiting, item)
	l.depth++
	return true
}

func (l *Lanes[K, T]) work(ctx context.Context) {
	for own, batch := l.next(nil); own != nil; own, batch = l.next(own) {
		l.group.Shield(func() { l.handle(ctx, batch) })
	}
}

// next gives up the lane that a worker has handled, if any, for the one that has waited longest.
// If none waits, the worker is done.
func (l *Lanes[K, T]) next(handled *lane[K, T]) (own *lane[K, T], batch []T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if handled != nil {
		l.depth, handled.inHand = l.depth-handled.inHand, 0
		if len(handled.waiting) > 0 {
			l.ready = append(l.ready, handled)
		} else {
			delete(l.lanes, handled.key)
		}
	}
	if len(l.ready) == 0 {
		l.working--
		return nil, nil
	}
	own, l.ready[0] = l.ready[0], nil
	l.ready = l.ready[1:]
	batch, own.waiting, own.inHand = own.waiting, nil, len(own.waiting)
	return own, batch
}
