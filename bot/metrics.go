package bot

import (
	"github.com/prometheus/client_golang/prometheus"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
)

// metrics is the bot's [prometheus.Collector].
type metrics struct {
	bot           *Bot
	delivery      *delivery.Metrics
	depth, linkUp *prometheus.Desc
}

func newMetrics(b *Bot) *metrics {
	return &metrics{
		bot: b, delivery: delivery.NewMetrics(),
		depth:  prometheus.NewDesc("chat2048_queue_depth", "Work that waits or is in hand.", []string{"queue"}, nil),
		linkUp: prometheus.NewDesc("chat2048_link_up", "Whether a connection to a platform, such as a shard, is up.", []string{"platform", "link"}, nil),
	}
}

func newEventCounter() *prometheus.CounterVec {
	return prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "chat2048_events_total", Help: "Presses, reactions and commands, by what became of them.",
	}, []string{"platform", "kind", "result"})
}

func (m *metrics) vectors() []prometheus.Collector {
	return append(m.delivery.Collectors(), m.bot.intake.events)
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
	depths := map[string]int{"events": m.bot.intake.lanes.Depth(), "hints": m.bot.coach.Hints.Depth(), "studies": m.bot.coach.Studies.Depth(), "boards": 0, "messages": 0}
	depths["ratings"], depths["checks"] = m.bot.coach.Depth()
	for _, p := range m.bot.platforms {
		boards, messages, _ := p.courier.Depth()
		depths["boards"] += boards
		depths["messages"] += messages
		for _, connection := range p.Adapter.Connections() {
			up := 0.0
			if connection.Up {
				up = 1
			}
			out <- prometheus.MustNewConstMetric(m.linkUp, prometheus.GaugeValue, up, p.Name, connection.Name)
		}
	}
	for queue, depth := range depths {
		out <- prometheus.MustNewConstMetric(m.depth, prometheus.GaugeValue, float64(depth), queue)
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
