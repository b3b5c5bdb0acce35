package web

import (
	"slices"
	"sync"
	"time"
)

// stallTime is how long the bot may sit on an event before it is taken to hang.
const stallTime = 2 * time.Second

// A backlog holds the events that the bot has yet to deal with. It tells
// a bot that hangs, as on a store that does not answer, from an idle one.
type backlog struct {
	mu      sync.Mutex
	waiting []submission // oldest first
}

type submission struct {
	at   time.Time
	done <-chan error
}

// add takes what [chat.Core.Submit] returned.
func (b *backlog) add(done <-chan error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting = append(b.waiting, submission{time.Now(), done})
}

// stalled drops the events that are done with, and says whether any other has waited too long.
func (b *backlog) stalled() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting = slices.DeleteFunc(b.waiting, func(s submission) bool {
		select {
		case <-s.done: //nolint:errcheck // the bot answers the player, whatever came of the event
			return true
		default:
			return false
		}
	})
	return len(b.waiting) > 0 && time.Since(b.waiting[0].at) >= stallTime
}
