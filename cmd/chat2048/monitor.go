package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"chat2048/bot"
	"chat2048/cmd/chat2048/internal/backups"
)

// readyTimeout bounds the wait for a database that has gone silent.
const readyTimeout = 2 * time.Second

// metrics holds the metrics of the process and the store. The bot adds its own to the same registry.
type metrics struct {
	registry                    *prometheus.Registry
	commitSeconds, commitWrites prometheus.Histogram
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	release, revision := buildVersion()
	add.NewGauge(prometheus.GaugeOpts{
		Name: "chat2048_build_info", Help: "Always 1. Its labels name the running build.",
		ConstLabels: prometheus.Labels{"version": release, "commit": revision},
	}).Set(1)
	return &metrics{
		registry: registry,
		commitSeconds: add.NewHistogram(prometheus.HistogramOpts{
			Name: "chat2048_commit_seconds", Help: "How long a commit to the store took.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 2, 15),
		}),
		commitWrites: add.NewHistogram(prometheus.HistogramOpts{
			Name: "chat2048_commit_writes", Help: "How many writes shared a commit.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 11),
		}),
	}
}

func (m *metrics) observeCommit(took time.Duration, writes int) {
	m.commitSeconds.Observe(took.Seconds())
	m.commitWrites.Observe(float64(writes))
}

func (m *metrics) watchBackups(daily backups.Daily) {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "chat2048_last_backup_timestamp_seconds", Help: "When the newest daily backup was made, or 0 if there is none.",
	}, func() float64 {
		_, made := daily.Newest()
		return float64(max(0, made.Unix()))
	})
}

// opsHandler serves /healthz, /readyz and /metrics on ops.listen.
func opsHandler(b *bot.Bot, m *metrics) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
		defer cancel()
		report, ready := b.Ready(ctx)
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		if !ready {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprintln(w, strings.TrimSpace(report))
	})
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	return mux
}

// healthCmd is a health check for a container that has no shell and no curl.
type healthCmd struct{}

func (healthCmd) Run(ctx context.Context, a *app) error {
	if a.cfg.Ops.Listen == "" {
		return errors.New("health needs ops.listen, as the running bot has it")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+reachable(a.cfg.Ops.Listen)+"/readyz", nil)
	if err != nil {
		return err
	}
	// The default transport would honour HTTP_PROXY, which is wrong for the bot's own address.
	client := http.Client{Timeout: 2 * readyTimeout, Transport: &http.Transport{DisableKeepAlives: true}}
	resp, err := client.Do(req)
	if err != nil {
		return fmt.Errorf("the bot does not answer: %w", err)
	}
	defer resp.Body.Close()
	if _, err := io.Copy(a.out, resp.Body); err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return errors.New("the bot is not ready")
	}
	return nil
}
