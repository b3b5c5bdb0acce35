package discord

import (
	"context"
	"log/slog"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/workers"
)

const (
	// callTimeout limits a call that the adapter makes of its own accord.
	callTimeout   = 15 * time.Second
	choreAttempts = 4
	// maxPutOffs bounds the requests that put off an answer, which a hang of Discord would pile up.
	maxPutOffs = 128
	// choreEvery is the share of the global rate limit that [Adapter.Traits] leaves over.
	choreEvery = 80 * time.Millisecond
)

// A session is one Run of an adapter, with the goroutines that live no longer than it.
type session struct {
	core    chat.Core
	workers *workers.Group
	// chores has a lane for each channel's work on reactions.
	chores *lanes.Lanes[string, lanes.Task]
	// stalls has a lane for each interaction that is to be put off.
	stalls *lanes.Lanes[string, lanes.Task]
}

func newSession(core chat.Core, log *slog.Logger) *session {
	group := workers.New(log)
	return &session{
		core:    core,
		workers: group,
		chores:  lanes.OfTasks[string](group, lanes.Limits{PerLane: 64, Total: 8192, Workers: 256}),
		stalls:  lanes.OfTasks[string](group, lanes.Limits{PerLane: 1, Total: 4096, Workers: maxPutOffs}),
	}
}

// A requester makes a chore's requests, paced and retried.
type requester func(request) ([]byte, error)

// queue starts background work on a channel's reactions, unless there is no room or the adapter is
// not running. A chore that is queued always runs, though its requests fail at once after a shutdown.
func (r *reactions) queue(channel string, chore func(requester)) bool {
	s := r.session.Load()
	return s != nil && s.chores.Push(channel, func(ctx context.Context) {
		chore(func(req request) (answer []byte, err error) {
			err = backoff.Retry{Attempts: choreAttempts, Final: final}.Do(ctx, func(ctx context.Context) error {
				if err := s.core.Turn(ctx, "reactions", chat.Pace{Every: choreEvery, Burst: 1}); err != nil {
					return err
				}
				ctx, cancel := context.WithTimeout(ctx, callTimeout)
				defer cancel()
				answer, err = r.rest.do(ctx, req)
				return err
			})
			return answer, err
		})
	})
}

// persistently repeats a call until it works, fails for good, or its context ends.
func (a *Adapter) persistently(purpose string) backoff.Retry {
	return backoff.Retry{Timeout: callTimeout, Final: final, Pausing: func(err error, pause time.Duration) {
		a.log.Warn("could not "+purpose, "err", err, "retry_in", pause)
	}}
}
