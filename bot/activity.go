package bot

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"
)

// activity is the [prometheus.Collector] of how many players and groups have played lately. Counting
// reads every player, so it is done in the background, only after a scrape, and at most every 15 minutes.
type activity struct {
	bot             *Bot
	players, groups *prometheus.GaugeVec
	recount         rate.Sometimes
}

func newActivity(b *Bot) *activity {
	gauge := func(what string) *prometheus.GaugeVec {
		return prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "chat2048_active_" + what, Help: "The " + what + " that have played within the last day or week, in the whole store.",
		}, []string{"within"})
	}
	return &activity{bot: b, players: gauge("players"), groups: gauge("groups"), recount: rate.Sometimes{Interval: 15 * time.Minute}}
}

func (a *activity) Describe(out chan<- *prometheus.Desc) {
	a.players.Describe(out)
	a.groups.Describe(out)
}

// Collect waits a moment for a count that it starts. On a large store, the next scrape gets the result.
func (a *activity) Collect(out chan<- prometheus.Metric) {
	a.recount.Do(func() {
		done := make(chan struct{})
		a.bot.workers.Go(func(ctx context.Context) {
			defer close(done)
			a.count(ctx)
		})
		select {
		case <-done:
		case <-time.After(time.Second):
		}
	})
	a.players.Collect(out)
	a.groups.Collect(out)
}

func (a *activity) count(ctx context.Context) {
	hour := a.bot.games.Now().Truncate(time.Hour)
	counts, err := a.bot.options.Store.ActiveSince(ctx, hour.AddDate(0, 0, -1), hour.AddDate(0, 0, -7))
	if err != nil {
		a.bot.log.Warn("could not count the active players", "error", err)
		return
	}
	for i, within := range []string{"day", "week"} {
		a.players.WithLabelValues(within).Set(float64(counts[i].Players))
		a.groups.WithLabelValues(within).Set(float64(counts[i].Groups))
	}
}
