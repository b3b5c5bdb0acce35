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
	newsFormat = "%s %d %d %t"
)

// Watch has each committed change of a game passed to see, which must not block, until stop is called.
// Those of other processes come only while [Ledger.Listen] runs, and have no Place.
func (l *Ledger) Watch(id store.GameID, see func(Change)) (stop func()) {
	return l.watchers.add(id, &see)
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
		if _, err := fmt.Sscanf(news, newsFormat, &c.Kind, &c.Game, &c.Version, &c.InApp); err == nil {
			l.watchers.tell(c)
		}
	}, func() { // changes may have been missed
		for _, id := range l.watchers.watched() {
			l.watchers.tell(Change{Kind: GameChanged, Game: id, Version: UnknownVersion})
		}
	})
}

// tellOtherProcesses has the other processes hear of the changes of games, once they are committed.
func (tx *Tx) tellOtherProcesses() {
	for _, c := range tx.changes {
		if tx.Ledger.options.Store.Shared() {
			tx.Check(tx.DB.Tell(newsTopic, fmt.Sprintf(newsFormat, c.Kind, c.Game, c.Version, c.InApp)))
		}
	}
}

type watchers struct {
	// firstAdded is closed when the first watcher comes.
	firstAdded chan struct{}

	mu sync.Mutex
	// byGame's slices are replaced and never changed, so that they can be read without the lock.
	byGame map[store.GameID][]*func(Change)
}

func (w *watchers) add(id store.GameID, see *func(Change)) (remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byGame == nil {
		w.byGame = map[store.GameID][]*func(Change){}
		close(w.firstAdded)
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

func (w *watchers) watched() []store.GameID {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.byGame))
}

func (w *watchers) tell(c Change) {
	w.mu.Lock()
	watching := w.byGame[c.Game]
	w.mu.Unlock()
	for _, see := range watching {
		(*see)(c)
	}
}
