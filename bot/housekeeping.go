package bot

import (
	"context"
	"time"

	"chat2048/bot/internal/games"
	"chat2048/store"
)

// abandonedAfter is how long a board may be behind before no other process is taken to be drawing it.
const abandonedAfter = 15 * time.Second

// keepHouse does the work that no event asks for, until ctx ends.
func (b *Bot) keepHouse(ctx context.Context) {
	type chore struct {
		name  string
		every time.Duration
		do    func(context.Context) error
		// failing keeps a lasting failure to one line of the log.
		failing bool
		last    time.Time
	}
	untouched := time.Duration(0) // at start-up, every board that is behind was left so
	chores := []*chore{
		{name: "run the timers", do: b.tools.games.RunTimers},
		{name: "redraw the boards that are behind", every: 10 * time.Second, do: func(ctx context.Context) error {
			err := b.catchUp(ctx, untouched)
			if err == nil {
				untouched = abandonedAfter
			}
			return err
		}},
		{name: "gather channels into their servers", every: 10 * time.Minute, do: b.tools.games.GatherServers},
		{name: "let go of idle games", do: b.tidy},
		// Not at start-up: the platforms first deliver again what was left unconfirmed, however long ago.
		{name: "drop expired records", every: time.Minute, last: time.Now(), do: b.tools.games.Sweep},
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
			b.workers.Shield(func() { err = c.do(ctx) })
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

func (b *Bot) tidy(ctx context.Context) error {
	for _, p := range b.platforms.all {
		p.courier.Tidy(ctx)
	}
	b.intake.presses.Tidy()
	b.tools.hints.Tidy()
	b.tools.studies.Tidy()
	return nil
}

// catchUp redraws the boards that are behind and that nobody has touched for the given time.
func (b *Bot) catchUp(ctx context.Context, untouched time.Duration) error {
	const page = 256
	for after, more := store.GameID(0), true; more; {
		err := b.tools.games.View(ctx, func(tx *games.Tx) {
			ids := tx.GamesBehind(after, page)
			for _, id := range ids {
				if after = id; b.platforms.hold(id) {
					continue
				}
				if g := tx.Game(id); g != nil && tx.Now.Sub(g.Touched).Abs() >= untouched {
					if p := b.platforms.of(g.Place.Chat); p != nil {
						p.courier.CatchUp(id)
					}
				}
			}
			more = len(ids) == page
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// hold reports whether a board is in hand on any of the platforms.
func (ps *platforms) hold(id store.GameID) bool {
	for _, p := range ps.all {
		if p.courier.Holds(id) {
			return true
		}
	}
	return false
}
