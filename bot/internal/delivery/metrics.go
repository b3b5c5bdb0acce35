package delivery

import "github.com/prometheus/client_golang/prometheus"

// Metrics count rate-limited writes and dropped messages, and time redraws, for each platform.
type Metrics struct {
	rateLimited, dropped *prometheus.CounterVec
	redraws              *prometheus.HistogramVec
}

// NewMetrics returns metrics that are not registered anywhere.
func NewMetrics() *Metrics {
	platform := []string{"platform"}
	return &Metrics{
		rateLimited: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "chat2048_rate_limited_total", Help: "Writes that a platform refused with 429.",
		}, platform),
		dropped: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "chat2048_messages_dropped_total", Help: "Messages other than boards that found their queue full, and answers that came too late.",
		}, platform),
		redraws: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "chat2048_redraw_seconds",
			Help:    "Time from the oldest press that a redraw shows to the end of that redraw.",
			Buckets: prometheus.ExponentialBuckets(0.005, 2, 14),
		}, platform),
	}
}

// Collectors lists what is to be registered.
func (m *Metrics) Collectors() []prometheus.Collector {
	return []prometheus.Collector{m.rateLimited, m.dropped, m.redraws}
}
