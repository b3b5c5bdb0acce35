package gateway

import (
	"context"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

const (
	// identifyEvery is Discord's five seconds, and a margin for the time it takes to connect.
	identifyEvery = 5500 * time.Millisecond
	// fewStarts is the number of session starts below which the rest are spread out.
	fewStarts = 100
	// locateTimeout is how long a connection waits for a fresh answer, if there is an older one.
	locateTimeout = 2 * time.Second
)

// starts rations new sessions among the shards. Discord allows 1,000 a day, and resets the
// token of a bot that uses them up.
type starts struct {
	Config

	lock    chan struct{} // guards the fields below, also while a shard waits for its share
	gateway discordgo.GatewayBotResponse
	asked   time.Time // zero until Discord has answered once
	reset   time.Time // when the count of starts begins again
}

func newStarts() *starts { return &starts{lock: make(chan struct{}, 1)} }

// await waits until a shard may identify, and returns the URL at which to do it.
func (s *starts) await(ctx context.Context, shard int) (string, error) {
	gateway, err := s.take(ctx)
	if err != nil {
		return "", err
	}
	slot := shard % max(gateway.SessionStartLimit.MaxConcurrency, 1)
	err = s.Turn(ctx, "identify "+strconv.Itoa(slot), chat.Pace{Every: identifyEvery, Burst: 1})
	return gateway.URL, err
}

// take uses up one session start.
func (s *starts) take(ctx context.Context) (discordgo.GatewayBotResponse, error) {
	select {
	case s.lock <- struct{}{}:
		defer func() { <-s.lock }()
	case <-ctx.Done():
		return discordgo.GatewayBotResponse{}, ctx.Err()
	}
	if time.Since(s.asked) > time.Second {
		if err := s.refresh(ctx); err != nil {
			return discordgo.GatewayBotResponse{}, err
		}
	}
	limit := &s.gateway.SessionStartLimit
	if s.reset.Before(s.asked) { // Discord has not said so, but it is a new day.
		limit.Remaining, s.reset = limit.Total, time.Now().Add(24*time.Hour)
	}
	if limit.Remaining < fewStarts {
		// The wait comes before the start, so that it also holds back a process that keeps
		// crashing. The last start of all waits for the reset.
		share := time.Until(s.reset) / time.Duration(max(limit.Remaining, 1))
		s.Log.Warn("few Discord session starts are left today, so the next one waits", "left", limit.Remaining, "wait", share)
		if err := backoff.Sleep(ctx, share); err != nil {
			return discordgo.GatewayBotResponse{}, err
		}
	}
	limit.Remaining--
	return s.gateway, nil
}

// refresh asks Discord about its gateway. While the API is down the gateway may well be up,
// so the last answer will do if there is one, less the starts that were made since.
func (s *starts) refresh(ctx context.Context) error {
	retry, known := s.Retry, !s.asked.IsZero()
	if known {
		retry.Attempts, retry.Timeout = 1, locateTimeout
	}
	var gateway *discordgo.GatewayBotResponse
	err := retry.Do(ctx, func(ctx context.Context) (err error) {
		gateway, err = s.Locate(ctx)
		return err
	})
	switch {
	case err == nil:
		s.gateway, s.asked = *gateway, time.Now()
		s.reset = s.asked.Add(time.Duration(gateway.SessionStartLimit.ResetAfter) * time.Millisecond)
	case known && ctx.Err() == nil:
		s.asked = time.Now()
		s.Log.Warn("could not ask Discord about its gateway, so its last answer is used", "err", err)
	default:
		return err
	}
	return nil
}
