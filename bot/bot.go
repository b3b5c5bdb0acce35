// Package bot wires chat2048 together, and takes events in: in order, and exactly once.
//
// An event waits in its place's lane (intake.go), and is then handled by package commands inside one
// transaction. After the commit, package delivery gives the answer, and jobs.go passes on the
// transaction's changes and jobs. Players in the app come in through door.go.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/commands"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/bot/internal/workers"
	"chat2048/engine/solver"
	"chat2048/render"
	"chat2048/store"
)

// Options configure a [Bot]. Only Store is required.
type Options struct {
	Store   *store.Store
	Log     *slog.Logger
	Metrics prometheus.Registerer
	// Style is the default style of a board: auto, text, emoji, picture or animated.
	Style string
	// Pacing keeps writes within each platform's rate limits, and each player to about 20 presses a second.
	Pacing bool
	// BackupDays is how long the bot's own backups last, or zero if it makes none. The command `privacy`
	// shows this to players.
	BackupDays int
	// TimeZone is where midnight starts the day's puzzle and leaderboards. Nil is UTC.
	TimeZone *time.Location

	// These are for tests: to fix the clock and the tiles, to skip the coach's search, and to share parsed catalogs.
	Sources *ledger.Sources
	Solver  coach.Solver
	Words   *words.Catalog
}

// A Bot plays 2048 on any number of platforms, with one store.
type Bot struct {
	options   Options
	log       *slog.Logger
	workers   *workers.Group
	games     *games.Service
	coach     *coach.Coach
	renderer  *render.Renderer
	intake    *intake
	metrics   *metrics
	platforms []*platform
	// memberChecks runs the jobs that ask a platform who is in a group.
	memberChecks *lanes.Lanes[ledger.Job, lanes.Task]
}

// shutdownTimeout is how long the work under way may take once the bot is told to stop.
const shutdownTimeout = 4 * time.Second

// New returns a bot with no platform.
func New(o Options) (*Bot, error) {
	o.Style = cmp.Or(o.Style, views.StyleAuto)
	if !slices.Contains(views.Styles(), o.Style) {
		return nil, fmt.Errorf("the style %q is not one of %s", o.Style, strings.Join(views.Styles(), ", "))
	}
	if o.Words == nil {
		catalog, err := words.Load()
		if err != nil {
			return nil, err
		}
		o.Words = catalog
	}
	if o.Solver == nil {
		o.Solver = solver.New()
	}
	log := cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	b := &Bot{options: o, log: log, workers: workers.New(log), renderer: render.New(), games: games.New(o.Store, delivery.Boards{}, log, o.Sources)}
	b.coach = coach.New(o.Solver, b.games.Ledger, b.workers, log)
	b.games.Advisor = b.coach.Advise
	b.intake = newIntake(b.games.Ledger, b.workers, log, o.Pacing)
	b.memberChecks = lanes.OfTasks[ledger.Job](b.workers, lanes.Limits{PerLane: 1, Total: 4096, Workers: 8})
	b.metrics = newMetrics(b)
	b.games.Consume(b.redraw, b.startJob)
	if o.Metrics != nil {
		if err := errors.Join(o.Metrics.Register(b.metrics), o.Metrics.Register(newActivity(b))); err != nil {
			return nil, fmt.Errorf("register the metrics: %w", err)
		}
	}
	return b, nil
}

// Add gives the bot a platform to play on: one of the adapters in this folder. Call it before [Bot.Run].
func (b *Bot) Add(adapter chat.Platform) {
	o := b.options
	v := &views.Platform{Traits: adapter.Traits(), Adapter: adapter, Words: o.Words, Renderer: b.renderer, Ledger: b.games.Ledger, DefaultStyle: o.Style}
	courier := delivery.New(delivery.Options{
		Platform: adapter, Compose: v.Board, Ledger: b.games.Ledger, Store: o.Store,
		Workers: b.workers, Log: b.log, Metrics: b.metrics.delivery, Pacing: o.Pacing,
	})
	b.platforms = append(b.platforms, &platform{Platform: v, Handler: commands.New(v, b.games, b.coach, o.BackupDays), courier: courier, bot: b})
}

// Run plays until ctx ends or a platform fails for good, as it does with a refused token.
// It then finishes the work under way. A bot runs once.
func (b *Bot) Run(ctx context.Context) error {
	retry := backoff.Retry{Pausing: func(err error, _ time.Duration) { b.log.Warn("could not read the calendar", "error", err) }}
	_ = retry.Do(ctx, func(ctx context.Context) error { // it fails only once ctx has ended
		return b.games.SetTimeZone(ctx, b.options.TimeZone)
	})
	group, running := errgroup.WithContext(ctx)
	for _, p := range b.platforms {
		group.Go(func() error { return p.Adapter.Run(running, p) })
	}
	for _, loop := range []func(context.Context){b.keepHouse, b.keepRaceTime, b.games.Listen} {
		group.Go(func() error {
			loop(running)
			return nil
		})
	}
	err := group.Wait()

	b.workers.Stop(shutdownTimeout)
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	for _, p := range b.platforms {
		p.courier.Close(closing)
	}
	return err
}

// Ready reports whether the store takes writes and every link to a platform is up, and returns a line about each of them.
func (b *Bot) Ready(ctx context.Context) (report string, ok bool) {
	lines, ok := []string{"store: ok"}, true
	if err := b.options.Store.Ping(ctx); err != nil {
		lines[0], ok = "store: "+err.Error(), false
	}
	for _, p := range b.platforms {
		for _, connection := range p.Adapter.Connections() {
			state := "ok"
			if !connection.Up {
				state, ok = strings.TrimSuffix("down: "+connection.Trouble, ": "), false
			}
			lines = append(lines, fmt.Sprintf("%s %s: %s", p.Name, connection.Name, state))
		}
	}
	return strings.Join(lines, "\n"), ok
}

// Forget deletes a player's data, as `privacy` does when they ask. It works whether or not
// the bot is running, and fails with [store.ErrNoPlayer] for a player who is not known.
// If it is cut short, calling it again does the rest.
func (b *Bot) Forget(ctx context.Context, id store.PlayerID) error { return b.games.Forget(ctx, id) }

// Unrank takes a player off every leaderboard, or puts them back, and returns how many entries it moved.
// It works whether or not the bot is running, and deleting the player's data does not put them back.
func (b *Bot) Unrank(ctx context.Context, id store.PlayerID, off bool) (moved int, err error) {
	err = b.games.Update(ctx, func(tx *ledger.Tx) { moved = games.UnrankEverywhere(tx, id, off) })
	return moved, err
}
