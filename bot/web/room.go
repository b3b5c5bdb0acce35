package web

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"chat2048/bot/internal/chat"
)

// How much of a chat is kept.
const (
	maxMessages     = 100
	maxHistoryBytes = 12 << 20
)

// boardWait is how long a board that was asked for is taken to be on its way.
const boardWait = 3 * time.Second

// A room holds one chat's messages. It keeps no queue for those who watch it: each asks
// what has changed since it last looked, so a slow tab skips pictures and holds nobody up.
type room struct {
	mu       sync.Mutex
	messages []message // oldest first
	revision uint64
	changed  chan struct{} // closed and replaced at each revision
	// boardDue is when to give up on a board that was asked for and has not come.
	boardDue time.Time
}

func newRoom() *room { return &room{changed: make(chan struct{})} }

func (r *room) post(m message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.messages = append(r.messages, m)
	r.publish(len(r.messages) - 1)
}

func (r *room) replace(id chat.MessageID, with content) error {
	return r.change(id, func(c *content) { *c = with })
}

func (r *room) change(id chat.MessageID, edit func(*content)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.messages, func(m message) bool { return m.ID == id && m.From == "" })
	if i < 0 {
		return fmt.Errorf("%w: the page has no message %q", chat.ErrGone, id)
	}
	edit(&r.messages[i].content)
	r.publish(i)
	return nil
}

// publish makes the change to the ith message known. The caller holds r.mu.
func (r *room) publish(i int) {
	r.revision++
	r.messages[i].revision = r.revision
	if r.messages[i].playable() {
		r.messages[i].Board, r.boardDue = true, time.Time{}
	}
	r.trim()
	close(r.changed)
	r.changed = make(chan struct{})
}

// trim drops the messages that have been still for longest, so a board in play outlasts the talk below it.
func (r *room) trim() {
	size := 0
	for _, m := range r.messages {
		size += m.size()
	}
	for len(r.messages) > maxMessages || (size > maxHistoryBytes && len(r.messages) > 1) {
		stalest := slices.MinFunc(r.messages, func(a, b message) int { return cmp.Compare(a.revision, b.revision) })
		size -= stalest.size()
		r.messages = slices.DeleteFunc(r.messages, func(m message) bool { return m.ID == stalest.ID })
	}
}

// A history brings a tab's copy of a chat up to date.
type history struct {
	// Order lists every message that the player can see, oldest first.
	Order []chat.MessageID `json:"order"`
	// Changed holds those that the tab lacks, or has an older form of.
	Changed []message `json:"changed"`

	revision uint64
	// outdated is closed once the room has changed again.
	outdated <-chan struct{}
}

// since returns what p has to be told, having seen the given revision.
func (r *room) since(revision uint64, p player) history {
	r.mu.Lock()
	defer r.mu.Unlock()
	h := history{Order: []chat.MessageID{}, Changed: []message{}, revision: r.revision, outdated: r.changed}
	for _, m := range r.messages {
		if !m.visibleTo(p) {
			continue
		}
		h.Order = append(h.Order, m.ID)
		if m.revision > revision {
			h.Changed = append(h.Changed, m)
		}
	}
	return h
}

// claimOpening says whether the caller should ask the bot for a board, because p can see
// none. A finished game counts as one, so that coming to look at it does not start the next.
// Of several tabs that arrive together, as they do after a restart, only one is told to ask.
func (r *room) claimOpening(p player) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	hasBoard := slices.ContainsFunc(r.messages, func(m message) bool { return m.visibleTo(p) && m.Board && !m.Retired })
	if hasBoard || time.Now().Before(r.boardDue) {
		return false
	}
	r.boardDue = time.Now().Add(boardWait)
	return true
}
