package bot

import (
	"context"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// keepHouse does the work that no event asks for, until ctx ends.
func (b *Bot) keepHouse(ctx context.Context) {
	type chore struct {
		name  string
		every time.Duration
		do    func() error
		// failing keeps a lasting failure to one line of the log.
		failing bool
		last    time.Time
	}
	untouched := time.Duration(0) // at start-up, every board that is behind was left so
	chores := []*chore{
		{name: "run the timers", do: func() error { return b.runTimers(ctx) }},
		{name: "redraw the boards that are behind", every: 10 * time.Second, do: func() error {
			err := b.painter.catchUp(ctx, untouched)
			if err == nil {
				untouched = abandonedAfter
			}
			return err
		}},
		{name: "let go of idle games", every: 2 * time.Second, do: func() error {
			b.painter.settle(ctx, settleAfter)
			b.intake.presses.Tidy()
			b.hints.Tidy()
			b.studies.Tidy()
			return nil
		}},
		// Not at start-up: the platforms first deliver again what was left unconfirmed, however long ago.
		{name: "drop expired records", every: time.Minute, last: time.Now(), do: func() error { return b.store.Sweep(ctx, time.Now()) }},
	}
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for {
		for _, c := range chores {
			if time.Since(c.last) < c.every {
				continue
			}
			c.last = time.Now()
			var err error
			b.workers.Shield(func() { err = c.do() })
			if err != nil && !c.failing && ctx.Err() == nil {
				b.log.Warn("could not "+c.name, "error", err)
			}
			c.failing = err != nil
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
	}
}

// runTimers does the timed work that is due. A timer is taken in the transaction that does
// its work, so that happens once, however many processes look and whenever one dies.
func (b *Bot) runTimers(ctx context.Context) error {
	const page = 512
	var due []store.Timer
	err := b.view(ctx, func(l *ledger) {
		var err error
		due, err = l.tx.DueTimers(l.now, page)
		l.check(err)
	})
	if err != nil {
		return err
	}
	var timers errgroup.Group // side by side, they share commits
	timers.SetLimit(16)
	for _, timer := range due {
		timers.Go(func() error { return b.unasked(ctx, func(t *turn) { t.takeTimer(timer) }) })
	}
	return timers.Wait()
}

// unasked plays a turn that no event led to, and so has no chat, player or answer.
func (b *Bot) unasked(ctx context.Context, play func(*turn)) error {
	var t *turn
	err := b.update(ctx, func(l *ledger) {
		t = &turn{ledger: l, player: &store.Player{}}
		t.voice = b.words.Voice("")
		play(t)
	})
	if err == nil {
		b.carryOut(&t.outcome, time.Time{})
	}
	return err
}

func (t *turn) takeTimer(timer store.Timer) {
	taken, err := t.tx.TakeTimer(timer.Kind, timer.Subject, t.now)
	if t.check(err); !taken {
		return
	}
	id, _ := strconv.ParseUint(timer.Subject, 10, 63) // a chat's timer has no number, and needs none
	switch timer.Kind {
	case store.RoundTimer:
		t.closeRound(t.game(store.GameID(id)))
	case store.DuelTimer:
		t.expireDuel(t.duel(store.DuelID(id)))
	case store.SummaryTimer:
		t.postSummary(t.chat(timer.Place.Chat))
	}
}

// subject names a game or a duel in its timer.
func subject[ID store.GameID | store.DuelID](id ID) string { return strconv.FormatUint(uint64(id), 10) }

// announce posts a message in a place, which need not be the turn's own, in that chat's language.
func (t *turn) announce(place store.Place, compose func(words.Voice, *site) chat.View) {
	s, c := t.bot.siteOf(place.Chat), t.chat(place.Chat)
	if s != nil && c != nil {
		t.post(s.destination(c, place.Topic), draft{View: compose(s.chatVoice(c), s)})
	}
}
