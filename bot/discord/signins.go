package discord

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// signInWait is the longest that a sign-in waits for its turn. A sign-in that would wait longer fails at once, and
	// the page tries again, so that a burst of wrong codes leaves no queue behind.
	signInWait = time.Second
	// launchMemory is how long a channel has a rate limit of its own after the Activity was launched in it.
	launchMemory = 5 * time.Minute
)

// signIns limits the sign-in requests, since a stranger who sends wrong codes could get the bot's IP address banned by
// Discord. A channel in which a player has just pressed Swipe has its own rate limit, which strangers do not use up.
type signIns struct {
	anyone *rate.Limiter

	mu       sync.Mutex
	launches map[string]launch // by channel
}

type launch struct {
	at    time.Time
	limit *rate.Limiter
}

func newSignIns() *signIns {
	return &signIns{anyone: rate.NewLimiter(10, 30), launches: map[string]launch{}}
}

// expect notes that the Activity is being launched in a channel.
func (s *signIns) expect(channel string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.launches, func(_ string, l launch) bool { return time.Since(l.at) > launchMemory })
	s.launches[channel] = launch{time.Now(), rate.NewLimiter(1, 5)}
}

// wait returns once a sign-in to an instance may go ahead. An instance's id ends in its channel's id. That id can be
// forged, but it only selects which rate limit applies.
func (s *signIns) wait(ctx context.Context, instance string) error {
	s.mu.Lock()
	l := s.launches[instance[strings.LastIndex(instance, "-")+1:]]
	s.mu.Unlock()
	if time.Since(l.at) <= launchMemory && l.limit.Allow() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, signInWait)
	defer cancel()
	return s.anyone.Wait(ctx)
}
