package discord

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

const (
	// briefPause is the longest that a request waits for a rate limit. For a longer wait it fails
	// with a [chat.FloodError], so that the caller can retry later with a newer board.
	briefPause = time.Second
	// globalBucket is the key of Discord's global rate limit.
	globalBucket = "*"
)

// limits tracks Discord's rate limits. It delays or fails the requests that Discord has said it would refuse.
type limits struct {
	until *lru.Cache[string, time.Time] // by bucket
}

// admit waits briefly if it has to, and returns nil once the request may be sent.
func (l limits) admit(ctx context.Context, req route) error {
	pause, overall := l.left(req.bucket), false
	if req.ownToken == "" { // Interactions are exempt from the global limit.
		if global := l.left(globalBucket); global > pause {
			pause, overall = global, true
		}
	}
	switch {
	case pause <= 0:
		return nil
	case pause <= briefPause:
		return backoff.Sleep(ctx, pause)
	default:
		return &chat.FloodError{RetryAfter: pause, Overall: overall}
	}
}

func (l limits) left(bucket string) time.Duration {
	if until, held := l.until.Peek(bucket); held {
		return max(time.Until(until), 0)
	}
	return 0
}

// learn records the pause that a 429 asks for, or that the headers say the next request needs.
func (l limits) learn(bucket string, header http.Header, err error) {
	var pause time.Duration
	if flood, ok := errors.AsType[*chat.FloodError](err); ok {
		pause = flood.RetryAfter
		if flood.Overall {
			bucket = globalBucket
		}
	} else if header.Get("X-Ratelimit-Remaining") == "0" {
		pause = headerSeconds(header, "X-Ratelimit-Reset-After")
	}
	if bucket != "" && pause > l.left(bucket) {
		l.until.Add(bucket, time.Now().Add(pause))
	}
}

func headerSeconds(header http.Header, name string) time.Duration {
	n, _ := strconv.ParseFloat(header.Get(name), 64) // A missing or malformed header means no pause.
	return seconds(n)
}

// seconds converts a pause that Discord asks for, and caps it at one day.
func seconds(n float64) time.Duration {
	if n > 0 {
		return time.Duration(min(n, 24*60*60) * float64(time.Second))
	}
	return 0
}

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // It fails only for a size below one.
	return cache
}
