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
	// probeTime is how long other requests are held back while the first request after a pause tests whether the ban is
	// over.
	probeTime = time.Second
	// longestBanReport caps the pause that is reported to the core. The core saves pauses in the store, so a long pause
	// would still apply after the operator had moved the bot to another IP address.
	longestBanReport = time.Minute
)

// A ban pauses all requests, answers to interactions too, while Discord bans this machine's IP address. Requests must
// stop, because each refused request counts toward the next ban.
type ban struct {
	log *slog.Logger

	mu     sync.Mutex
	until  time.Time // zero unless the latest answer said that the address is banned
	pauses backoff.Backoff
	// round counts the pauses. Requests that were in flight together have the same round, and cause only one pause.
	round int
}

// isBan reports whether an answer is the 429 of an IP ban. An ordinary 429 has rate-limit headers, or a code or retry_after in its body.
func isBan(answer transport.Answer) bool {
	if answer.Status != http.StatusTooManyRequests {
		return false
	}
	for name := range answer.Header {
		if strings.HasPrefix(name, "X-Ratelimit-") {
			return false
		}
	}
	var body struct {
		Code       int      `json:"code"`
		RetryAfter *float64 `json:"retry_after"`
	}
	return json.Unmarshal(answer.Body, &body) != nil || body.Code == 0 && body.RetryAfter == nil
}

// admit returns the current round if a request may be sent, and an error during a pause.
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

// learn starts or ends a pause, given the answer to a request of that round. It returns an error if the answer is a ban.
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

// refusal returns the error for a request during a pause. The caller holds b.mu.
func (b *ban) refusal() error {
	pause := max(min(time.Until(b.until), longestBanReport), 0)
	return fmt.Errorf("this address is banned by Discord: %w", &chat.FloodError{RetryAfter: pause, Overall: true})
}

// connections reports the API as down during a pause, and returns nil otherwise. It does not wait for a request to prove that
// the ban is over: a process that reports itself unready may get no events to answer.
func (b *ban) connections() []chat.Connection {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !time.Now().Before(b.until) {
		return nil
	}
	return []chat.Connection{{Name: "api", Trouble: "Discord has banned this address; requests wait until " + b.until.UTC().Format(time.RFC3339)}}
}
