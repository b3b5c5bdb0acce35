// Package lanes is a work queue with a lane for each key. Items with the same key are handled
// in order, and different keys do not wait for each other.
package lanes

import (
	"context"
	"sync"

	"chat2048/bot/internal/workers"
)

// Limits bound the size of the queue.
type Limits struct {
	// PerLane and Total limit the items that are waiting or being handled.
	PerLane, Total int
	// Workers limits the lanes that are handled at once. The others take turns. Zero means no limit.
	Workers int
}

// Lanes holds a queue for each key. An empty lane uses no memory, and a lane that waits for its turn uses no goroutine.
type Lanes[K comparable, T any] struct {
	group  *workers.Group
	limits Limits
	handle func(context.Context, []T)

	mu    sync.Mutex
	lanes map[K]*lane[K, T]
	// ready holds the lanes that wait for a worker, oldest first.
	ready   []*lane[K, T]
	working int
	depth   int
}

type lane[K comparable, T any] struct {
	key      K
	waiting  []T
	handling int
}

// New returns lanes that pass items to handle in batches. A batch is everything that was queued
// for one key since its last batch. A key's batches are never handled concurrently.
func New[K comparable, T any](g *workers.Group, limits Limits, handle func(context.Context, []T)) *Lanes[K, T] {
	return &Lanes[K, T]{group: g, limits: limits, handle: handle, lanes: map[K]*lane[K, T]{}}
}

// A Task is an item that is a function to run.
type Task func(context.Context)

// OfTasks returns lanes that run each key's tasks one by one. If a task panics, the others still run.
func OfTasks[K comparable](g *workers.Group, limits Limits) *Lanes[K, Task] {
	return New[K](g, limits, func(ctx context.Context, tasks []Task) {
		for _, task := range tasks {
			g.Shield(func() { task(ctx) })
		}
	})
}

// Push queues an item. It reports false if a limit is reached, or the worker group has stopped.
func (l *Lanes[K, T]) Push(key K, item T) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if current := l.lanes[key]; l.depth >= l.limits.Total || current != nil && current.handling+len(current.waiting) >= l.limits.PerLane {
		return false
	}
	return l.add(key, item)
}

// Force queues an item even if the limits are reached. It is for an item that Push accepted earlier.
func (l *Lanes[K, T]) Force(key K, item T) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.add(key, item)
}

// Depth counts the items that are waiting or being handled.
func (l *Lanes[K, T]) Depth() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.depth
}

func (l *Lanes[K, T]) add(key K, item T) bool {
	current := l.lanes[key]
	if current == nil {
		if l.limits.Workers == 0 || l.working < l.limits.Workers {
			if !l.group.Go(l.work) {
				return false
			}
			l.working++
		}
		current = &lane[K, T]{key: key}
		l.lanes[key], l.ready = current, append(l.ready, current)
	}
	current.waiting = append(current.waiting, item)
	l.depth++
	return true
}

func (l *Lanes[K, T]) work(ctx context.Context) {
	for current, batch := l.next(nil); current != nil; current, batch = l.next(current) {
		l.group.Shield(func() { l.handle(ctx, batch) })
	}
}

// next finishes the lane that a worker has just handled, if any, and returns the lane that has waited
// longest, with its batch. If no lane waits it returns nil, and the worker must exit.
func (l *Lanes[K, T]) next(handled *lane[K, T]) (current *lane[K, T], batch []T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if handled != nil {
		l.depth, handled.handling = l.depth-handled.handling, 0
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
	current, l.ready[0] = l.ready[0], nil
	l.ready = l.ready[1:]
	batch, current.waiting, current.handling = current.waiting, nil, len(current.waiting)
	return current, batch
}
