package ledger

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"chat2048/store"
)

// newsTopic carries the changes of games between the processes that share a store.
const (
	newsTopic  = "games"
	newsFormat = "%s %d %d %t %d"
)

// Watch calls see with each committed change of a game, until stop is called. see must not block.
// Changes from other processes arrive only while [Ledger.Listen] runs, and have no Place.
func (l *Ledger) Watch(id store.GameID, see func(Change)) (stop func()) {
	return l.watchers.add(subject{game: id}, &see)
}

// WatchMatch watches a match and all its games, as Watch does one game.
func (l *Ledger) WatchMatch(id store.MatchID, see func(Change)) (stop func()) {
	return l.watchers.add(subject{match: id}, &see)
}

// A subject is what can be watched: either a game or a match.
type subject struct {
	game  store.GameID
	match store.MatchID
}

// Listen passes the changes that other processes make to the watchers here, until ctx ends.
// It costs nothing before the first game is watched.
func (l *Ledger) Listen(ctx context.Context) {
	select {
	case <-l.watchers.firstAdded:
	case <-ctx.Done():
		return
	}
	l.options.Store.Listen(ctx, newsTopic, func(news string) {
		var c Change
		if _, err := fmt.Sscanf(news, newsFormat, &c.Kind, &c.Game, &c.Version, &c.InApp, &c.Match); err == nil {
			l.watchers.tell(c)
		}
	}, func() { // changes may have been missed
		for _, id := range l.watchers.watched() {
			l.watchers.tell(Change{Kind: GameChanged, Game: id.game, Match: id.match, Version: UnknownVersion})
		}
	})
}

// tellOtherProcesses queues the transaction's changes, to be sent to the other processes after the commit.
func (tx *Tx) tellOtherProcesses() {
	for _, c := range tx.changes {
		if tx.Ledger.options.Store.Shared() {
			tx.Check(tx.DB.Tell(newsTopic, fmt.Sprintf(newsFormat, c.Kind, c.Game, c.Version, c.InApp, c.Match)))
		}
	}
}

type watchers struct {
	// firstAdded is closed when the first watcher comes.
	firstAdded chan struct{}

	mu sync.Mutex
	// bySubject's slices are replaced and never changed, so that they can be read without the lock.
	bySubject map[subject][]*func(Change)
}

func (w *watchers) add(id subject, see *func(Change)) (remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bySubject == nil {
		w.bySubject = map[subject][]*func(Change){}
		close(w.firstAdded)
	}
	w.bySubject[id] = append(slices.Clip(w.bySubject[id]), see)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.bySubject[id] = slices.DeleteFunc(slices.Clone(w.bySubject[id]), func(other *func(Change)) bool { return other == see })
		if len(w.bySubject[id]) == 0 {
			delete(w.bySubject, id)
		}
	}
}

func (w *watchers) watched() []subject {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.bySubject))
}

func (w *watchers) tell(c Change) {
	w.mu.Lock()
	watching := slices.Concat(w.bySubject[subject{game: c.Game}], w.bySubject[subject{match: c.Match}])
	w.mu.Unlock()
	for _, see := range watching {
		(*see)(c)
	}
}
