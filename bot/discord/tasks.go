package discord

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

// callTimeout limits a call that the adapter makes of its own accord.
const callTimeout = 15 * time.Second

// tasks are the goroutines that live no longer than [Adapter.Run].
type tasks struct {
	log *slog.Logger

	mu      sync.Mutex
	ctx     context.Context // Run's, for work that other calls set off
	core    chat.Core       // nil while Run is not running
	running sync.WaitGroup
}

func (t *tasks) start(ctx context.Context, core chat.Core) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ctx, t.core = ctx, core
}

// stop waits for the tasks, whose context must have ended.
func (t *tasks) stop() {
	t.mu.Lock()
	t.core = nil
	t.mu.Unlock()
	t.running.Wait()
}

// currentCore returns nil while Run is not running.
func (t *tasks) currentCore() chat.Core {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.core
}

// spawn starts a task, unless Run is not running.
func (t *tasks) spawn(task func(context.Context, chat.Core)) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	ctx, core := t.ctx, t.core
	if core != nil {
		t.running.Go(func() {
			defer logPanic(t.log)
			task(ctx, core)
		})
	}
	return core != nil
}

// logPanic, when deferred, ends a panic with a line in the log.
func logPanic(log *slog.Logger) {
	if cause := recover(); cause != nil {
		log.Error("panic in the Discord adapter", "cause", cause, "stack", string(debug.Stack()))
	}
}

// persist repeats a call until it works, fails for good, or ctx ends.
func (a *Adapter) persist(ctx context.Context, purpose string, call func(context.Context) error) error {
	for retry := newRetry(); ; {
		err := attempt(ctx, call)
		if err == nil || final(err) || ctx.Err() != nil {
			return err
		}
		pause := pauseAfter(err, retry)
		a.log.Warn("could not "+purpose, "err", err, "retry_in", pause)
		if err := backoff.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func attempt(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return call(ctx)
}

func newRetry() *backoff.Backoff {
	return &backoff.Backoff{Min: 250 * time.Millisecond, Max: 30 * time.Second}
}

func pauseAfter(err error, retry *backoff.Backoff) time.Duration {
	if flood, ok := errors.AsType[*chat.FloodError](err); ok {
		return flood.RetryAfter
	}
	return retry.Next()
}
