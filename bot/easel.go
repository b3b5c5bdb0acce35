package bot

import (
	"context"
	"errors"
	"strconv"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/store"
)

// An easel is the painter's work on one board.
type easel struct {
	boardRef
	bot  *Bot
	wake chan struct{}

	// The painter's lock guards these.
	next      order
	busy      bool
	idleSince time.Time
	saved     uint64

	// The rest belongs to the easel's goroutine while it is busy.
	drawn      uint64
	unfinished bool
	since      time.Time
	// unanswered is the call that woke the easel, until it is answered.
	unanswered *boardCall
	// wanted says that a player is waiting, so that a message which is gone is posted again.
	wanted bool
	line   line
	// lineOnly says that the board can be written through an interaction alone.
	lineOnly bool
	// sendKey is the [chat.View.Key] of a message that is being sent, and sendVersion what its first attempt showed.
	sendKey     string
	sendVersion uint64
}

// An order sums up the requests that came while the easel was at work.
type order struct {
	requested bool
	since     time.Time
	call      *boardCall
}

// A line is the newest interaction that can write a board.
type line struct {
	chat.Interaction
	event string
	place chat.Place
	// reaches is the message that it can edit.
	reaches chat.MessageID
}

// A canvas is one state of a board, ready to be written.
type canvas struct {
	draft
	to      destination
	version uint64
	// replaces is the message to edit, or empty for a new one.
	replaces   chat.MessageID
	hadPicture bool
	through    chat.Interaction
	// unreachable says that the board is behind, but that there is no way to write it now.
	unreachable bool
}

// lockPause is how long to wait for another process to finish its write of the same board.
const lockPause = 100 * time.Millisecond

// atOnce is the wait before an attempt that needs no backoff.
const atOnce = time.Nanosecond

var (
	errBoardLocked = errors.New("another process is writing the board")
	errOutdated    = errors.New("the message may show an older state")
)

func (e *easel) takeOrder(o order) {
	if e.since.IsZero() {
		e.since = o.since
	}
	if o.call == nil {
		return
	}
	e.wanted = true
	if o.call.line != nil {
		e.line = line{o.call.line, o.call.id, o.call.to.place, o.call.pressed}
	}
}

// needsLine reports whether the easel must be kept for its interaction, which
// is the only way to show what a timer or another player does to this board.
func (e *easel) needsLine() bool { return e.lineOnly && e.line.isLive() }

func (l line) isLive() bool { return l.Interaction != nil && time.Now().Before(l.Expires()) }

// answerLate answers the waiting call, if there is one, in place of its board.
func (e *easel) answerLate() {
	e.bot.painter.delay(e.unanswered)
	e.unanswered = nil
}

func (e *easel) rest(ctx context.Context, d time.Duration, wake <-chan struct{}) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-wake:
	case <-ctx.Done():
	}
}

// paint makes one attempt to bring the board up to date. After an error it is to be
// called again: after wait, or after a backoff if that is zero.
func (e *easel) paint(ctx context.Context) (wait time.Duration, err error) {
	unlock, ok, err := e.bot.store.TryLock(ctx, "board:"+strconv.FormatUint(uint64(e.game), 10))
	if err != nil {
		return 0, err
	} else if !ok {
		return lockPause, errBoardLocked
	}
	defer unlock()

	c, err := e.prepare(ctx)
	if c != nil && c.through == nil && !c.unreachable {
		var waited bool
		if waited, err = c.to.await(ctx, e.answerLate); waited && err == nil {
			c, err = e.prepare(ctx)
		}
	}
	switch {
	case err != nil:
		return 0, err
	case c == nil:
		e.wanted, e.since = false, time.Time{}
		return 0, nil
	case c.unreachable:
		e.stall(ctx)
		return 0, nil
	}
	if call := e.unanswered; call != nil && (c.through == nil || call.id != e.line.event) {
		if call.line == nil {
			call.meanwhile = "" // the board is not waiting, so it needs no toast
		}
		e.answerLate()
	}
	return e.write(ctx, c)
}

// prepare reads the newest state of the board. It returns nil if there is nothing to draw.
func (e *easel) prepare(ctx context.Context) (c *canvas, err error) {
	err = e.bot.view(ctx, func(l *ledger) {
		c = nil
		g := l.game(e.game)
		if g == nil || g.Post.Version <= max(e.drawn, g.Post.Shown) {
			return
		}
		here := l.chat(g.Place.Chat)
		if here == nil {
			c = &canvas{unreachable: true}
			return
		}
		c = &canvas{
			draft:      l.board(e.site, g, here, max(e.drawn, g.Post.Shown)),
			to:         e.site.destination(here, g.Place.Topic),
			version:    g.Post.Version,
			replaces:   messageOf(g, here),
			hadPicture: g.Post.Picture,
		}
		if g.Post.Picture && c.picture == nil && e.site.PicturesStay {
			c.replaces = ""
		}
		if e.line.isLive() && e.line.place == c.to.place && (c.replaces == "" || c.replaces == e.line.reaches) {
			c.through = e.line.Interaction
		}
		e.lineOnly = g.Post.Private || here.Visiting
		cannotPost := here.Embedded || g.Closed && !e.wanted
		c.unreachable = c.through == nil && (e.lineOnly || c.to.shut) || c.replaces == "" && cannotPost
	})
	return c, err
}

func (e *easel) write(ctx context.Context, c *canvas) (wait time.Duration, err error) {
	view, newest := e.bot.finish(c.draft), c.version
	if c.replaces == "" {
		if e.sendKey == "" {
			e.sendKey, e.sendVersion = newSendKey(), c.version
		}
		// If an earlier attempt did arrive, the platform keeps that one, and an edit must follow.
		view.Key, c.version = e.sendKey, e.sendVersion
	}
	attempt, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()
	message, err := c.to.write(attempt, c.through, c.replaces, view)
	if err != nil {
		return e.mend(ctx, c, err)
	}
	e.unanswered, e.drawn, e.wanted, e.sendKey = nil, c.version, false, ""
	if !e.since.IsZero() {
		e.bot.metrics.redraws.WithLabelValues(e.site.Name).Observe(time.Since(e.since).Seconds())
		e.since = time.Time{}
	}
	if c.through != nil {
		e.line.reaches = message
	}
	if c.replaces == "" || c.hadPicture != (view.File != nil) {
		e.record(ctx, c, message, view.File != nil)
	}
	if c.version < newest {
		return atOnce, errOutdated
	}
	return 0, nil
}

// mend deals with a failed write, and says as paint does whether to try again.
func (e *easel) mend(ctx context.Context, c *canvas, failure error) (wait time.Duration, err error) {
	wait = c.to.learn(ctx, failure, c.through != nil)
	// Where the chat refuses after all, the interaction of the command can still post the board anew.
	outOfReach := errors.Is(failure, chat.ErrRefused) && c.through == nil && e.wanted && e.line.isLive()
	switch {
	case c.replaces != "" && (errors.Is(failure, chat.ErrGone) || outOfReach):
		err = e.amend(ctx, func(g *store.Game) {
			if g.Post.Message == string(c.replaces) {
				// It may only be too old to edit, and still be pressed.
				g.Post.Retired, g.Post.Message, g.Post.Picture, g.Post.Stalled = g.Post.Message, "", false, !e.wanted
			}
		})
		if err != nil || !e.wanted {
			return 0, err
		}
		return atOnce, failure
	case !isFinal(failure):
		return wait, failure
	case c.through != nil:
		e.line = line{}
		return atOnce, failure
	}
	e.bot.log.Warn("a board waits for its next player", "game", e.game, "chat", c.to.id, "error", failure)
	e.stall(ctx)
	return 0, nil
}

// record saves which message now shows the game, and retires any other. It insists,
// since a message that is not on record would be posted again.
func (e *easel) record(ctx context.Context, c *canvas, message chat.MessageID, picture bool) {
	var retired []string
	change := func(g *store.Game) {
		retired = nil
		post := &g.Post
		if g.Place.Chat != c.to.id || g.Place.Topic != c.to.place.Topic || c.replaces != "" && post.Message != string(message) {
			return // the game was opened anew while this write was in flight
		}
		for _, old := range []string{post.Retired, post.Message} {
			if old != "" && old != string(message) && post.Address == c.to.place.Chat && !e.lineOnly {
				retired = append(retired, old)
			}
		}
		post.Message, post.Address, post.Picture, post.Retired = string(message), c.to.place.Chat, picture, ""
		post.Shown = max(post.Shown, c.version)
	}
	for retry := retryBackoff(); e.amend(ctx, change) != nil; {
		if backoff.Sleep(ctx, retry.Next()) != nil {
			return
		}
	}
	for _, old := range retired {
		e.bot.outbox.retire(c.to, chat.MessageID(old))
	}
}

// stall leaves the board as it is until a player comes back to it.
func (e *easel) stall(ctx context.Context) {
	e.wanted, e.since = false, time.Time{}
	if err := e.amend(ctx, func(g *store.Game) { g.Post.Stalled = true }); err != nil {
		e.bot.log.Debug("could not mark a board as stalled", "game", e.game, "error", err)
	}
}

func (e *easel) amend(ctx context.Context, change func(*store.Game)) error {
	return e.bot.update(ctx, func(l *ledger) {
		if g := l.game(e.game); g != nil {
			change(g)
			l.saveGame(g)
		}
	})
}
