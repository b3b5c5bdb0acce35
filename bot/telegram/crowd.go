package telegram

import (
	"time"

	"golang.org/x/time/rate"
)

// While updates from different chats come faster than crowdRate a second, polls are at
// least gatherFor apart. Each then brings several, which share its cost and a commit's.
const (
	crowdRate  = 20
	crowdBurst = 20
	gatherFor  = 50 * time.Millisecond
)

// A crowd tells a stream of updates from many chats apart from a lone player, however fast.
type crowd struct {
	changes   *rate.Limiter // runs dry when the chat changes too often
	lastChat  string
	gathering bool
}

// observe takes the chat of each new event of a poll, and reports whether the next poll should wait to gather.
func (c *crowd) observe(chats []string) bool {
	if c.changes == nil || c.gathering && len(chats) <= 1 { // the wait gained nothing, so start afresh
		c.changes = rate.NewLimiter(crowdRate, crowdBurst)
	}
	c.gathering = false
	for _, id := range chats {
		if id != c.lastChat && !c.changes.Allow() {
			c.gathering = true
		}
		c.lastChat = id
	}
	return c.gathering
}
