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
	spare    []chan task
	stopping bool
	stopped  chan struct{}
}

type task = func(context.Context)

// maxSpare is how many goroutines are kept for the next piece of work. A press
// goes deep, and growing a fresh stack for each was a tenth of its cost.
const maxSpare = 64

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
	if last := len(c.spare) - 1; last >= 0 {
		c.spare[last] <- work
		c.spare = c.spare[:last]
	} else {
		go c.serve(work)
	}
	return true
}

// serve does one piece of work after another, for as long as it is kept as a spare.
func (c *Crew) serve(first task) {
	inbox := make(chan task, 1)
	for work := first; work != nil; work = <-inbox {
		c.Shield(func() { work(c.ctx) })
		c.mu.Lock()
		if len(c.spare) < maxSpare && !c.stopping {
			c.spare = append(c.spare, inbox)
		} else {
			close(inbox)
		}
		c.working--
		c.noteStop()
		c.mu.Unlock()
	}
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

func (c *Crew) noteStop() {
	if c.stopping && c.working == 0 {
		close(c.stopped)
	}
}

// Stop waits until all work is done, and cancels what is left after patience. Call it once.
func (c *Crew) Stop(patience time.Duration) {
	c.mu.Lock()
	c.stopping = true
	for _, inbox := range c.spare {
		close(inbox)
	}
	c.spare = nil
	c.noteStop()
	c.mu.Unlock()

	defer c.cancel()
	defer time.AfterFunc(patience, c.cancel).Stop()
	<-c.stopped
}
