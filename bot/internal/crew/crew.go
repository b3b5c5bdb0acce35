// Package crew runs the bot's goroutines, so that none outlives it and no panic ends it.
package crew

import (
	"context"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

// A Crew is a set of goroutines that may start more of themselves.
type Crew struct {
	log    *slog.Logger
	ctx    context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	working  int
	stopping bool
	stopped  chan struct{}
}

// New returns a crew that logs panics to log.
func New(log *slog.Logger) *Crew {
	ctx, cancel := context.WithCancel(context.Background())
	return &Crew{log: log, ctx: ctx, cancel: cancel, stopped: make(chan struct{})}
}

// Go starts work, unless the crew has stopped. The context ends when [Crew.Stop] runs out of patience.
func (c *Crew) Go(work func(context.Context)) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopping && c.working == 0 {
		return false
	}
	c.working++
	go func() {
		defer c.leave()
		c.Shield(func() { work(c.ctx) })
	}()
	return true
}

// Shield calls work and reports whether it returned. If it panics, that is logged.
func (c *Crew) Shield(work func()) (returned bool) {
	defer func() {
		if cause := recover(); cause != nil {
			c.log.Error("recovered from a panic", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	work()
	return true
}

func (c *Crew) leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.working--; c.stopping && c.working == 0 {
		close(c.stopped)
	}
}

// Stop waits until all work is done, and cancels what is left after patience. Call it once.
func (c *Crew) Stop(patience time.Duration) {
	c.mu.Lock()
	c.stopping = true
	c.working++
	c.mu.Unlock()
	c.leave()

	defer c.cancel()
	defer time.AfterFunc(patience, c.cancel).Stop()
	<-c.stopped
}
