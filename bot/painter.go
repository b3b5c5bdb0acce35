package bot

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/store"
)

// The painter keeps each board's message up with its game. A board has at most one write
// in flight, and each write shows the newest state, so a burst of moves costs few edits.
//
// The store knows which boards are behind. That a board has caught up is saved only once
// it has been quiet for a while: a crash before then costs one needless edit, and a press
// costs one commit and not two.
type painter struct {
	bot *Bot

	mu     sync.Mutex
	easels map[store.GameID]*easel
}

// A boardCall is an event that is answered with a board.
type boardCall struct {
	origin
	meanwhile string
	answered  bool
}

const (
	// maxEasels bounds the boards in hand. One that finds no room stays behind until catchUp finds it.
	maxEasels = 20000
	// settleAfter is how long a board must be quiet before it is saved as shown.
	settleAfter = 5 * time.Second
	// settleBatch keeps the transactions that do so from holding up presses.
	settleBatch = 64
	// abandonedAfter is how long a board may be behind before no other process is taken to be drawing it.
	abandonedAfter = 15 * time.Second
)

func newPainter(b *Bot) *painter { return &painter{bot: b, easels: map[store.GameID]*easel{}} }

// request has a board brought up to date, and its call answered, if there is one. It does not block.
func (p *painter) request(ref boardRef, call *boardCall, since time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	e := p.easels[ref.game]
	if e == nil {
		if len(p.easels) >= maxEasels {
			p.delay(call)
			return
		}
		e = &easel{bot: p.bot, boardRef: ref, wake: make(chan struct{}, 1)}
		p.easels[ref.game] = e
	}
	e.next.requested = true
	if e.next.since.IsZero() {
		e.next.since = since
	}
	if call != nil {
		e.next.call = call
	}
	if e.busy {
		p.delay(call)
		select {
		case e.wake <- struct{}{}:
		default:
		}
		return
	}
	e.busy = p.bot.workers.Go(func(ctx context.Context) { p.work(ctx, e) })
	if call != nil && !call.answered {
		e.unanswered = call
	}
}

// delay answers a call whose board is not drawn at once.
func (p *painter) delay(call *boardCall) {
	if call != nil && !call.answered && call.responder != nil {
		p.bot.outbox.notify(&call.origin, call.meanwhile)
	}
}

func (p *painter) work(ctx context.Context, e *easel) {
	for retry := retryBackoff(); p.nextOrder(ctx, e); {
		var wait time.Duration
		var err error
		if !p.bot.workers.Shield(func() { wait, err = e.paint(ctx) }) {
			e.stall(ctx)
		}
		e.answerLate()
		if e.unfinished = err != nil; err == nil {
			retry.Reset()
			continue
		}
		if wait == 0 {
			p.bot.log.Warn("could not draw a board", "game", e.game, "error", err)
			e.rest(ctx, retry.Next(), e.wake)
		} else {
			e.rest(ctx, wait, nil)
		}
	}
}

// nextOrder takes up the requests that have come, or ends the easel's work if there is nothing to do.
func (p *painter) nextOrder(ctx context.Context, e *easel) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() != nil || !e.next.requested && !e.unfinished {
		e.busy, e.idleSince = false, time.Now()
		return false
	}
	e.takeOrder(e.next)
	e.next = order{}
	select {
	case <-e.wake:
	default:
	}
	return true
}

// settle saves as shown the boards that have been quiet for a while, and lets go of them.
func (p *painter) settle(ctx context.Context, quiet time.Duration) {
	shown := map[store.GameID]uint64{}
	p.mu.Lock()
	for id, e := range p.easels {
		if !e.busy && time.Since(e.idleSince) >= quiet && e.drawn > e.saved {
			shown[id] = e.drawn
		}
	}
	p.mu.Unlock()

	for ids := range slices.Chunk(slices.Sorted(maps.Keys(shown)), settleBatch) {
		err := p.bot.update(ctx, func(l *ledger) {
			for _, id := range ids {
				if g := l.game(id); g != nil && g.Post.Shown < shown[id] && shown[id] <= g.Post.Version {
					g.Post.Shown = shown[id]
					l.saveGame(g)
				}
			}
		})
		if err != nil {
			p.bot.log.Debug("could not save which boards are shown", "error", err)
			return
		}
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.easels, func(id store.GameID, e *easel) bool {
		e.saved = max(e.saved, shown[id])
		return !e.busy && time.Since(e.idleSince) >= quiet && e.drawn <= e.saved && !e.needsLine()
	})
}

// catchUp redraws the boards that are behind and that nobody has touched for the given time.
func (p *painter) catchUp(ctx context.Context, untouched time.Duration) error {
	const page = 256
	for after, more := store.GameID(0), true; more; {
		var ids []store.GameID
		var behind []boardRef
		err := p.bot.view(ctx, func(l *ledger) {
			var err error
			ids, err = l.tx.GamesBehind(after, page)
			l.check(err)
			for _, id := range ids {
				if p.holds(id) {
					continue
				}
				if g := l.game(id); g != nil && l.now.Sub(g.Touched) >= untouched {
					behind = append(behind, boardRef{p.bot.siteOf(g.Place.Chat), id})
				}
			}
		})
		if err != nil {
			return err
		}
		for _, ref := range behind {
			if ref.site != nil {
				p.request(ref, nil, time.Time{})
			}
		}
		if more = len(ids) == page; more {
			after = ids[page-1]
		}
	}
	return nil
}

// holds reports whether a board is being drawn here, or has been and is not yet settled.
func (p *painter) holds(id store.GameID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	e := p.easels[id]
	return e != nil && (e.busy || e.drawn > e.saved)
}

func (p *painter) depth() (busy int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range p.easels {
		if e.busy {
			busy++
		}
	}
	return busy
}

// messageOf returns the message that shows a game, or none if the chat has moved away from it.
func messageOf(g *store.Game, c *store.Chat) chat.MessageID {
	if g.Post.Address != c.Address {
		return ""
	}
	return chat.MessageID(g.Post.Message)
}
