package web

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"chat2048/bot/internal/chat"
)

// How much of a chat is kept.
const (
	maxMessages     = 100
	maxHistoryBytes = 12 << 20
)

// A room holds one chat's messages. It keeps no queue for its tabs. Each tab asks what has changed since
// the revision that it last saw, so a slow tab skips pictures and delays nobody else.
type room struct {
	// owner is the player whose private chat this is. It is empty for the group.
	owner player
	// languages maps each player to the language of the bot's latest message for them alone. All rooms
	// share it. It is how the page learns which language a player chose in the bot's settings.
	languages *sync.Map

	mu       sync.Mutex
	messages []message // oldest first
	revision uint64
	changed  chan struct{} // closed and replaced at each revision
	openings map[player]openingState
}

func newRoom(owner player, l *sync.Map) *room {
	return &room{owner: owner, languages: l, changed: make(chan struct{}), openings: map[player]openingState{}}
}

func (r *room) post(m message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.add(m)
}

// add appends a message and tells the tabs. The caller holds r.mu.
func (r *room) add(m message) {
	r.messages = append(r.messages, m)
	r.noteLanguage(m)
	r.publish(len(r.messages) - 1)
}

// noteLanguage records the language of a message, if only one player can see it.
func (r *room) noteLanguage(m message) {
	reader := r.owner
	if m.Private {
		reader = m.Answers
	}
	if reader != "" && m.Language != "" {
		r.languages.Store(reader, m.Language)
	}
}

func (r *room) replace(id chat.MessageID, with content) error {
	return r.change(id, func(i int) {
		r.messages[i].content = with
		r.noteLanguage(r.messages[i])
		r.publish(i)
	})
}

func (r *room) remove(id chat.MessageID) error {
	return r.change(id, func(i int) {
		r.messages = slices.Delete(r.messages, i, i+1)
		r.revise()
	})
}

// change calls edit with the index of one of the bot's messages, and with r.mu held.
func (r *room) change(id chat.MessageID, edit func(i int)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.messages, func(m message) bool { return m.ID == id && m.From == "" })
	if i < 0 {
		return fmt.Errorf("%w: the page has no message %q", chat.ErrGone, id)
	}
	edit(i)
	return nil
}

// publish tells the tabs that the message at index i has changed. The caller holds r.mu.
func (r *room) publish(i int) {
	r.revise()
	m := &r.messages[i]
	m.revision, m.Board = r.revision, m.Board || m.playable()
	changed := *m
	r.messages = slices.DeleteFunc(r.messages, func(m message) bool { return m.Welcome && changed.supersedes(m) })
	r.trim()
}

// revise starts a new revision and wakes the tabs. The caller holds r.mu.
func (r *room) revise() {
	r.revision++
	close(r.changed)
	r.changed = make(chan struct{})
}

// trim keeps the room within its limits. It drops the messages that have gone longest without a change, so a board in play is kept.
func (r *room) trim() {
	size := 0
	for _, m := range r.messages {
		size += m.size()
	}
	for len(r.messages) > maxMessages || (size > maxHistoryBytes && len(r.messages) > 1) {
		oldest := slices.MinFunc(r.messages, func(a, b message) int { return cmp.Compare(a.revision, b.revision) })
		size -= oldest.size()
		r.messages = slices.DeleteFunc(r.messages, func(m message) bool { return m.ID == oldest.ID })
	}
}

// A history brings a tab's copy of a chat up to date.
type history struct {
	// Order lists every message that the player can see, oldest first.
	Order []chat.MessageID `json:"order"`
	// Changed holds the messages that are new to the tab, or were edited since the tab saw them.
	Changed []message `json:"changed"`

	revision uint64
	// outdated is closed once the room has changed again.
	outdated <-chan struct{}
}

// since returns the changes that p's tab needs, given the revision that it last saw.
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
