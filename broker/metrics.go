package broker

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	dto "github.com/prometheus/client_model/go"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
)

// metrics have no label that a caller chooses.
type metrics struct {
	registry      *prometheus.Registry
	checks, plans *prometheus.HistogramVec
	ended         *prometheus.CounterVec
	lag           prometheus.Histogram
	late          prometheus.Counter

	ready, shadow, live, backlog, unpublished prometheus.Gauge
}

func newMetrics() *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(m.registry)
	seconds := func(name, help string, from float64) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(from, 2.5, 11)}
	}
	gauge := func(name, help string) prometheus.Gauge {
		return add.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	m.checks = add.NewHistogramVec(seconds("remit_check_seconds", "Time to decide a call and audit it, less any wait for a person.", 0.00025), []string{"outcome"})
	m.plans = add.NewHistogramVec(seconds("remit_plan_seconds", "Time that the model took to plan.", 0.025), []string{"outcome"})
	m.lag = add.NewHistogram(seconds("remit_revocation_lag_seconds", "Time from a task's end until its tuples were deleted.", 0.005))
	m.ended = add.NewCounterVec(prometheus.CounterOpts{Name: "remit_tasks_ended_total", Help: "Tasks that ended."}, []string{"status"})
	// A rule on a rate needs its series to be there before the first event.
	m.checks.WithLabelValues("error")
	m.plans.WithLabelValues("error")
	m.ended.WithLabelValues(string(task.Cancelled))
	m.late = add.NewCounter(prometheus.CounterOpts{Name: "remit_late_tuples_total", Help: "Tuples that the scan deleted after their task had ended."})
	m.ready = gauge("remit_ready", "1 when checks can be served.")
	m.shadow = gauge("remit_shadow", "1 when any agent is in shadow mode.")
	m.live = gauge("remit_open_tasks", "Tasks that are live or not yet cleaned up, on all replicas.")
	m.backlog = gauge("remit_revocation_backlog_seconds", "Age of the oldest ended task that still has tuples.")
	m.unpublished = gauge("remit_unpublished_events", "Events that this replica has yet to send to NATS.")
	return m
}

// AddMetrics has [Broker.Metrics] give the figures of a part outside the broker too.
func (b *Broker) AddMetrics(part prometheus.Collector) error {
	return b.metrics.registry.Register(part)
}

// Metrics gives the current figures. One that cannot be read is not a number.
func (b *Broker) Metrics(ctx context.Context, p auth.Principal) ([]*dto.MetricFamily, error) {
	if err := toObserve.require(p); err != nil {
		return nil, err
	}
	m := b.metrics
	set := func(g prometheus.Gauge, value float64, err error) {
		g.Set(value)
		if err != nil {
			g.Set(math.NaN())
		}
	}
	every, agents := b.Rules().Ceilings.Shadowed()
	truth := map[bool]float64{true: 1}
	m.shadow.Set(truth[every || len(agents) > 0])
	m.ready.Set(truth[b.Ready(ctx) == nil])
	open, since, err := b.parts.Store.Backlog(ctx)
	set(m.live, float64(open), err)
	var age time.Duration
	if !since.IsZero() {
		age = b.now().Sub(since)
	}
	set(m.backlog, age.Seconds(), err)
	last, err := b.parts.Store.LastEvent(ctx)
	set(m.unpublished, float64(max(0, last-b.published.Load())), err)
	return m.registry.Gather()
}

func observe(h *prometheus.HistogramVec, outcome string, began time.Time, err error) {
	if err != nil {
		outcome = "error"
	}
	h.WithLabelValues(outcome).Observe(time.Since(began).Seconds())
}
