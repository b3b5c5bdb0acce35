package delivery

import (
	"cmp"
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// A boardWriter makes the attempts to write one board, one at a time.
type boardWriter struct {
	*sender
	outbox *outbox
	game   store.GameID
	waiter waiter

	// drawn is the version that this writer wrote last, and since is when the oldest event that is not drawn yet arrived.
	drawn uint64
	since time.Time
	// wanted says that a player is waiting, so the board is posted again if its message is gone.
	wanted      bool
	interaction interaction
	// ephemeral is the interaction that last wrote a board which only its owner sees. Nothing else can remove that message.
	ephemeral interaction
	// replyTo is the command that a new message answers.
	replyTo chat.MessageID
	// interactionOnly says that the board can be written only through an interaction.
	interactionOnly bool
	// timed is the game's [store.Terms.Timed].
	timed bool
	// sendKey is the [chat.View.Key] of a message that is being sent, and sendVersion what its first attempt showed.
	sendKey     string
	sendVersion uint64
}

// An interaction holds the interaction of the latest event on a board. Writing through it does not
// count against the chat's rate limit.
type interaction struct {
	chat.Interaction
	place chat.Place
	// reaches is the message that the interaction can edit.
	reaches chat.MessageID
}

// A boardState is one state of a board, ready to be written.
type boardState struct {
	chat.Draft
	to      Destination
	version uint64
	// replaces is the message to edit, or empty to send a new message.
	replaces   chat.MessageID
	hadPicture bool
	// retires says that an older message is still to be removed.
	retires bool
	// through is the interaction to write through, or nil to write to the chat.
	through chat.Interaction
	// inPlay says that the board has a message and its game goes on. Such a write is urgent.
	inPlay bool
	// unreachable says that the board is behind, but that there is no way to write it now.
	unreachable bool
}

// An outcome says what must follow an attempt to write a board. The zero outcome asks for nothing.
type outcome struct {
	// queued says that the writer is in the pacer's queue, which will start the next attempt.
	queued bool
	// err asks for another attempt: after wait, or after a backoff if wait is zero.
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
func (w *boardWriter) paint(ctx context.Context, o redraw) outcome {
	w.since = cmp.Or(w.since, o.since)
	if a := o.answer; a != nil {
		w.wanted, w.replyTo = true, a.replyTo()
		if a.interaction != nil {
			w.interaction = interaction{a.interaction, a.To.place, a.pressed}
		}
	}
	var post store.Post
	if o.committed != nil && o.committed.Game(w.game) != nil {
		post = o.committed.Game(w.game).Post
	}
	unlock, ok, current, err := w.Store.LockBoard(ctx, w.game, post)
	if err != nil {
		return outcome{err: err}
	} else if !ok {
		return outcome{err: errBoardLocked, wait: lockPause}
	}
	defer unlock()

	if !current {
		o.committed = nil
	}
	c, err := w.prepare(ctx, o.committed)
	switch {
	case err != nil:
		return outcome{err: err}
	case c == nil:
		w.wanted, w.since = false, time.Time{}
		return outcome{}
	case c.unreachable:
		w.stall(ctx)
		return outcome{}
	case c.through == nil && !o.granted && !w.pacer.take(ctx, w.paces(c.to), &w.waiter, c.inPlay):
		return outcome{queued: true}
	}
	// The write answers the event only if it goes through the event's own interaction.
	if a := o.answer; a != nil && !a.answered && (c.through == nil || a.interaction == nil) {
		if a.interaction == nil {
			a.notice = "" // the board is about to show the result, so it needs no toast
		}
		a.acknowledge(w.outbox)
	}
	return w.write(ctx, c, o.answer)
}

// prepare reads the newest state of the board. It returns nil if there is nothing to draw.
func (w *boardWriter) prepare(ctx context.Context, committed *ledger.Records) (c *boardState, err error) {
	err = w.Ledger.ViewFrom(ctx, committed, func(tx *ledger.Tx) {
		g := tx.Game(w.game)
		if g == nil || g.Post.Version <= max(w.drawn, g.Post.Shown) {
			return
		}
		here := tx.Chat(g.Place.Chat)
		if here == nil {
			c = &boardState{unreachable: true}
			return
		}
		c = &boardState{
			Draft:      w.Compose(tx, g, here, g.Post.WinVersion > max(w.drawn, g.Post.Shown)),
			to:         To(here, g.Place.Topic),
			version:    g.Post.Version,
			replaces:   messageOf(g, here),
			hadPicture: g.Post.Picture,
			retires:    g.Post.Retired != "",
		}
		c.Private = isEphemeral(g, here)
		c.inPlay = c.replaces != "" && !g.Closed
		if g.Post.Picture && c.Picture == nil && w.traits.PicturesStay {
			c.replaces = ""
		}
		if i := w.interaction; i.isLive() && i.place == c.to.place && (c.replaces == "" || c.replaces == i.reaches) {
			c.through = i.Interaction
		}
		w.interactionOnly, w.timed = needsInteraction(g, here), g.Terms().Timed
		cannotPost := here.Embedded || g.Closed && !w.wanted
		c.unreachable = c.through == nil && (w.interactionOnly || c.to.closed) || c.replaces == "" && cannotPost
	})
	return c, err
}

func (w *boardWriter) write(ctx context.Context, c *boardState, answer *pendingAnswer) outcome {
	view, newest := w.draw(c.Draft), c.version
	if c.replaces == "" {
		if w.sendKey == "" {
			w.sendKey, w.sendVersion = newSendKey(), c.version
		}
		// If an earlier attempt did arrive, the platform drops this attempt. So only the first attempt's
		// version counts as drawn.
		view.Key, view.ReplyTo, c.version = w.sendKey, w.replyTo, w.sendVersion
	}
	message, err := w.sender.write(ctx, c.to, c.through, c.replaces, view)
	if err != nil {
		return w.handleFailure(ctx, c, err)
	}
	if answer != nil && !answer.answered {
		answer.answered = true // the board was its answer
	}
	w.drawn, w.wanted, w.sendKey = c.version, false, ""
	if !w.since.IsZero() {
		w.Metrics.redraws.WithLabelValues(w.traits.Name).Observe(time.Since(w.since).Seconds())
		w.since = time.Time{}
	}
	if c.through != nil {
		w.interaction.reaches = message
	}
	if c.through != nil && c.Private {
		w.replaceEphemeral(ctx, c.to)
	}
	if c.replaces == "" || c.retires || c.hadPicture != (view.File != nil) {
		w.record(ctx, c, message, view.File != nil)
	}
	if c.version < newest {
		return outcome{err: errOutdated, wait: atOnce}
	}
	return outcome{}
}

// replaceEphemeral removes the game's previous ephemeral board, now that another message shows it.
func (w *boardWriter) replaceEphemeral(ctx context.Context, to Destination) {
	old := w.ephemeral
	w.ephemeral = w.interaction
	if remover, ok := old.Interaction.(chat.Remover); ok && old.isLive() && old.reaches != w.interaction.reaches {
		ctx, cancel := context.WithTimeout(ctx, callDeadline)
		defer cancel()
		w.outbox.noteRemoval(to, remover.Remove(ctx, old.reaches))
	}
}

func (w *boardWriter) handleFailure(ctx context.Context, c *boardState, failure error) outcome {
	w.noteFailure(ctx, c.to, failure, c.through != nil)
	if flood, ok := errors.AsType[*chat.FloodError](failure); ok {
		return outcome{err: failure, wait: flood.RetryAfter}
	}
	// If the chat refuses the edit, the player's interaction can still post the board as a new message.
	outOfReach := errors.Is(failure, chat.ErrRefused) && c.through == nil && w.wanted && w.interaction.isLive()
	switch {
	case c.replaces != "" && (errors.Is(failure, chat.ErrGone) || outOfReach):
		err := w.updateGame(ctx, func(g *store.Game) {
			if g.Post.Message == string(c.replaces) {
				// The message may still be there, only too old to edit, so it is kept to be removed.
				g.Post.Retired, g.Post.Message, g.Post.Picture, g.Post.Stalled = g.Post.Message, "", false, !w.wanted
			}
		})
		if err != nil || !w.wanted {
			return outcome{err: err}
		}
		return outcome{err: failure, wait: atOnce}
	case !isFinal(failure):
		return outcome{err: failure}
	case c.through != nil:
		w.interaction = interaction{}
		return outcome{err: failure, wait: atOnce}
	}
	w.Log.Warn("a board waits for its next player", "game", w.game, "chat", c.to.id, "error", failure)
	w.stall(ctx)
	return outcome{}
}

// record saves which message now shows the game, and removes the game's older messages. It retries
// until the post is stored, since the board would otherwise be posted again.
func (w *boardWriter) record(ctx context.Context, c *boardState, message chat.MessageID, picture bool) {
	retired := []string{string(message)} // if the game has been deleted, so is its new message
	change := func(g *store.Game) {
		retired = nil
		post := &g.Post
		if g.Place.Chat != c.to.id || g.Place.Topic != c.to.place.Topic || c.replaces != "" && post.Message != string(message) {
			// The game was reposted while this write was in flight. If the write made a new message, only this writer can remove it.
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
	if (backoff.Retry{}).Do(ctx, func(ctx context.Context) error { return w.updateGame(ctx, change) }) != nil {
		return
	}
	for _, old := range retired {
		w.outbox.retire(c.to, chat.MessageID(old))
	}
}

// stall leaves the board as it is until a player comes back to it.
func (w *boardWriter) stall(ctx context.Context) {
	w.wanted, w.since = false, time.Time{}
	if err := w.updateGame(ctx, func(g *store.Game) { g.Post.Stalled = true }); err != nil {
		w.Log.Debug("could not mark a board as stalled", "game", w.game, "error", err)
	}
}

func (w *boardWriter) updateGame(ctx context.Context, change func(*store.Game)) error {
	return w.Ledger.Update(ctx, func(tx *ledger.Tx) {
		if g := tx.Game(w.game); g != nil {
			change(g)
			tx.SaveGame(g)
		}
	})
}
