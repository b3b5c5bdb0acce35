// Package delivery gets boards and messages into chats: at the platform's pace, in order, and
// with retries. It knows no feature. It is handed a function that composes a board, and for each
// event an [Answer], and works out how the platform can carry that.
//
// Boards are drawn apart from play, newest state first (painter.go). Other messages go through
// outbox.go, and slow work through job.go. All writes to a chat share its pace (pacer.go).
package delivery

import (
	"context"
	"crypto/rand"
	"log/slog"
	"runtime"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/workers"
	"chat2048/store"
)

const (
	// callDeadline bounds each call to a platform. Telegram may sit out a flood wait of 8 s inside one.
	callDeadline = 20 * time.Second
	// maxCalls bounds a platform's calls in flight for each of boards, answers and messages.
	// What finds no room waits without a goroutine.
	maxCalls = 256
	// maxWaiting bounds what waits, for each of them.
	maxWaiting = 16384
)

// A Composer returns the message that shows a game in its chat. shown is the version that the players saw last.
type Composer func(tx *games.Tx, g *store.Game, here *store.Chat, shown uint64) Draft

// A Draft is a view whose picture is still to be drawn, since no drawing is done in a transaction.
type Draft struct {
	chat.View
	Picture func() *chat.File
}

// Options configure a [Courier]. All are required.
type Options struct {
	Platform chat.Platform
	Compose  Composer
	Games    *games.Service
	// Store gives the locks and paces that processes share.
	Store   *store.Store
	Workers *workers.Group
	Log     *slog.Logger
	Metrics *Metrics
	// Pacing holds writes to the platform's pace. A pause that it asks for is obeyed either way.
	Pacing bool
}

// A Courier delivers to one platform. It is safe for concurrent use, and no method waits for the platform.
type Courier struct {
	*route
	painter *painter
	outbox  *outbox
}

// New returns a courier with nothing in hand.
func New(o Options) *Courier {
	r := &route{Options: o, traits: o.Platform.Traits(), drawing: make(chan struct{}, runtime.GOMAXPROCS(0))}
	r.pacer = newPacer(o.Store, o.Workers)
	c := &Courier{route: r, outbox: newOutbox(r)}
	c.painter = newPainter(r, c.outbox)
	return c
}

// Redraw has a game's board follow a change.
func (c *Courier) Redraw(change games.Change) {
	if change.Kind == games.GameReplaced {
		change.Version = games.UnknownVersion // if the game is gone, its board must leave its chat's line
	}
	c.painter.request(change.Game, order{version: change.Version, committed: change.Committed, leisurely: change.Live})
}

// Tidy draws the boards whose players have paused, saves as shown those that have been quiet for
// a while, and lets go of them. Call it every second or so.
func (c *Courier) Tidy(ctx context.Context) { c.painter.tidy(ctx, settleAfter) }

// Close saves which boards are shown, once the workers have stopped.
func (c *Courier) Close(ctx context.Context) { c.painter.tidy(ctx, 0) }

// CatchUp redraws a board that the store says is behind, unless it is in hand.
func (c *Courier) CatchUp(id store.GameID) {
	c.painter.request(id, order{version: games.UnknownVersion})
}

// Holds reports whether a board is being drawn here, or has been and is not yet saved as shown.
func (c *Courier) Holds(id store.GameID) bool { return c.painter.holds(id) }

// Depth counts the boards and the messages that wait or are being written, and all that is kept in memory.
func (c *Courier) Depth() (boards, messages, kept int) {
	boards, kept = c.painter.depth()
	messages = c.outbox.depth()
	return boards, messages, kept + messages
}

// newSendKey returns a [chat.View.Key].
func newSendKey() string { return rand.Text()[:20] }
