// Package swipe is the contract between the bot and the app. The app has the page and its sockets. From
// the bot it borrows the rules, the views and the coach, so that a game plays and reads as it does in a chat.
package swipe

import (
	"context"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/render"
	"chat2048/store"
)

// A Bot is what the app borrows.
type Bot struct {
	Store    *store.Store
	Games    *games.Service
	Coach    *coach.Coach
	Words    *words.Catalog
	Renderer *render.Renderer
	Door
}

// A Door connects the app to the platforms. Its methods are safe for concurrent use.
type Door interface {
	// Setups has an entry for each platform that hosts the app, by its name.
	Setups(ctx context.Context) map[string]chat.AppSetup
	// PlatformOf returns the platform that a chat is on, or nil if this process does not serve it.
	PlatformOf(store.ChatID) *views.Platform
	// Admit has a platform check a player's proof, and opens the game that the link or their visit leads to.
	// It fails with [chat.ErrUnproven], a [*Denial], or an error that is worth another attempt.
	Admit(ctx context.Context, platform, proof, link string) (pass Pass, grant string, err error)
	// RightsOf never returns [ledger.RightsUnknown].
	RightsOf(ctx context.Context, p Pass) ledger.Rights
	// Allow takes one press from the player's rate limit, which the chats share.
	Allow(player store.PlayerID) bool
}

// A Pass names an admitted player and their game. Once that is replaced, the pass is for the next of its kind in its place.
type Pass struct {
	Player store.PlayerID
	Place  store.Place
	Kind   store.Kind
	Game   store.GameID
}

// A Denial says, in the player's language, why someone who has proven who they are gets no game.
type Denial struct{ Text string }

func (d *Denial) Error() string { return "not admitted" }
