// Package delivery gets boards and messages into chats: within the platform's rate limits, in order,
// and with retries. It alone stores which message shows what. It is given a function that composes a
// board, and for each event an [Answer], and decides how to deliver the answer on the platform.
//
// Boards are redrawn asynchronously, always to the newest state (painter.go). Other messages go through
// outbox.go, and slow answers through task.go. All writes to a chat share its rate limit (pacer.go).
package delivery

import (
	"context"
	"crypto/rand"
	"log/slog"
	"runtime"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/workers"
	"chat2048/store"
)

const (
	// callDeadline bounds each call to a platform. Telegram may sit out a flood wait of 8 s inside one.
	callDeadline = 20 * time.Second
	// maxCalls limits the concurrent calls to a platform, separately for boards, answers and messages.
	// Further calls wait in a queue, without a goroutine.
	maxCalls = 256
	// maxWaiting bounds each of those queues.
	maxWaiting = 16384
)

// A Composer returns the message that shows a game in its chat. justWon says that this is the first redraw since the game was won.
type Composer func(tx *ledger.Tx, g *store.Game, here *store.Chat, justWon bool) chat.Draft

// Options configure a [Courier]. All are required.
type Options struct {
	Platform chat.Platform
	Compose  Composer
	Ledger   *ledger.Ledger
	// Store has the locks and rate limits that processes share.
	Store   *store.Store
	Workers *workers.Group
	Log     *slog.Logger
	Metrics *Metrics
	// Pacing keeps writes within the platform's rate limits. A pause that the platform asks for is obeyed either way.
	Pacing bool
}

// A Courier delivers to one platform. It is safe for concurrent use, and no method waits for the platform.
type Courier struct {
	*sender
	painter *painter
	outbox  *outbox
}

// New returns an idle courier.
func New(o Options) *Courier {
	r := &sender{Options: o, traits: o.Platform.Traits(), drawing: make(chan struct{}, runtime.GOMAXPROCS(0))}
	r.pacer = newPacer(o.Store, o.Workers)
	c := &Courier{sender: r, outbox: newOutbox(r)}
	c.painter = newPainter(r, c.outbox)
	return c
}

// Redraw has a game's board redrawn after a change.
func (c *Courier) Redraw(change ledger.Change) {
	if change.Kind == ledger.GameReplaced {
		change.Version = ledger.UnknownVersion // the game may be deleted, and its board must then leave the pacer's queue
	}
	c.painter.request(change.Game, redraw{version: change.Version, committed: change.Committed, deferred: change.InApp})
}

// Tidy starts the deferred redraws that are due. For boards that have been quiet for a while, it stores
// the version that they show, and drops them from memory. Call it every second or so.
func (c *Courier) Tidy(ctx context.Context) { c.painter.tidy(ctx, saveAfter) }

// Close saves which boards are shown, once the workers have stopped.
func (c *Courier) Close(ctx context.Context) { c.painter.tidy(ctx, 0) }

// CatchUp redraws a board that the store says is behind.
func (c *Courier) CatchUp(id store.GameID) {
	c.painter.request(id, redraw{version: ledger.UnknownVersion})
}

// Holds reports whether a board is being drawn here, or has been and is not yet saved as shown.
func (c *Courier) Holds(id store.GameID) bool { return c.painter.holds(id) }

// Depth counts the boards and the messages that are waiting or being written. kept also includes the
// idle boards in memory.
func (c *Courier) Depth() (boards, messages, kept int) {
	boards, kept = c.painter.depth()
	messages = c.outbox.depth()
	return boards, messages, kept + messages
}

// newSendKey returns a [chat.View.Key].
func newSendKey() string { return rand.Text()[:20] }
