package games

import (
	"slices"
	"sync"

	"chat2048/store"
)

// A ChangeKind says what happened, and so which fields of a [Change] matter.
type ChangeKind uint8

// The kinds of change. Those of a game have Game, Place, Version and Live.
const (
	// GameMoved says that moves were made, or one was taken back.
	GameMoved ChangeKind = iota + 1
	// GameChanged is anything else that a player should see, such as a vote.
	GameChanged
	// GameEnded says that a game has no move left, or was cut short.
	GameEnded
	// GameReplaced says that another game has taken this one's seat.
	GameReplaced
	// DuelEnded has Duel and Place.
	DuelEnded
	// DayEnded asks for a group's summary. It has Day and Place.
	DayEnded
	// ResultShared has Game, and the Place that the result is for.
	ResultShared
)

// A Change is something that a transaction did.
type Change struct {
	Kind  ChangeKind
	Place store.Place
	Game  store.GameID
	Duel  store.DuelID
	Day   store.Day
	// Version is the game's [store.Post.Version]. Changes from different transactions may arrive out of order.
	Version uint64
	// Live says that a live [Actor] made the change.
	Live bool
	// Committed holds the records that the transaction had, the game among them.
	Committed *Records
}

// Touch saves a game that looks different now.
func (tx *Tx) Touch(g *store.Game) { tx.touch(Actor{}, g, GameChanged) }

func (tx *Tx) touch(by Actor, g *store.Game, kind ChangeKind) {
	g.Post.Version++
	g.Post.Stalled = false
	tx.SaveGame(g)
	tx.noteGame(by, g, kind)
}

func (tx *Tx) noteGame(by Actor, g *store.Game, kind ChangeKind) {
	tx.note(Change{Kind: kind, Game: g.ID, Place: g.Place, Version: g.Post.Version, Live: by.Live})
}

// note lists a change, in place of an earlier one that it only brings up to date.
func (tx *Tx) note(c Change) {
	c.Committed = tx.held
	tx.changes = append(slices.DeleteFunc(tx.changes, func(old Change) bool {
		old.Version = c.Version
		return old == c
	}), c)
}

// Watch has each committed change of a game passed to see, which must not block, until stop is called.
func (s *Service) Watch(id store.GameID, see func(Change)) (stop func()) {
	return s.watchers.add(id, &see)
}

type watchers struct {
	mu sync.Mutex
	// byGame's slices are replaced and never changed, so that they can be read without the lock.
	byGame map[store.GameID][]*func(Change)
}

func (w *watchers) add(id store.GameID, see *func(Change)) (remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byGame == nil {
		w.byGame = map[store.GameID][]*func(Change){}
	}
	w.byGame[id] = append(slices.Clip(w.byGame[id]), see)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.byGame[id] = slices.DeleteFunc(slices.Clone(w.byGame[id]), func(other *func(Change)) bool { return other == see })
		if len(w.byGame[id]) == 0 {
			delete(w.byGame, id)
		}
	}
}

func (w *watchers) tell(c Change) {
	w.mu.Lock()
	watching := w.byGame[c.Game]
	w.mu.Unlock()
	for _, see := range watching {
		(*see)(c)
	}
}
