// Package workers runs goroutines so that none outlives its owner and no panic ends the program.
package workers

import (
	"context"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

// A Group is a set of goroutines. They may start more goroutines in the group, even while it is stopping.
type Group struct {
	log    *slog.Logger
	ctx    context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	working  int
	stopping bool
	stopped  chan struct{}
}

// New returns a group that logs panics to log.
func New(log *slog.Logger) *Group {
	ctx, cancel := context.WithCancel(context.Background())
	return &Group{log: log, ctx: ctx, cancel: cancel, stopped: make(chan struct{})}
}

// Go runs work in a goroutine, and reports false if the group has stopped. [Group.Stop] cancels the context.
func (g *Group) Go(work func(context.Context)) bool {
	if !g.enter() {
		return false
	}
	go g.run(work)
	return true
}

// After is like Go, but starts the work after d, and uses no goroutine until then.
// If the group's context is cancelled sooner, the work starts at that moment.
func (g *Group) After(d time.Duration, work func(context.Context)) bool {
	if !g.enter() {
		return false
	}
	due, cancel := context.WithTimeout(g.ctx, d)
	context.AfterFunc(due, func() {
		cancel()
		g.run(work)
	})
	return true
}

// Shield calls work, and recovers and logs a panic. It reports false if work panicked.
func (g *Group) Shield(work func()) (returned bool) {
	defer func() {
		if cause := recover(); cause != nil {
			g.log.Error("recovered from a panic", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	work()
	return true
}

// Stop waits until all work has ended. Once patience has passed, it cancels the context of the work that is still
// running. Call it once.
func (g *Group) Stop(patience time.Duration) {
	g.mu.Lock()
	g.stopping = true
	g.working++
	g.mu.Unlock()
	g.leave()

	defer g.cancel()
	defer time.AfterFunc(patience, g.cancel).Stop()
	<-g.stopped
}

func (g *Group) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stopping && g.working == 0 {
		return false
	}
	g.working++
	return true
}

func (g *Group) run(work func(context.Context)) {
	defer g.leave()
	g.Shield(func() { work(g.ctx) })
}

func (g *Group) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.working--
	if g.stopping && g.working == 0 {
		close(g.stopped)
	}
}
