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
	// briefPause is the longest that a request waits for its bucket. Beyond that the caller is
	// told to come back, when it may have something newer to say.
	briefPause = time.Second
	// everyBucket is the name under which the global limit is kept.
	everyBucket = "*"
)

// limits holds back requests that Discord has said it would refuse.
type limits struct {
	until *lru.Cache[string, time.Time]
}

func newLimits() *limits {
	return &limits{until: newCache[string, time.Time](4096)}
}

// admit returns nil once the request may go.
func (l *limits) admit(ctx context.Context, req request) error {
	pause, overall := l.left(req.bucket), false
	if req.ownToken == "" { // Interactions are exempt from the global limit.
		if global := l.left(everyBucket); global > pause {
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

func (l *limits) left(bucket string) time.Duration {
	if until, held := l.until.Peek(bucket); held {
		return max(time.Until(until), 0)
	}
	return 0
}

// learn takes note of a 429, or of headers which say that the next request would get one.
func (l *limits) learn(req request, header http.Header, err error) {
	bucket, pause := req.bucket, time.Duration(0)
	if flood, ok := errors.AsType[*chat.FloodError](err); ok {
		if pause = flood.RetryAfter; flood.Overall {
			bucket = everyBucket
		}
	} else if header.Get("X-Ratelimit-Remaining") == "0" {
		pause = headerSeconds(header, "X-Ratelimit-Reset-After")
	}
	if bucket != "" && pause > l.left(bucket) {
		l.until.Add(bucket, time.Now().Add(pause))
	}
}

func headerSeconds(header http.Header, name string) time.Duration {
	n, _ := strconv.ParseFloat(header.Get(name), 64) // A header that is missing or odd asks for no pause.
	return seconds(n)
}

// seconds converts a pause that Discord asks for, of a day at most.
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
