package delivery

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/lanes"
	"chat2048/store"
)

// The painter keeps each board's message up with its game. A board has at most one write
// in flight, and each write shows the newest state, so a burst of moves costs few edits.
// A board that waits, for a worker, a turn or another attempt, holds no goroutine.
//
// The store knows which boards are behind. That a board has caught up is saved only once
// it has been quiet for a while: a crash before then costs one needless edit, and a press
// costs one commit and not two.
type painter struct {
	*route
	outbox   *outbox
	attempts *lanes.Lanes[store.GameID, *board]

	mu     sync.Mutex
	boards map[store.GameID]*board
}

// A board is the painter's schedule for one game. The painter's lock guards all but its writer,
// which belongs to the attempt while it is busy.
type board struct {
	writer boardWriter
	// next sums up the requests that no attempt has taken up yet, if due.
	next order
	due  bool
	// asked is the highest version that has been requested.
	asked uint64
	// busy says that an attempt is queued or under way, and writing that it is under way.
	// waiting says that the last one has to be repeated.
	busy, writing, waiting bool
	// held counts the calls that are still to come, and for which other requests wait.
	held int
	// putOff is when the first and the last leisurely request came that are not drawn yet.
	putOff struct{ first, last time.Time }
	// retryAt is when the last attempt is to be repeated, unless it waits for a turn.
	retryAt   time.Time
	pauses    backoff.Backoff
	idleSince time.Time
	saved     uint64
}

// An order asks for a board to be brought up to date.
type order struct {
	version   uint64
	committed *games.Records
	call      *boardCall
	// since is when the oldest event behind it arrived.
	since time.Time
	// leisurely says that nobody is waiting for it.
	leisurely bool
	// granted says that the chat's turn has come.
	granted bool
}

// A boardCall is an event that is answered with a board.
type boardCall struct {
	*Origin
	interimNotice string
	answered      bool
}

const (
	// settleAfter is how long a board must be quiet before it is saved as shown.
	settleAfter = 5 * time.Second
	// settleBatch keeps the transactions that do so from holding up presses.
	settleBatch = 64
	// A leisurely order is drawn once its players have paused, or it is this old.
	leisurePause = 3 * time.Second
	leisureLimit = 30 * time.Second
	// nearRetry is the longest wait for another attempt that holds up a stop. The next start catches up with the others.
	nearRetry = time.Second
)

func newPainter(r *route, ob *outbox) *painter {
	p := &painter{route: r, outbox: ob, boards: map[store.GameID]*board{}}
	p.attempts = lanes.New[store.GameID](r.Workers, lanes.Limits{Workers: maxCalls}, func(ctx context.Context, one []*board) {
		p.attempt(ctx, one[0])
	})
	return p
}

// boardOf returns nil if there is no room. The board then stays behind, until it is caught up with.
func (p *painter) boardOf(id store.GameID) *board {
	b := p.boards[id]
	if b == nil && len(p.boards) < maxWaiting {
		b = &board{pauses: backoff.ForCalls()}
		b.writer = boardWriter{route: p.route, outbox: p.outbox, game: id}
		b.writer.ticket.grant = func() { p.request(id, order{version: games.UnknownVersion, granted: true}) }
		p.boards[id] = b
	}
	return b
}

// request has a board brought up to date, and the order's call answered, if it has one.
func (p *painter) request(id store.GameID, o order) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.boardOf(id)
	if b == nil || b.writing {
		o.call.answerLate(p.outbox)
	}
	if b == nil || o.call == nil && o.version <= b.asked {
		return
	}
	if o.version != games.UnknownVersion {
		b.asked = max(b.asked, o.version)
	}
	if o.leisurely {
		b.putOff.last = time.Now()
		b.putOff.first = cmp.Or(b.putOff.first, b.putOff.last)
		return
	}
	if o.call != nil {
		b.next.call.answerLate(p.outbox) // only the newest can be answered by the board
	}
	p.add(b, o)
}

// hold keeps an order back until release is called, and with it all that have no call.
func (p *painter) hold(id store.GameID, o order) (release func()) {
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

// add makes a board's next order stand for a later one too, and starts on it if it can.
func (p *painter) add(b *board, later order) {
	o := &b.next
	if !b.due || later.version >= o.version {
		o.version, o.committed = later.version, later.committed
	}
	o.call, o.since, o.granted = cmp.Or(later.call, o.call), cmp.Or(o.since, later.since), o.granted || later.granted
	b.due = true
	p.start(b)
}

func (p *painter) start(b *board) {
	if b.due && !b.busy && (b.held == 0 || b.next.call != nil) {
		b.busy = p.attempts.Force(b.writer.game, b)
	}
}

func (p *painter) attempt(ctx context.Context, b *board) {
	p.mu.Lock()
	o := b.next
	if o.version < b.asked {
		o.committed = nil
	}
	b.next, b.due, b.writing, b.putOff.first = order{}, false, true, time.Time{}
	p.mu.Unlock()

	var v verdict
	if ctx.Err() == nil && !p.Workers.Shield(func() { v = b.writer.paint(ctx, o) }) {
		b.writer.stall(ctx)
	}
	o.call.answerLate(p.outbox)
	if !v.inLine {
		p.pacer.withdraw(&b.writer.ticket)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	b.busy, b.writing, b.waiting = false, false, v.inLine || v.err != nil
	b.idleSince, b.retryAt = time.Now(), time.Time{}
	switch {
	case ctx.Err() != nil:
		return
	case v.err != nil:
		p.retry(b, v)
	case !v.inLine:
		b.pauses.Reset()
	}
	p.start(b)
}

// retry has a failed attempt repeated, unless a request leads to another first.
func (p *painter) retry(b *board, v verdict) {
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
			p.add(b, order{version: games.UnknownVersion})
		}
	}
	if v.wait > nearRetry {
		time.AfterFunc(v.wait, again)
	} else {
		p.Workers.After(v.wait, func(context.Context) { again() })
	}
}

// answerLate answers a call, if there is one and it still waits, in place of its board.
func (c *boardCall) answerLate(ob *outbox) {
	if c != nil && !c.answered && c.responder != nil {
		c.answered = true
		ob.notify(c.Origin, c.interimNotice)
	}
}

func (b *board) isInHand() bool { return b.busy || b.waiting || b.held > 0 || !b.putOff.first.IsZero() }

func (p *painter) tidy(ctx context.Context, quiet time.Duration) {
	shown := map[store.GameID]uint64{}
	p.mu.Lock()
	now := time.Now()
	for id, b := range p.boards {
		switch {
		case !b.putOff.first.IsZero() && (now.Sub(b.putOff.last) >= leisurePause || now.Sub(b.putOff.first) >= leisureLimit):
			p.add(b, order{version: games.UnknownVersion})
		case b.busy || now.Sub(b.idleSince) < quiet:
		case b.writer.drawn > b.saved:
			shown[id] = b.writer.drawn
		case !b.isInHand() && !b.writer.keepsInteraction():
			delete(p.boards, id)
		}
	}
	p.mu.Unlock()

	for ids := range slices.Chunk(slices.Sorted(maps.Keys(shown)), settleBatch) {
		if err := p.settle(ctx, ids, shown); err != nil {
			p.Log.Debug("could not save which boards are shown", "error", err)
			return
		}
	}
}

// settle saves the version that each of these boards shows.
func (p *painter) settle(ctx context.Context, ids []store.GameID, shown map[store.GameID]uint64) error {
	err := p.Games.Update(ctx, func(tx *games.Tx) {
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
	return b != nil && (b.isInHand() || b.writer.drawn > b.saved)
}

func (p *painter) depth() (inHand, kept int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range p.boards {
		if b.isInHand() {
			inHand++
		}
	}
	return inHand, len(p.boards)
}
