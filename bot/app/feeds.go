package app

import (
	"context"
	"maps"
	"slices"
	"sync"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/views"
	"chat2048/store"
)

// feeds has a feed for each game that is open in this process.
type feeds struct {
	mu    sync.Mutex
	byKey map[feedKey]*feed
}

// A feedKey names a player's own game, or the seat of a chat's game. So a crowd stays on one feed from game to game.
type feedKey struct {
	place store.Place
	game  store.GameID
}

func feedKeyOf(p swipe.Pass) feedKey {
	if p.Kind.Terms().Communal {
		return feedKey{place: p.Place}
	}
	return feedKey{game: p.Game}
}

// A feed tells a game's viewers that the game has changed. The first viewer to ask for the new state reads it for all of
// them, so a change costs one store transaction however many pages watch.
type feed struct {
	bot swipe.Bot
	key feedKey

	mu      sync.Mutex
	game    store.GameID
	unwatch func()
	viewers map[*viewer]bool
	// changes counts the changes that have been reported.
	changes uint64

	// reading is held while the store is read, and guards sights and readAfter. sights caches the last read, and
	// readAfter is the value that changes had when that read began.
	reading   sync.Mutex
	sights    map[*viewer]sight
	readAfter uint64
}

// A viewer is one session on a feed.
type viewer struct {
	feed *feed
	// pass is the session's pass, as it was when the session joined the feed.
	pass    swipe.Pass
	changed chan<- struct{}
	// newest is the highest version that has been reported since the viewer last asked. The feed's mu guards it.
	newest uint64
}

// join adds a viewer to the feed of the pass's game, and signals the channel changed at each change. Earlier changes are
// not reported, so the caller must read the game afterwards.
func (fs *feeds) join(bot swipe.Bot, pass swipe.Pass, changed chan<- struct{}) *viewer {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	key := feedKeyOf(pass)
	f := fs.byKey[key]
	if f == nil {
		f = &feed{bot: bot, key: key, unwatch: func() {}, viewers: map[*viewer]bool{}}
		f.follow(pass.Game)
		fs.byKey[key] = f
	}
	v := &viewer{feed: f, pass: pass, changed: changed}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.viewers[v] = true
	return v
}

func (fs *feeds) leave(v *viewer) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := v.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.viewers, v)
	if len(f.viewers) == 0 {
		f.unwatch()
		delete(fs.byKey, f.key)
	}
}

// follow switches the feed to a game, and reports whether that is a different game. If so, the caller must read it again.
func (f *feed) follow(id store.GameID) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if id == f.game {
		return false
	}
	f.unwatch()
	f.game, f.unwatch = id, f.bot.Games.Watch(id, f.see)
	f.report(ledger.UnknownVersion)
	return true
}

func (f *feed) see(c ledger.Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case c.Game != f.game:
	case c.Kind == ledger.GameReplaced:
		f.report(ledger.UnknownVersion)
	default:
		f.report(c.Version)
	}
}

// report counts a change and signals every viewer. The caller holds f.mu.
func (f *feed) report(version uint64) {
	f.changes++
	for v := range f.viewers {
		v.newest = max(v.newest, version)
		nudge(v.changed)
	}
}

// isBehind reports whether a version higher than the one shown has been reported since the last call.
func (v *viewer) isBehind(shown uint64) bool {
	v.feed.mu.Lock()
	defer v.feed.mu.Unlock()
	behind := v.newest > shown
	v.newest = 0
	return behind
}

// read returns the viewer's sight, with every change that has been reported so far.
func (v *viewer) read(ctx context.Context) (sight, error) {
	f := v.feed
	f.mu.Lock()
	wanted := f.changes
	f.mu.Unlock()

	f.reading.Lock()
	defer f.reading.Unlock()
	if seen, ok := f.sights[v]; ok && f.readAfter >= wanted {
		return seen, nil
	}
	for {
		f.mu.Lock()
		game, changes, viewers := f.game, f.changes, slices.Collect(maps.Keys(f.viewers))
		f.mu.Unlock()
		sights, err := f.readFor(ctx, game, viewers)
		if err != nil {
			return sight{}, err
		}
		// If the chat's game has been replaced, follow the new game and then read it again, so that no change is missed.
		if next := sights[v].pass; next.Game == 0 || feedKeyOf(next) != f.key || !f.follow(next.Game) {
			f.sights, f.readAfter = sights, changes
			return sights[v], nil
		}
	}
}

func (f *feed) readFor(ctx context.Context, game store.GameID, viewers []*viewer) (map[*viewer]sight, error) {
	sights := make(map[*viewer]sight, len(viewers))
	return sights, f.bot.Games.View(ctx, func(tx *ledger.Tx) {
		tx.ExpectGames(game)
		if in := tx.Chat(f.key.place.Chat); in != nil {
			for _, v := range viewers {
				tx.Expect(intentOf(in, v.pass.Place, v.pass.Player, game))
			}
		}
		r := reader{f.bot, tx, map[captionKey]views.Caption{}}
		for _, v := range viewers {
			pass := v.pass
			pass.Game = game
			sights[v] = r.sightOf(pass)
		}
	})
}

// nudge signals a channel without blocking. The channel buffers one signal, so several nudges merge into one.
func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
