package discord

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

const (
	maxChoreChannels = 1024
	maxChoresEach    = 32
	choreAttempts    = 4
	// choreEvery is the share of the global rate limit that [Adapter.Traits] leaves over.
	choreEvery = 80 * time.Millisecond
)

// A chore is background work on reactions. It makes its requests through do, which paces and retries them.
type chore func(do requester)

type requester func(request) ([]byte, error)

// chores runs each channel's chores in order. Only a channel that has some holds a goroutine.
type chores struct {
	rest  *rest
	tasks *tasks
	log   *slog.Logger

	mu     sync.Mutex
	queues map[string][]chore
}

// add queues a chore, unless there is no room or the adapter is not running. A chore that is
// queued always runs, though its requests fail at once after a shutdown.
func (c *chores) add(channel string, work chore) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	queue, busy := c.queues[channel]
	if len(queue) >= maxChoresEach || !busy && len(c.queues) >= maxChoreChannels {
		return false
	}
	if !busy && !c.tasks.spawn(func(ctx context.Context, core chat.Core) { c.drain(ctx, core, channel) }) {
		return false
	}
	c.queues[channel] = append(queue, work)
	return true
}

func (c *chores) drain(ctx context.Context, core chat.Core, channel string) {
	do := func(req request) ([]byte, error) { return c.request(ctx, core, req) }
	for work := c.next(channel); work != nil; work = c.next(channel) {
		func() {
			defer logPanic(c.log)
			work(do)
		}()
	}
}

func (c *chores) next(channel string) chore {
	c.mu.Lock()
	defer c.mu.Unlock()
	queue := c.queues[channel]
	if len(queue) == 0 {
		delete(c.queues, channel)
		return nil
	}
	c.queues[channel] = queue[1:]
	return queue[0]
}

func (c *chores) request(ctx context.Context, core chat.Core, req request) (answer []byte, err error) {
	retry := newRetry()
	for failures := 1; ; failures++ {
		if err := core.Turn(ctx, "reactions", chat.Pace{Every: choreEvery, Burst: 1}); err != nil {
			return nil, err
		}
		err = attempt(ctx, func(ctx context.Context) error {
			answer, err = c.rest.do(ctx, req)
			return err
		})
		if err == nil || final(err) || failures == choreAttempts || backoff.Sleep(ctx, pauseAfter(err, retry)) != nil {
			return answer, err
		}
	}
}
