package delivery

import (
	"cmp"
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/store"
)

// A boardWriter makes the attempts to write one board, one at a time.
type boardWriter struct {
	*route
	outbox *outbox
	game   store.GameID
	ticket ticket

	drawn uint64
	since time.Time
	// wanted says that a player is waiting, so that a message which is gone is posted again.
	wanted      bool
	interaction interaction
	// replyTo is the command that a new message answers.
	replyTo chat.MessageID
	// interactionOnly says that the board can be written in no other way.
	interactionOnly bool
	// sendKey is the [chat.View.Key] of a message that is being sent, and sendVersion what its first attempt showed.
	sendKey     string
	sendVersion uint64
}

// An interaction is the newest one that can write a board.
type interaction struct {
	chat.Interaction
	place chat.Place
	// reaches is the message that it can edit.
	reaches chat.MessageID
}

// A canvas is one state of a board, ready to be written.
type canvas struct {
	Draft
	to      Destination
	version uint64
	// replaces is the message to edit, or empty for a new one.
	replaces   chat.MessageID
	hadPicture bool
	// retires says that an older message is still to be removed.
	retires bool
	through chat.Interaction
	// inPlay says that the board is on show and its game goes on, so that it goes first.
	inPlay bool
	// unreachable says that the board is behind, but that there is no way to write it now.
	unreachable bool
}

// A verdict says what is to follow an attempt. The zero verdict is nothing.
type verdict struct {
	// inLine says that the writer's ticket waits for the chat's turn.
	inLine bool
	// err asks for another attempt: after wait, or after a backoff if that is zero.
	err  error
	wait time.Duration
}

// lockPause is how long to wait for another process to finish its write of the same board.
const lockPause = 100 * time.Millisecond

// atOnce is the wait before an attempt that needs no backoff.
const atOnce = time.Nanosecond

var (
	errBoardLocked = errors.New("another process is writing the board")
	errOutdated    = errors.New("the message may show an older state")
)

// keepsInteraction reports whether the writer must be kept for its interaction, which
// is the only way to show what a timer or another player does to this board.
func (w *boardWriter) keepsInteraction() bool { return w.interactionOnly && w.interaction.isLive() }

func (i interaction) isLive() bool { return i.Interaction != nil && time.Now().Before(i.Expires()) }

// paint makes one attempt to bring the board up to date.
func (w *boardWriter) paint(ctx context.Context, o order) verdict {
	w.since = cmp.Or(w.since, o.since)
	if call := o.call; call != nil {
		if w.wanted, w.replyTo = true, call.replyTo(); call.interaction != nil {
			w.interaction = interaction{call.interaction, call.To.place, call.pressed}
		}
	}
	var post store.Post
	if o.committed != nil && o.committed.Game(w.game) != nil {
		post = o.committed.Game(w.game).Post
	}
	unlock, ok, current, err := w.Store.LockBoard(ctx, w.game, post)
	if err != nil {
		return verdict{err: err}
	} else if !ok {
		return verdict{err: errBoardLocked, wait: lockPause}
	}
	defer unlock()

	if !current {
		o.committed = nil
	}
	c, err := w.prepare(ctx, o.committed)
	switch {
	case err != nil:
		return verdict{err: err}
	case c == nil:
		w.wanted, w.since = false, time.Time{}
		return verdict{}
	case c.unreachable:
		w.stall(ctx)
		return verdict{}
	case c.through == nil && !o.granted && !w.pacer.take(ctx, w.paces(c.to), &w.ticket, c.inPlay):
		return verdict{inLine: true}
	}
	if call := o.call; call != nil && !call.answered && (c.through == nil || call.interaction == nil) {
		if call.interaction == nil {
			call.interimNotice = "" // the board is not waiting, so it needs no toast
		}
		call.answerLate(w.outbox)
	}
	return w.write(ctx, c, o.call)
}

// prepare reads the newest state of the board. It returns nil if there is nothing to draw.
func (w *boardWriter) prepare(ctx context.Context, committed *games.Records) (c *canvas, err error) {
	err = w.Games.ViewFrom(ctx, committed, func(tx *games.Tx) {
		g := tx.Game(w.game)
		if g == nil || g.Post.Version <= max(w.drawn, g.Post.Shown) {
			return
		}
		here := tx.Chat(g.Place.Chat)
		if here == nil {
			c = &canvas{unreachable: true}
			return
		}
		c = &canvas{
			Draft:      w.Compose(tx, g, here, max(w.drawn, g.Post.Shown)),
			to:         To(here, g.Place.Topic),
			version:    g.Post.Version,
			replaces:   messageOf(g, here),
			hadPicture: g.Post.Picture,
			retires:    g.Post.Retired != "",
		}
		c.inPlay = c.replaces != "" && !g.Closed
		if g.Post.Picture && c.Picture == nil && w.traits.PicturesStay {
			c.replaces = ""
		}
		if i := w.interaction; i.isLive() && i.place == c.to.place && (c.replaces == "" || c.replaces == i.reaches) {
			c.through = i.Interaction
		}
		w.interactionOnly = needsInteraction(g, here)
		cannotPost := here.Embedded || g.Closed && !w.wanted
		c.unreachable = c.through == nil && (w.interactionOnly || c.to.shut) || c.replaces == "" && cannotPost
	})
	return c, err
}

func (w *boardWriter) write(ctx context.Context, c *canvas, call *boardCall) verdict {
	view, newest := w.finish(c.Draft), c.version
	if c.replaces == "" {
		if w.sendKey == "" {
			w.sendKey, w.sendVersion = newSendKey(), c.version
		}
		// If an earlier attempt did arrive, the platform keeps that one, and an edit must follow.
		view.Key, view.ReplyTo, c.version = w.sendKey, w.replyTo, w.sendVersion
	}
	message, err := w.route.write(ctx, c.to, c.through, c.replaces, view)
	if err != nil {
		return w.mend(ctx, c, err)
	}
	if call != nil && !call.answered {
		call.answered = true // the board was its answer
	}
	w.drawn, w.wanted, w.sendKey = c.version, false, ""
	if !w.since.IsZero() {
		w.Metrics.redraws.WithLabelValues(w.traits.Name).Observe(time.Since(w.since).Seconds())
		w.since = time.Time{}
	}
	if c.through != nil {
		w.interaction.reaches = message
	}
	if c.replaces == "" || c.retires || c.hadPicture != (view.File != nil) {
		w.record(ctx, c, message, view.File != nil)
	}
	if c.version < newest {
		return verdict{err: errOutdated, wait: atOnce}
	}
	return verdict{}
}

// mend deals with a failed write.
func (w *boardWriter) mend(ctx context.Context, c *canvas, failure error) verdict {
	w.learn(ctx, c.to, failure, c.through != nil)
	if flood, ok := errors.AsType[*chat.FloodError](failure); ok {
		return verdict{err: failure, wait: flood.RetryAfter}
	}
	// Where the chat refuses after all, the interaction of the command can still post the board anew.
	outOfReach := errors.Is(failure, chat.ErrRefused) && c.through == nil && w.wanted && w.interaction.isLive()
	switch {
	case c.replaces != "" && (errors.Is(failure, chat.ErrGone) || outOfReach):
		err := w.amend(ctx, func(g *store.Game) {
			if g.Post.Message == string(c.replaces) {
				// It may only be too old to edit, and still be pressed.
				g.Post.Retired, g.Post.Message, g.Post.Picture, g.Post.Stalled = g.Post.Message, "", false, !w.wanted
			}
		})
		if err != nil || !w.wanted {
			return verdict{err: err}
		}
		return verdict{err: failure, wait: atOnce}
	case !isFinal(failure):
		return verdict{err: failure}
	case c.through != nil:
		w.interaction = interaction{}
		return verdict{err: failure, wait: atOnce}
	}
	w.Log.Warn("a board waits for its next player", "game", w.game, "chat", c.to.id, "error", failure)
	w.stall(ctx)
	return verdict{}
}

// record saves which message now shows the game, and retires any other. It insists,
// since a message that is not on record would be posted again.
func (w *boardWriter) record(ctx context.Context, c *canvas, message chat.MessageID, picture bool) {
	retired := []string{string(message)} // if the game is gone
	change := func(g *store.Game) {
		retired = nil
		post := &g.Post
		if g.Place.Chat != c.to.id || g.Place.Topic != c.to.place.Topic || c.replaces != "" && post.Message != string(message) {
			// The game was opened anew while this write was in flight, and nobody else knows of a new message.
			if c.replaces == "" && !w.interactionOnly {
				retired = []string{string(message)}
			}
			return
		}
		for _, old := range []string{post.Retired, post.Message} {
			if old != "" && old != string(message) && post.Address == c.to.place.Chat && !w.interactionOnly {
				retired = append(retired, old)
			}
		}
		post.Message, post.Address, post.Picture, post.Retired = string(message), c.to.place.Chat, picture, ""
		post.Shown = max(post.Shown, c.version)
	}
	if (backoff.Retry{}).Do(ctx, func(ctx context.Context) error { return w.amend(ctx, change) }) != nil {
		return
	}
	for _, old := range retired {
		w.outbox.retire(c.to, chat.MessageID(old))
	}
}

// stall leaves the board as it is until a player comes back to it.
func (w *boardWriter) stall(ctx context.Context) {
	w.wanted, w.since = false, time.Time{}
	if err := w.amend(ctx, func(g *store.Game) { g.Post.Stalled = true }); err != nil {
		w.Log.Debug("could not mark a board as stalled", "game", w.game, "error", err)
	}
}

func (w *boardWriter) amend(ctx context.Context, change func(*store.Game)) error {
	return w.Games.Update(ctx, func(tx *games.Tx) {
		if g := tx.Game(w.game); g != nil {
			change(g)
			tx.SaveGame(g)
		}
	})
}
