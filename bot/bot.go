// Package bot is the conversation of chat2048, on any platform: events in, views out.
//
// An event waits in its chat's lane (intake.go). It is then played as a turn inside one transaction
// (turn.go), by the feature that it names (routes.go). A feature asks package games for an action,
// puts the result or the refusal into words, and returns that as its answer. It does no I/O: after
// the commit, package delivery gives the answer, and draws the boards that have changed.
package bot

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/quota"
	"chat2048/bot/internal/typed"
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
	// Pacing holds writes to each platform's pace, and each player to about 20 presses a second.
	Pacing bool
	// BackupDays is how long the bot's own backups last, or zero if it makes none. Players are told.
	BackupDays int
	// TimeZone is where midnight starts the day's puzzle and leaderboards. Nil is UTC.
	TimeZone *time.Location
	// Sources lets this module's tests fix the clock and the tiles.
	Sources *games.Sources
}

// A Bot plays 2048 on any number of platforms, with one store.
type Bot struct {
	options   Options
	log       *slog.Logger
	workers   *workers.Group
	tools     *tools
	intake    *intake
	platforms *platforms
	metrics   *metrics
}

// tools are what the features work with, on every platform.
type tools struct {
	games    *games.Service
	words    *words.Catalog
	renderer *render.Renderer
	solver   *solver.Solver
	// Hints have a pool of their own, so that they never wait behind the
	// reviews, replays and exports in studies.
	hints, studies *quota.Pool
	vocabulary     typed.Vocabulary
	routes         routes
	defaultStyle   string
	backupDays     int
}

// shutdownPatience is how long the work in hand may take once the bot is told to stop.
const shutdownPatience = 4 * time.Second

// New returns a bot with no platform.
func New(options Options) (*Bot, error) {
	style := cmp.Or(options.Style, styleAuto)
	if !slices.Contains(styles(), style) {
		return nil, fmt.Errorf("the style %q is not one of %s", style, strings.Join(styles(), ", "))
	}
	catalog, err := words.Load()
	if err != nil {
		return nil, err
	}
	log := cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	b := &Bot{options: options, log: log, workers: workers.New(log), platforms: &platforms{}, tools: &tools{
		games:        games.New(games.Options{Store: options.Store, Log: log, Sources: options.Sources}),
		words:        catalog,
		renderer:     render.New(),
		solver:       solver.New(),
		hints:        quota.NewPool(poolWorkers(), 32, quota.NewAllowance(time.Second, 10)),
		studies:      quota.NewPool(poolWorkers(), 16, quota.NewAllowance(10*time.Second, 6)),
		vocabulary:   newVocabulary(catalog),
		routes:       newRoutes(),
		defaultStyle: style,
		backupDays:   options.BackupDays,
	}}
	b.intake = newIntake(b.tools.games, b.workers, log, options.Pacing)
	b.metrics = newMetrics(b.intake, b.platforms, b.tools)
	b.tools.games.Consume(newFollower(b.platforms, b.tools, b.workers, log).follow)
	if options.Metrics != nil {
		if err := options.Metrics.Register(b.metrics); err != nil {
			return nil, fmt.Errorf("register the metrics: %w", err)
		}
	}
	return b, nil
}

// Add gives the bot a platform to play on: one of the adapters in this folder. Call it before [Bot.Run].
func (b *Bot) Add(adapter chat.Platform) {
	p := &platform{Traits: adapter.Traits(), tools: b.tools, adapter: adapter}
	p.courier = delivery.New(delivery.Options{
		Platform: adapter, Compose: p.composeBoard, Games: b.tools.games, Store: b.options.Store,
		Workers: b.workers, Log: b.log, Metrics: b.metrics.delivery, Pacing: b.options.Pacing,
	})
	b.platforms.all = append(b.platforms.all, p)
}

// Run plays until ctx ends or a platform fails for good, as it does with a refused token.
// It then finishes the work in hand. A bot runs once.
func (b *Bot) Run(ctx context.Context) error {
	retry := backoff.Retry{Pausing: func(err error, _ time.Duration) { b.log.Warn("could not read the calendar", "error", err) }}
	_ = retry.Do(ctx, func(ctx context.Context) error { // it fails only once ctx has ended
		return b.tools.games.KeepTimeIn(ctx, b.options.TimeZone)
	})
	group, running := errgroup.WithContext(ctx)
	for _, p := range b.platforms.all {
		group.Go(func() error { return p.adapter.Run(running, core{p, b.intake, b.options.Store}) })
	}
	group.Go(func() error {
		b.keepHouse(running)
		return nil
	})
	group.Go(func() error {
		b.tools.games.Listen(running)
		return nil
	})
	err := group.Wait()

	b.workers.Stop(shutdownPatience)
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	for _, p := range b.platforms.all {
		p.courier.Close(closing)
	}
	return err
}

// Ready reports whether the store takes writes and every link to a platform is up, with a line on each.
func (b *Bot) Ready(ctx context.Context) (report string, ok bool) {
	lines, ok := []string{"store: ok"}, true
	if err := b.options.Store.Ping(ctx); err != nil {
		lines[0], ok = "store: "+err.Error(), false
	}
	for _, p := range b.platforms.all {
		for _, link := range p.adapter.Links() {
			state := "ok"
			if !link.Up {
				state, ok = strings.TrimSuffix("down: "+link.Trouble, ": "), false
			}
			lines = append(lines, fmt.Sprintf("%s %s: %s", p.Name, link.Name, state))
		}
	}
	return strings.Join(lines, "\n"), ok
}

// Forget deletes a player's data, as `privacy` does when they ask. It works whether or not
// the bot is running, and fails with [store.ErrNoPlayer] for a player who is not known.
// If it is cut short, calling it again does the rest.
func (b *Bot) Forget(ctx context.Context, id store.PlayerID) error {
	return b.tools.games.Forget(ctx, id)
}

// Unrank takes a player off every leaderboard, or puts them back, and counts the entries that this
// moves. It works whether or not the bot is running, and deleting the player's data does not lift it.
func (b *Bot) Unrank(ctx context.Context, id store.PlayerID, off bool) (moved int, err error) {
	return b.tools.games.Unrank(ctx, id, off)
}

// poolWorkers leaves most of the cores to presses, whatever the pools are asked to do.
func poolWorkers() int { return max(1, runtime.GOMAXPROCS(0)/4) }
