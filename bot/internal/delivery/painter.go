package delivery

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/lanes"
	"chat2048/store"
)

// The painter keeps each board's message up to date. A board has at most one write
// in flight, and each write shows the newest state, so a burst of moves costs few edits.
// A board that waits, for a worker, a permit or another attempt, holds no goroutine.
//
// The store knows which boards are behind. The drawn version is saved only once the board has been quiet
// for a while, so a press costs one commit and not two. A crash before then costs one needless edit.
type painter struct {
	*sender
	outbox   *outbox
	attempts *lanes.Lanes[store.GameID, *board]

	mu     sync.Mutex
	boards map[store.GameID]*board
}

// A board is the painter's state for one game. The painter's lock guards every field but the
// writer, which belongs to the running attempt while the board is busy.
type board struct {
	writer boardWriter
	// next merges the redraws that no attempt has started on yet. due says that there are such redraws.
	next redraw
	due  bool
	// asked is the highest version that has been requested.
	asked uint64
	// busy says that an attempt is queued or running, and writing that it is running.
	// waiting says that the last attempt has to be repeated.
	busy, writing, waiting bool
	// held counts the redraws that wait for their answer's preface. Redraws that answer no event wait with them.
	held int
	// deferred holds the arrival times of the first and the last deferred redraw that is not drawn yet.
	deferred struct{ first, last time.Time }
	// retryAt is when the last attempt is to be repeated. It is zero while the board waits for a permit.
	retryAt   time.Time
	pauses    backoff.Backoff
	idleSince time.Time
	// saved is the version that the store knows to be shown.
	saved uint64
	// unwatch is set while the board follows what other processes do to its game.
	unwatch func()
}

// A redraw asks for a board to be brought up to date.
type redraw struct {
	version   uint64
	committed *ledger.Records
	// answer, if set, is the event that the redraw answers.
	answer *pendingAnswer
	// since is when the oldest event that the redraw shows arrived.
	since time.Time
	// deferred says that nobody is waiting for the redraw, as the game's players are in the app.
	deferred bool
	// granted says that the pacer has given the board a permit.
	granted bool
}

// A pendingAnswer is an event that waits for a board as its answer. If the board is late, it gets the notice instead.
type pendingAnswer struct {
	*Origin
	notice   string
	answered bool
}

const (
	// saveAfter is how long a board must be quiet before it is saved as shown.
	saveAfter = 5 * time.Second
	// saveBatch is how many boards one transaction saves as shown. A longer transaction would block presses.
	saveBatch = 64
	// A deferred redraw is made once its players have paused for deferPause, or after deferLimit at the latest.
	deferPause = 3 * time.Second
	deferLimit = 30 * time.Second
	// A shutdown waits for retries that are due within nearRetry. The next start redraws the other boards.
	nearRetry = time.Second
)

func newPainter(r *sender, ob *outbox) *painter {
	p := &painter{sender: r, outbox: ob, boards: map[store.GameID]*board{}}
	p.attempts = lanes.New[store.GameID](r.Workers, lanes.Limits{Workers: maxCalls}, func(ctx context.Context, one []*board) {
		p.attempt(ctx, one[0])
	})
	return p
}

// boardOf returns a game's board, adding it if need be. It returns nil if the painter is full. The
// store still lists the board as behind, so it is drawn later.
func (p *painter) boardOf(id store.GameID) *board {
	b := p.boards[id]
	if b == nil && len(p.boards) < maxWaiting {
		b = &board{pauses: backoff.ForCalls()}
		b.writer = boardWriter{sender: p.sender, outbox: p.outbox, game: id}
		b.writer.waiter.grant = func() { p.request(id, redraw{version: ledger.UnknownVersion, granted: true}) }
		p.boards[id] = b
	}
	return b
}

// request has a board brought up to date, and the redraw's event answered, if it has one.
func (p *painter) request(id store.GameID, o redraw) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.boardOf(id)
	if b == nil || b.writing {
		o.answer.acknowledge(p.outbox)
	}
	if b == nil || o.answer == nil && o.version <= b.asked {
		return
	}
	if o.version != ledger.UnknownVersion {
		b.asked = max(b.asked, o.version)
	}
	if o.deferred {
		b.deferred.last = time.Now()
		b.deferred.first = cmp.Or(b.deferred.first, b.deferred.last)
		return
	}
	if o.answer != nil {
		b.next.answer.acknowledge(p.outbox) // only the newest event can be answered by the board
	}
	p.add(b, o)
}

// hold keeps a redraw back until release is called. Redraws of that board which answer no event wait too.
func (p *painter) hold(id store.GameID, o redraw) (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.boardOf(id)
	if b == nil {
		return func() {}
	}
	b.held++
	return func() {
		p.request(id, o)
		p.mu.Lock()
		defer p.mu.Unlock()
		b.held--
		p.start(b)
	}
}

// add merges a redraw into a board's next redraw, and starts an attempt if it can.
func (p *painter) add(b *board, later redraw) {
	o := &b.next
	if !b.due || later.version >= o.version {
		o.version, o.committed = later.version, later.committed
	}
	o.answer, o.since, o.granted = cmp.Or(later.answer, o.answer), cmp.Or(o.since, later.since), o.granted || later.granted
	b.due = true
	p.start(b)
}

func (p *painter) start(b *board) {
	if b.due && !b.busy && (b.held == 0 || b.next.answer != nil) {
		b.busy = p.attempts.Force(b.writer.game, b)
	}
}

func (p *painter) attempt(ctx context.Context, b *board) {
	p.mu.Lock()
	o := b.next
	if o.version < b.asked {
		o.committed = nil
	}
	b.next, b.due, b.writing, b.deferred.first = redraw{}, false, true, time.Time{}
	p.mu.Unlock()

	var v outcome
	if ctx.Err() == nil && !p.Workers.Shield(func() { v = b.writer.paint(ctx, o) }) {
		b.writer.stall(ctx)
	}
	o.answer.acknowledge(p.outbox)
	if !v.queued {
		p.pacer.withdraw(&b.writer.waiter)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	b.busy, b.writing, b.waiting = false, false, v.queued || v.err != nil
	b.idleSince, b.retryAt = time.Now(), time.Time{}
	p.follow(b)
	switch {
	case ctx.Err() != nil:
		return
	case v.err != nil:
		p.retry(b, v)
	case !v.queued:
		b.pauses.Reset()
	}
	p.start(b)
}

// follow watches a timed game whose board only this process can write, because it holds the
// interaction. The board is then redrawn when a timer in another process changes the game.
func (p *painter) follow(b *board) {
	if b.unwatch == nil && b.writer.timed && b.writer.keepsInteraction() && p.Store.Shared() {
		b.unwatch = p.Ledger.Watch(b.writer.game, func(c ledger.Change) {
			if c.Committed == nil && c.Kind != ledger.GameMoved {
				p.request(c.Game, redraw{version: c.Version, deferred: c.InApp})
			}
		})
	}
}

// retry has a failed attempt repeated, unless a request starts another attempt first.
func (p *painter) retry(b *board, v outcome) {
	if v.wait == 0 {
		p.Log.Warn("could not draw a board", "game", b.writer.game, "error", v.err)
		v.wait = b.pauses.Next()
	}
	at := time.Now().Add(v.wait)
	b.retryAt = at
	again := func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if b.retryAt.Equal(at) {
			p.add(b, redraw{version: ledger.UnknownVersion})
		}
	}
	if v.wait > nearRetry {
		time.AfterFunc(v.wait, again)
	} else {
		p.Workers.After(v.wait, func(context.Context) { again() })
	}
}

// acknowledge answers the event with its notice, in place of the board. It does nothing if c is nil or answered.
func (c *pendingAnswer) acknowledge(ob *outbox) {
	if c != nil && !c.answered && c.responder != nil {
		c.answered = true
		ob.notify(c.Origin, c.notice)
	}
}

func (b *board) isActive() bool {
	return b.busy || b.waiting || b.held > 0 || !b.deferred.first.IsZero()
}

// tidy starts the deferred redraws that are due. It saves the drawn version of each board that has
// been idle for the time quiet, and drops the idle boards that are already saved.
func (p *painter) tidy(ctx context.Context, quiet time.Duration) {
	shown := map[store.GameID]uint64{}
	p.mu.Lock()
	now := time.Now()
	for id, b := range p.boards {
		switch {
		case !b.deferred.first.IsZero() && (now.Sub(b.deferred.last) >= deferPause || now.Sub(b.deferred.first) >= deferLimit):
			p.add(b, redraw{version: ledger.UnknownVersion})
		case b.busy || now.Sub(b.idleSince) < quiet:
		case b.writer.drawn > b.saved:
			shown[id] = b.writer.drawn
		case !b.isActive() && !b.writer.keepsInteraction():
			if b.unwatch != nil {
				b.unwatch()
			}
			delete(p.boards, id)
		}
	}
	p.mu.Unlock()

	for ids := range slices.Chunk(slices.Sorted(maps.Keys(shown)), saveBatch) {
		if err := p.saveShown(ctx, ids, shown); err != nil {
			p.Log.Debug("could not save which boards are shown", "error", err)
			return
		}
	}
}

// saveShown stores the version that each of these boards shows.
func (p *painter) saveShown(ctx context.Context, ids []store.GameID, shown map[store.GameID]uint64) error {
	err := p.Ledger.Update(ctx, func(tx *ledger.Tx) {
		tx.ExpectGames(ids...)
		for _, id := range ids {
			if g := tx.Game(id); g != nil && g.Post.Shown < shown[id] && shown[id] <= g.Post.Version {
				g.Post.Shown = shown[id]
				tx.SaveGame(g)
			}
		}
	})
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, id := range ids {
		p.boards[id].saved = shown[id]
	}
	return nil
}

func (p *painter) holds(id store.GameID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.boards[id]
	return b != nil && (b.isActive() || b.writer.drawn > b.saved)
}

func (p *painter) depth() (active, kept int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range p.boards {
		if b.isActive() {
			active++
		}
	}
	return active, len(p.boards)
}
