package gateway

import (
	"context"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/sync/semaphore"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

const (
	// identifyEvery is the five seconds that Discord demands between logins (Identify messages), plus a margin for connecting.
	identifyEvery = 5500 * time.Millisecond
	// fewStarts is a threshold: once fewer session starts remain, they are spread over the rest of the day.
	fewStarts = 100
	// locateTimeout is how long a connection waits for a fresh answer from [Config.Locate], if it can fall back on an
	// older answer.
	locateTimeout = 2 * time.Second
)

// starts limits how often the shards start new sessions. Discord allows 1,000 a day, and resets the
// token of a bot that uses them all.
type starts struct {
	Config

	lock    *semaphore.Weighted // guards the fields below, and is held while a shard waits for a start
	gateway discordgo.GatewayBotResponse
	asked   time.Time // the last attempt, even a failed one; zero until the first success
	reset   time.Time // when the count of starts begins again
}

// await waits until a shard may identify, and returns the URL at which to do it.
func (s *starts) await(ctx context.Context, shard int) (string, error) {
	gateway, err := s.take(ctx)
	if err != nil {
		return "", err
	}
	bucket := shard % max(gateway.SessionStartLimit.MaxConcurrency, 1)
	err = s.AwaitPace(ctx, "identify "+strconv.Itoa(bucket), chat.Pace{Every: identifyEvery, Burst: 1})
	return gateway.URL, err
}

// take uses up one session start.
func (s *starts) take(ctx context.Context) (discordgo.GatewayBotResponse, error) {
	if err := s.lock.Acquire(ctx, 1); err != nil {
		return discordgo.GatewayBotResponse{}, err
	}
	defer s.lock.Release(1)
	if time.Since(s.asked) > time.Second {
		if err := s.refresh(ctx); err != nil {
			return discordgo.GatewayBotResponse{}, err
		}
	}
	limit := &s.gateway.SessionStartLimit
	if s.reset.Before(s.asked) { // Discord could not be asked, but the time at which it resets the count has passed.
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

// refresh asks Discord for the gateway's address and limits. The gateway may be up while the API is
// down, so on a failure it keeps the previous answer, with the starts made since then subtracted.
func (s *starts) refresh(ctx context.Context) error {
	retry, known := s.Retry, !s.asked.IsZero()
	if known {
		retry.Attempts, retry.Timeout = 1, locateTimeout
	}
	var gateway discordgo.GatewayBotResponse
	err := retry.Do(ctx, func(ctx context.Context) (err error) {
		gateway, err = s.Locate(ctx)
		return err
	})
	switch {
	case err == nil:
		s.gateway, s.asked = gateway, time.Now()
		s.reset = s.asked.Add(time.Duration(gateway.SessionStartLimit.ResetAfter) * time.Millisecond)
	case known && ctx.Err() == nil:
		s.asked = time.Now()
		s.Log.Warn("could not ask Discord about its gateway, so its last answer is used", "err", err)
	default:
		return err
	}
	return nil
}
