package discord

import (
	"context"
	"log/slog"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/workers"
)

const (
	// callTimeout limits a call that the adapter makes by itself, and not for the core.
	callTimeout      = 15 * time.Second
	reactionAttempts = 4
	// maxDeferrals limits the concurrent requests for more time, which would pile up if Discord hung.
	maxDeferrals = 128
	// reactionInterval gives reactions the part of the global rate limit that [Adapter.Traits] leaves free.
	reactionInterval = 80 * time.Millisecond
)

// A session is one Run of an adapter. Its goroutines end with it.
type session struct {
	core    chat.Core
	workers *workers.Group
	// reactionTasks has a queue for each channel's requests about reactions.
	reactionTasks *lanes.Lanes[string, lanes.Task]
	// deferrals has a queue for each interaction that needs more time.
	deferrals *lanes.Lanes[string, lanes.Task]
}

func newSession(core chat.Core, log *slog.Logger) *session {
	group := workers.New(log)
	return &session{
		core:          core,
		workers:       group,
		reactionTasks: lanes.OfTasks[string](group, lanes.Limits{PerLane: 64, Total: 8192, Workers: 256}),
		deferrals:     lanes.OfTasks[string](group, lanes.Limits{PerLane: 1, Total: 4096, Workers: maxDeferrals}),
	}
}

// A caller makes a background task's request through [rest.call], with a rate limit and retries.
type caller func(bucket string, method func(*discordgo.Session) error) error

// queue starts a background task on a channel's reactions. It reports false if the queue is full or the
// adapter is not running. A queued task always runs, but after a shutdown its calls fail at once.
func (r *reactions) queue(channel string, task func(caller)) bool {
	s := r.session.Load()
	return s != nil && s.reactionTasks.Push(channel, func(ctx context.Context) {
		task(func(bucket string, method func(*discordgo.Session) error) error {
			return backoff.Retry{Attempts: reactionAttempts, Final: isFinal}.Do(ctx, func(ctx context.Context) error {
				if err := s.core.AwaitPace(ctx, "reactions", chat.Pace{Every: reactionInterval, Burst: 1}); err != nil {
					return err
				}
				ctx, cancel := context.WithTimeout(ctx, callTimeout)
				defer cancel()
				return r.rest.call(ctx, route{bucket: bucket}, method)
			})
		})
	})
}

// retryForever repeats a call until it succeeds, fails for good, or its context ends. It logs each failure.
func (a *Adapter) retryForever(purpose string) backoff.Retry {
	return backoff.Retry{Timeout: callTimeout, Final: isFinal, Pausing: func(err error, pause time.Duration) {
		a.log.Warn("could not "+purpose, "err", err, "retry_in", pause)
	}}
}
