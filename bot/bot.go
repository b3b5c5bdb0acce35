// Package bot is the platform-neutral core of chat2048: events in, views out.
//
// An event waits in its chat's lane (intake.go). It is then played as a turn inside one
// store transaction (turn.go), by the feature that it names (routes.go). A turn does no
// I/O of its own: it leaves an outcome, which is carried out after the commit
// (outcome.go). Boards are drawn apart from all this, newest state first (painter.go).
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

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/quota"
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
}

// A Bot plays 2048 on any number of platforms, with one store.
type Bot struct {
	options Options
	store   *store.Store
	log     *slog.Logger
	metrics *metrics
	words   *words.Catalog
	routes  routes
	sites   []*site

	workers *workers.Group
	intake  *intake
	outbox  *outbox
	painter *painter

	renderer *render.Renderer
	solver   *solver.Solver
	// drawing bounds the pictures of boards that are drawn at once.
	drawing chan struct{}
	// Hints have a pool of their own, so that they never wait behind the
	// reviews, replays and exports in studies.
	hints, studies *quota.Pool
}

// shutdownPatience is how long the work in hand may take once the bot is told to stop.
const shutdownPatience = 4 * time.Second

// New returns a bot with no platform.
func New(options Options) (*Bot, error) {
	options.Style = cmp.Or(options.Style, styleAuto)
	if !slices.Contains(styles(), options.Style) {
		return nil, fmt.Errorf("the style %q is not one of %s", options.Style, strings.Join(styles(), ", "))
	}
	catalog, err := words.Load()
	if err != nil {
		return nil, err
	}
	log := cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	cores := runtime.GOMAXPROCS(0)
	b := &Bot{
		options:  options,
		store:    options.Store,
		log:      log,
		words:    catalog,
		routes:   newRoutes(),
		workers:  workers.New(log),
		renderer: render.New(),
		solver:   solver.New(),
		drawing:  make(chan struct{}, cores),
		hints:    quota.NewPool(poolWorkers(cores), 32, quota.NewAllowance(time.Second, 10)),
		studies:  quota.NewPool(poolWorkers(cores), 16, quota.NewAllowance(10*time.Second, 6)),
	}
	b.intake, b.outbox, b.painter, b.metrics = newIntake(b), newOutbox(b), newPainter(b), newMetrics(b)
	if options.Metrics != nil {
		if err := options.Metrics.Register(b.metrics); err != nil {
			return nil, fmt.Errorf("register the metrics: %w", err)
		}
	}
	return b, nil
}

// Add gives the bot a platform to play on: one of the adapters in this folder. Call it before [Bot.Run].
func (b *Bot) Add(p chat.Platform) {
	b.sites = append(b.sites, &site{bot: b, platform: p, Traits: p.Traits()})
}

// Run plays until ctx ends or a platform fails for good, as it does with a refused token.
// It then finishes the work in hand. A bot runs once.
func (b *Bot) Run(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	for _, s := range b.sites {
		group.Go(func() error { return s.platform.Run(running, s) })
	}
	group.Go(func() error {
		b.keepHouse(running)
		return nil
	})
	err := group.Wait()

	b.workers.Stop(shutdownPatience)
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	b.painter.settle(closing, 0)
	return err
}

// Ready reports whether the store takes writes and every link to a platform is up, with a line on each.
func (b *Bot) Ready(ctx context.Context) (report string, ok bool) {
	lines, ok := []string{"store: ok"}, true
	if err := b.store.Ping(ctx); err != nil {
		lines[0], ok = "store: "+err.Error(), false
	}
	for _, s := range b.sites {
		for _, link := range s.platform.Links() {
			state := "ok"
			if !link.Up {
				state, ok = strings.TrimSuffix("down: "+link.Trouble, ": "), false
			}
			lines = append(lines, fmt.Sprintf("%s %s: %s", s.Name, link.Name, state))
		}
	}
	return strings.Join(lines, "\n"), ok
}

// siteOf returns the platform that a chat is on, or nil if this process does not serve it.
func (b *Bot) siteOf(id store.ChatID) *site {
	name, _, _ := strings.Cut(string(id), ":")
	for _, s := range b.sites {
		if s.Name == name {
			return s
		}
	}
	return nil
}

// poolWorkers leaves most of the cores to presses, whatever the pools are asked to do.
func poolWorkers(cores int) int { return max(1, cores/4) }
