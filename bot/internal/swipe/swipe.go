// Package swipe is the contract between the bot and the app. The app has the page and its sockets,
// and plays through [games]. From the bot it borrows the platforms, the words and the coach, so that
// a game reads the same in the app as under a chat's board.
package swipe

import (
	"context"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// A Bot is what the app is lent.
type Bot struct {
	Store    *store.Store
	Games    *games.Service
	Words    *words.Catalog
	Renderer *render.Renderer
	// Themes names each [render.Theme], at its index.
	Themes []string
	Door
	Narrator
}

// A Door stands between the platforms and the app. Its methods are safe for concurrent use.
type Door interface {
	// Setups has an entry for each platform that hosts the app, by its name.
	Setups(ctx context.Context) map[string]chat.AppSetup
	// Admit has a platform prove a player, and opens the game that the link or their visit leads to.
	// It fails with [chat.ErrUnproven], a [*Denial], or an error that may pass.
	Admit(ctx context.Context, platform, proof, link string) (pass Pass, grant string, err error)
	// RightsOf never returns [games.RightsUnknown].
	RightsOf(ctx context.Context, p Pass) games.Rights
	// Allow takes one press from the player's allowance, which the chats draw on too.
	Allow(player store.PlayerID) bool
}

// A Narrator puts games into words. Its methods are safe for concurrent use.
type Narrator interface {
	// LookOf reports false if this process does not serve the actor's platform.
	LookOf(tx *games.Tx, a games.Actor) (Look, bool)
	// Name returns what a player is called in the actor's chat.
	Name(tx *games.Tx, a games.Actor, v words.Voice, player store.PlayerID) string
	// Describe reads leaderboards for a game that has ended, so it needs a view.
	Describe(tx *games.Tx, a games.Actor, v words.Voice, g *store.Game) Caption
	Explain(tx *games.Tx, a games.Actor, v words.Voice, r *games.Refusal) string
	// Study waits for the coach's review of a game that has ended. If there is none, excuse says why.
	Study(ctx context.Context, p Pass, v words.Voice, g *store.Game) (_ Lesson, excuse string)
	// CanAdvise reports whether the coach has room for the player now.
	CanAdvise(player store.PlayerID) bool
	// Advise waits for the coach. It reports false, and says why, if there is no hint.
	Advise(ctx context.Context, player store.PlayerID, v words.Voice, g *store.Game) (move engine.Direction, text string, ok bool)
}

// A Pass names an admitted player and their game. Once that is replaced, it is for the next of its kind in its place.
type Pass struct {
	Player store.PlayerID
	Place  store.Place
	Kind   store.Kind
	Game   store.GameID
}

// A Denial says, in the player's language, why someone who is proven gets no game.
type Denial struct{ Text string }

func (d *Denial) Error() string { return "not admitted" }

// A Look is a player's language and theme.
type Look struct {
	Voice words.Voice
	// Theme is empty if neither the player nor the chat has chosen one.
	Theme string
}

// A Lesson is what the coach makes of a game. It holds no seed.
type Lesson struct {
	// Steps has each move, of which there is at least one, and Best the coach's move in its place.
	Steps []engine.Step
	Best  []engine.Direction
	// Mistakes explains the few steps that mattered most, by their index.
	Mistakes map[int]string
	Summary  string
}

// A Caption is what is written around a board.
type Caption struct {
	Title, Status string
	// Lines say how the game stands, or how it ended.
	Lines []string
	// Boast is what the player can share, once the game has ended.
	Boast string
}
