package bot

import (
	"context"
	"slices"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// A board that has been behind its game for abandonedAfter is not being drawn by another process, so
// this process draws it.
const abandonedAfter = 15 * time.Second

// A chore is work that no event asks for. Without an interval, it is done every second.
type chore struct {
	name  string
	every time.Duration
	do    func(context.Context) error
	// failing says that the last run failed, so that a lasting failure is logged only once.
	failing bool
	last    time.Time
}

// keepRaceTime runs the races' clocks until ctx ends.
func (b *Bot) keepRaceTime(ctx context.Context) {
	b.repeat(ctx, &chore{name: "run the races' timers", do: b.games.RunRaceTimers})
}

// keepHouse does all other chores until ctx ends.
func (b *Bot) keepHouse(ctx context.Context) {
	minIdle := time.Duration(0) // at start-up, nobody is drawing the boards that are behind
	chores := []*chore{
		{name: "run the timers", do: b.games.RunTimers},
		{name: "redraw the boards that are behind", every: 10 * time.Second, do: func(ctx context.Context) error {
			err := b.catchUp(ctx, minIdle)
			if err == nil {
				minIdle = abandonedAfter
			}
			return err
		}},
		{name: "start the slow jobs", every: time.Hour, do: b.startSlowJobs},
		{name: "gather channels into their servers", every: 10 * time.Minute, do: b.games.MergeChannels},
		{name: "let go of idle games", do: b.tidy},
		// This does not run at start-up, when the platforms deliver old events again, and the ids of those
		// events must still be known.
		{name: "drop expired records", every: time.Minute, last: time.Now(), do: b.games.Sweep},
	}
	b.repeat(ctx, chores...)
}

// repeat does chores one after another, each at its interval, until ctx ends.
func (b *Bot) repeat(ctx context.Context, chores ...*chore) {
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
	for _, p := range b.platforms {
		p.courier.Tidy(ctx)
	}
	b.intake.presses.Tidy()
	b.coach.Hints.Tidy()
	b.coach.Studies.Tidy()
	return nil
}

// catchUp redraws the boards that are behind and that nobody has touched for the given time.
func (b *Bot) catchUp(ctx context.Context, minIdle time.Duration) error {
	const page = 256
	for after, more := store.GameID(0), true; more; {
		err := b.games.View(ctx, func(tx *ledger.Tx) {
			ids, err := tx.DB.GamesBehind(after, page)
			tx.Check(err)
			for _, id := range ids {
				after = id
				if slices.ContainsFunc(b.platforms, func(p *platform) bool { return p.courier.Holds(id) }) {
					continue
				}
				if g := tx.Game(id); g != nil && tx.Now.Sub(g.Touched).Abs() >= minIdle {
					if p := b.platformOf(g.Place.Chat); p != nil {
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
