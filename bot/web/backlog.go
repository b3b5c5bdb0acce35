package web

import (
	"slices"
	"sync"
	"time"
)

// stallTime is how long an event may wait for the bot before the page shows the bot as unresponsive.
const stallTime = 2 * time.Second

// A backlog holds the events that the bot has not finished with. The page uses it to tell an idle bot from a bot that
// hangs, for example because the store does not answer.
type backlog struct {
	mu      sync.Mutex
	waiting []submission // oldest first
}

type submission struct {
	at   time.Time
	done <-chan error
}

// add records a submitted event. done is the channel that [chat.Core.Submit] returned.
func (b *backlog) add(done <-chan error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting = append(b.waiting, submission{time.Now(), done})
}

// stalled drops the finished events, and reports whether any remaining event has waited for stallTime.
func (b *backlog) stalled() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting = slices.DeleteFunc(b.waiting, func(s submission) bool {
		select {
		case <-s.done: //nolint:errcheck // the bot answers the player, whether or not the event succeeded
			return true
		default:
			return false
		}
	})
	return len(b.waiting) > 0 && time.Since(b.waiting[0].at) >= stallTime
}
