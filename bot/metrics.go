package bot

import (
	"github.com/prometheus/client_golang/prometheus"

	"chat2048/bot/internal/chat"
)

// metrics is the bot's [prometheus.Collector].
type metrics struct {
	bot                     *Bot
	events, floods, dropped *prometheus.CounterVec
	redraws                 *prometheus.HistogramVec
	depth, linkUp           *prometheus.Desc
}

func newMetrics(b *Bot) *metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		bot:     b,
		events:  counter("chat2048_events_total", "Presses, reactions and commands, by what became of them.", "platform", "kind", "result"),
		floods:  counter("chat2048_rate_limited_total", "Writes that a platform refused with 429.", "platform"),
		dropped: counter("chat2048_messages_dropped_total", "Messages other than boards that found their queue full.", "platform"),
		redraws: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "chat2048_redraw_seconds",
			Help:    "Time from the oldest press that a redraw shows to the end of that redraw.",
			Buckets: prometheus.ExponentialBuckets(0.005, 2, 14),
		}, []string{"platform"}),
		depth:  prometheus.NewDesc("chat2048_queue_depth", "Work that waits or is in hand.", []string{"queue"}, nil),
		linkUp: prometheus.NewDesc("chat2048_link_up", "Whether a connection to a platform, such as a shard, is up.", []string{"platform", "link"}, nil),
	}
}

func (m *metrics) vectors() []prometheus.Collector {
	return []prometheus.Collector{m.events, m.floods, m.dropped, m.redraws}
}

func (m *metrics) Describe(out chan<- *prometheus.Desc) {
	for _, v := range m.vectors() {
		v.Describe(out)
	}
	out <- m.depth
	out <- m.linkUp
}

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	for _, v := range m.vectors() {
		v.Collect(out)
	}
	b := m.bot
	for queue, depth := range map[string]int{
		"events": b.intake.lanes.Depth(), "messages": b.outbox.lanes.Depth(), "boards": b.painter.depth(),
		"hints": b.hints.Depth(), "studies": b.studies.Depth(),
	} {
		out <- prometheus.MustNewConstMetric(m.depth, prometheus.GaugeValue, float64(depth), queue)
	}
	for _, s := range b.sites {
		for _, link := range s.platform.Links() {
			up := 0.0
			if link.Up {
				up = 1
			}
			out <- prometheus.MustNewConstMetric(m.linkUp, prometheus.GaugeValue, up, s.Name, link.Name)
		}
	}
}

func kindLabel(k chat.EventKind) string {
	switch k {
	case chat.Typed:
		return "command"
	case chat.Pressed:
		return "press"
	case chat.Reacted:
		return "reaction"
	default:
		return "other"
	}
}
