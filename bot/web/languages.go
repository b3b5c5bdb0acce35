package web

import "sync"

// languages remembers in which language the bot last spoke to each player alone.
// That is how the page learns what they chose in the bot's settings.
type languages struct {
	mu sync.Mutex
	of map[player]string
}

func newLanguages() *languages { return &languages{of: map[player]string{}} }

func (l *languages) note(p player, language string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.of[p] = language
}

// spokenTo returns "" if the bot has said nothing to p alone.
func (l *languages) spokenTo(p player) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.of[p]
}
