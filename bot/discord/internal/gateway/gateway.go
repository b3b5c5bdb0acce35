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

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"chat2048/bot/internal/chat"
)

// Config is what the shards need.
type Config struct {
	Token     string
	UserAgent string
	Intents   discordgo.Intent
	Dialer    *websocket.Dialer
	Log       *slog.Logger
	// Locate asks Discord about its gateway. It rides out outages, so any error is final.
	Locate func(context.Context) (*discordgo.GatewayBotResponse, error)
	// Turn is [chat.Core.Turn].
	Turn func(ctx context.Context, name string, pace chat.Pace) error
	// Handle gets each shard's events in order. It must not block.
	Handle func(Dispatch)
}

// A Dispatch is one event.
type Dispatch struct {
	Name string
	// Session and Sequence together are unique to the event.
	Session  string
	Sequence int64
	// Data is JSON.
	Data []byte
}

// A Client runs all of a bot's shards. The zero Client is ready to run.
type Client struct {
	shards atomic.Pointer[[]*shard]
}

// Run connects as many shards as Discord recommends, and keeps them connected. It returns
// nil when ctx ends, and an error when Discord will never take them.
func (c *Client) Run(ctx context.Context, config Config) error {
	starts := newStarts(config)
	if err := starts.refresh(ctx); err != nil {
		return unlessEnded(ctx, err)
	}
	shards := make([]*shard, max(starts.gateway.Shards, 1))
	for i := range shards {
		shards[i] = newShard(config, starts, i, len(shards))
	}
	c.shards.Store(&shards)
	defer c.shards.Store(nil)

	group, groupCtx := errgroup.WithContext(ctx)
	for _, s := range shards {
		group.Go(func() error { return s.run(groupCtx) })
	}
	return unlessEnded(ctx, group.Wait())
}

// Links reports on each shard. There are none until Run has learnt their number.
func (c *Client) Links() []chat.Link {
	shards := c.shards.Load()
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
