// Package gateway keeps a bot's shards connected to Discord's gateway.
//
// It stands in for discordgo's client, which has traps that cannot be worked around: it
// deadlocks on a reconnect request during the handshake, destroys the session that it means to
// resume, ignores the resume URL and the fatal close codes, and answers a refused identify with
// another at once, until Discord resets the token.
package gateway

import (
	"context"
	"log/slog"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

// Config is what the shards need.
type Config struct {
	Token     string
	UserAgent string
	Intents   discordgo.Intent
	Dialer    *websocket.Dialer
	Log       *slog.Logger
	// Locate makes one attempt to ask Discord about its gateway, and Retry rides out an outage.
	Locate func(context.Context) (*discordgo.GatewayBotResponse, error)
	Retry  backoff.Retry
	// Stopping reports whether the program is shutting down, and so has no more use for its sessions.
	Stopping func() bool
	// Turn is [chat.Core.Turn].
	Turn func(ctx context.Context, name string, pace chat.Pace) error
	// NewInteraction returns a pointer to decode an interaction into.
	NewInteraction func() any
	// Handle gets each shard's events in order. It must not block.
	Handle func(Dispatch)
}

// A Dispatch is one event.
type Dispatch struct {
	Name string
	// Session and Sequence together are unique to the event, and the same in a replay. Session is
	// not Discord's id, which a compatible server may use again.
	Session  string
	Sequence int64
	// Stale marks an event from between two runs, which another process may have had in a session of its own.
	Stale bool
	// Interaction is from [Config.NewInteraction], if the event fitted it. Otherwise Data has the event as JSON.
	Interaction any
	Data        []byte
}

// resumableFor is how long after one run the next tries to resume its sessions.
// It is well within the time for which the core knows a press again.
const resumableFor = 5 * time.Minute

// A Client runs all of a bot's shards, in one run after another. The zero Client is ready to run.
type Client struct {
	running atomic.Pointer[[]*shard]

	starts *starts
	shards []*shard
	ended  time.Time // of the last run
}

// Run connects as many shards as Discord recommends, and keeps them connected. It returns
// nil when ctx ends, and an error when Discord will never take them.
func (c *Client) Run(ctx context.Context, config Config) error {
	if c.starts == nil {
		c.starts = newStarts()
	}
	c.starts.Config = config
	if time.Since(c.ended) > resumableFor {
		c.shards = nil
	}
	defer func() { c.ended = time.Now() }()

	var tooFew error
	for {
		if err := c.starts.refresh(ctx); err != nil {
			return unlessEnded(ctx, err)
		}
		count := max(c.starts.gateway.Shards, 1)
		if tooFew != nil && count <= len(c.shards) {
			return tooFew
		}
		err := c.runShards(ctx, config, count)
		if closeCode(err) != closeShardingRequired {
			return unlessEnded(ctx, err)
		}
		tooFew = err
	}
}

func (c *Client) runShards(ctx context.Context, config Config, count int) error {
	shards := make([]*shard, count)
	for i := range shards {
		shards[i] = newShard(config, c.starts, i, count)
		if len(c.shards) == count {
			shards[i].inherit(c.shards[i])
		}
	}
	c.shards = shards
	c.running.Store(&shards)
	defer c.running.Store(nil)

	group, groupCtx := errgroup.WithContext(ctx)
	for _, s := range shards {
		group.Go(func() error { return s.run(groupCtx) })
	}
	return group.Wait()
}

// Links reports on each shard. There are none until Run has learnt their number.
func (c *Client) Links() []chat.Link {
	shards := c.running.Load()
	if shards == nil {
		return nil
	}
	links := make([]chat.Link, len(*shards))
	for i, s := range *shards {
		links[i] = chat.Link{Name: "shard " + strconv.Itoa(i), Up: s.up.Load()}
	}
	return links
}

func unlessEnded(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}
