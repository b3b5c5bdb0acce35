package discord

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/transport"
)

const (
	// probeTime is how long the first request after a pause has to itself.
	probeTime = time.Second
	// longestBanReport bounds the pause that the core is told of. It would keep a longer one
	// in the store, where it would outlast a move to another address.
	longestBanReport = time.Minute
)

// A ban pauses every route, interactions too, while Discord refuses this machine's address.
// Each request that it refuses counts toward the next ban.
type ban struct {
	log *slog.Logger

	mu     sync.Mutex
	until  time.Time // zero unless the newest answer was the ban's
	pauses backoff.Backoff
	// round counts the pauses, so that requests that were under way together cause only one.
	round int
}

func newBan(log *slog.Logger) *ban {
	return &ban{log: log, pauses: backoff.Backoff{Min: 2 * time.Second, Max: 5 * time.Minute}}
}

// isBan tells the ban's 429 from a rate limit's, which has its own headers or names a pause in its body.
func isBan(answer transport.Answer) bool {
	if answer.Status != http.StatusTooManyRequests {
		return false
	}
	for name := range answer.Header {
		if strings.HasPrefix(name, "X-Ratelimit-") {
			return false
		}
	}
	var said struct {
		Code       int      `json:"code"`
		RetryAfter *float64 `json:"retry_after"`
	}
	return json.Unmarshal(answer.Body, &said) != nil || said.Code == 0 && said.RetryAfter == nil
}

// admit returns the round in which a request goes, or an error if it must not.
func (b *ban) admit() (round int, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.until.IsZero() {
		if time.Now().Before(b.until) {
			return 0, b.refusal()
		}
		b.until = time.Now().Add(probeTime)
	}
	return b.round, nil
}

// learn takes the answer to a request of a round, and returns an error if it is the ban's.
func (b *ban) learn(round int, answer transport.Answer) error {
	banned := isBan(answer)
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case round != b.round:
	case banned:
		pause := cmp.Or(headerSeconds(answer.Header, "Retry-After"), b.pauses.Next())
		b.round, b.until = b.round+1, time.Now().Add(pause)
		b.log.Error("Discord has banned this address for a while, so every request waits", "pause", pause.Round(time.Second))
	case !b.until.IsZero():
		b.until = time.Time{}
		b.pauses.Reset()
		b.log.Info("Discord has lifted its ban of this address")
	}
	if banned {
		return b.refusal()
	}
	return nil
}

// refusal needs mu held.
func (b *ban) refusal() error {
	pause := max(min(time.Until(b.until), longestBanReport), 0)
	return fmt.Errorf("this address is banned by Discord: %w", &chat.FloodError{RetryAfter: pause, Overall: true})
}

// links has one that is down during a pause. Afterwards it has none, even before a request has
// shown that the ban is over: a process that is not ready may be sent nothing to answer.
func (b *ban) links() []chat.Link {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !time.Now().Before(b.until) {
		return nil
	}
	return []chat.Link{{Name: "api", Trouble: "Discord has banned this address; requests wait until " + b.until.UTC().Format(time.RFC3339)}}
}
