// Package swipe is the contract between the bot and the app. The app has the page and its sockets. From
// the bot it borrows the rules, the views and the coach, so that a game plays and reads as it does in a chat.
package swipe

import (
	"context"
	"errors"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/groups"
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
	// Ask runs a chat command for a player, or presses a button if command is empty. It acts in the pass's Home.
	Ask(ctx context.Context, p Pass, command, data string) (Answer, error)
	// RightsOf never returns [ledger.RightsUnknown].
	RightsOf(ctx context.Context, p Pass) ledger.Rights
	// Allow takes one press from the player's rate limit, which the chats share.
	Allow(player store.PlayerID) bool
}

// A Pass names an admitted player and their game. Once that game is replaced, the pass is for the next
// game of the same kind in that place.
type Pass struct {
	Player store.PlayerID
	Place  store.Place
	Kind   store.Kind
	// Game is zero if the player no longer has a game.
	Game store.GameID
	// Home is a place that the player is known to belong to. The app's Home shows its games, standings and settings.
	Home store.Place
	// Race is the one that Game is played in, or with no game the one that the player watches. It grants no access.
	Race store.MatchID `json:",omitempty"`
}

// NoLink, given to [Door.Admit] as the link, makes it ignore any link in the proof.
const NoLink = "-"

// These end a sign-in.
var (
	// ErrSignedOut says that a player has signed out, or that their data has been deleted.
	ErrSignedOut = errors.New("the player is signed out")
	// ErrLeft says that a player is no longer in the group of their Home.
	ErrLeft = errors.New("the player has left the group")
)

// For returns the pass for another game, which may be nil.
func (p Pass) For(g *store.Game) Pass {
	switch {
	case g == nil && p.Game == 0:
		return p.Watching(p.Race)
	case g == nil:
		return p.Watching(0)
	}
	next := Pass{Player: p.Player, Place: g.Place, Kind: g.Kind, Game: g.ID, Home: p.Home}
	if g.Terms().Timed {
		next.Race = g.Match
	}
	return next
}

// Watching returns the pass for a race, which may be zero, and no game.
func (p Pass) Watching(race store.MatchID) Pass {
	return Pass{Player: p.Player, Place: p.Home, Home: p.Home, Race: race}
}

// ActorAt returns the pass's player in a place. It fails for a player whose data has been deleted, so
// that no input stores the player again.
func (p Pass) ActorAt(tx *ledger.Tx, place store.Place) (ledger.Actor, error) {
	a := ledger.Actor{Player: tx.Player(p.Player), Chat: tx.Chat(place.Chat), Topic: place.Topic, InApp: true}
	if a.Chat == nil || tx.IsStranger(a.Player) {
		return a, ErrSignedOut
	}
	return a, nil
}

// MemberAt calls ActorAt, and also fails with [ErrLeft] if the player has left the place's group. Use
// it for what only members may see.
func (p Pass) MemberAt(tx *ledger.Tx, place store.Place) (ledger.Actor, error) {
	a, err := p.ActorAt(tx, place)
	if err == nil && groups.HasLeft(tx, a.Chat, p.Player) {
		return a, ErrLeft
	}
	return a, err
}

// Update runs work in a transaction. If that needs the player's rights in the pass's place, it looks them up and runs it again.
func (b Bot) Update(ctx context.Context, p Pass, work func(*ledger.Tx, ledger.Rights)) error {
	err := b.Games.Update(ctx, func(tx *ledger.Tx) { work(tx, ledger.RightsUnknown) })
	if !errors.Is(err, ledger.ErrRightsUnknown) {
		return err
	}
	rights := b.RightsOf(ctx, p)
	return b.Games.Update(ctx, func(tx *ledger.Tx) { work(tx, rights) })
}

// An Answer is what a command or a button leads to in the app: a game or a view, or neither, and perhaps a notice.
type Answer struct {
	Game *store.Game
	View *chat.View
	// Edits says that the view takes the place of the view whose button was pressed.
	Edits  bool
	Notice string
}

// A Denial says, in the player's language, why someone who has proven who they are gets no game.
type Denial struct{ Text string }

func (d *Denial) Error() string { return "not admitted" }
