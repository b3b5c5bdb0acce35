// Package gateway keeps a bot's shards connected to Discord's gateway.
//
// It replaces discordgo's client, which has traps that cannot be worked around: it deadlocks on a reconnect request
// during the handshake, destroys the session that it means to resume, ignores the resume URL and the fatal close codes,
// and repeats a refused identify at once, until Discord resets the token.
package gateway

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

// Config is what the shards need.
type Config struct {
	Token   string
	Intents discordgo.Intent
	Dial    func(ctx context.Context, url string) (*websocket.Conn, error)
	Log     *slog.Logger
	// Locate makes one request for the gateway's address and limits. Retry repeats it during an outage.
	Locate func(context.Context) (discordgo.GatewayBotResponse, error)
	Retry  backoff.Retry
	// Stopping reports whether the program is shutting down. Sessions are then closed for good.
	Stopping func() bool
	// AwaitPace is [chat.Core.AwaitPace].
	AwaitPace func(ctx context.Context, name string, pace chat.Pace) error
	// NewInteraction returns a pointer to decode an interaction into.
	NewInteraction func() any
	// Handle gets each shard's events in order. It must not block.
	Handle func(Dispatch)
}

// A Dispatch is one event.
type Dispatch struct {
	Name string
	// Session and Sequence together identify the event, also when Discord replays it. Session is a name
	// made here and not Discord's session id, because a compatible server may reuse its ids.
	Session  string
	Sequence int64
	// Stale marks an event that happened between two runs. Another process may have handled it in its own session.
	Stale bool
	// Interaction is the value from [Config.NewInteraction], if the event decoded into it. Otherwise Data holds the event's JSON.
	Interaction any
	Data        []byte
}

// resumableFor is how long after a run ends the next run still resumes its sessions. The core
// remembers events for much longer, so it recognises the presses that Discord replays.
const resumableFor = 5 * time.Minute

// A Client runs all of a bot's shards. Run may be called again after it returns. The zero Client is ready to use.
type Client struct {
	running atomic.Pointer[[]*shard]

	starts *starts
	shards []*shard
	ended  time.Time // when the last run ended
}

// Run connects as many shards as Discord recommends, and keeps them connected. It returns
// nil when ctx ends, and an error if Discord refuses the connection for good.
func (c *Client) Run(ctx context.Context, config Config) error {
	if c.starts == nil {
		c.starts = &starts{lock: semaphore.NewWeighted(1)}
	}
	c.starts.Config = config
	if time.Since(c.ended) > resumableFor {
		c.shards = nil
	}
	err := c.runRecommended(ctx, config)
	c.ended = time.Now()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// runRecommended runs the shards, and restarts them if Discord says that there are too few and now recommends a higher
// number.
func (c *Client) runRecommended(ctx context.Context, config Config) error {
	var tooFew error
	for {
		if err := c.starts.refresh(ctx); err != nil {
			return err
		}
		count := max(c.starts.gateway.Shards, 1)
		if tooFew != nil && count <= len(c.shards) {
			return tooFew
		}
		err := c.runShards(ctx, config, count)
		if !errors.Is(err, errTooFewShards) {
			return err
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

// Connections reports on each shard. It returns nil until Run has learnt how many shards there are.
func (c *Client) Connections() []chat.Connection {
	shards := c.running.Load()
	if shards == nil {
		return nil
	}
	links := make([]chat.Connection, len(*shards))
	for i, s := range *shards {
		links[i] = chat.Connection{Name: "shard " + strconv.Itoa(i), Up: s.up.Load()}
	}
	return links
}
