package approvals

import (
	"context"
	"math"

	"github.com/prometheus/client_golang/prometheus"
)

var (
	lagMetric    = prometheus.NewDesc("remit_channel_lag_seconds", "Age of the oldest event that a channel has yet to deliver.", []string{"channel"}, nil)
	queuedMetric = prometheus.NewDesc("remit_channel_queued_events", "Events in a channel's queue.", []string{"channel"}, nil)
)

func newAbandonedCounter() *prometheus.CounterVec {
	return prometheus.NewCounterVec(prometheus.CounterOpts{Name: "remit_channel_abandoned_events_total",
		Help: "Events that this replica gave up delivering."}, []string{"channel"})
}

// Describe implements prometheus.Collector.
func (d *Dispatcher) Describe(out chan<- *prometheus.Desc) {
	out <- lagMetric
	out <- queuedMetric
	d.abandoned.Describe(out)
}

// Collect implements prometheus.Collector. The gauges come from the database, so every
// replica gives the same. One that cannot be read is not a number.
func (d *Dispatcher) Collect(out chan<- prometheus.Metric) {
	for _, channel := range d.current() {
		count, since, err := d.store.ChannelBacklog(context.Background(), channel.Name())
		queued, lag := float64(count), 0.0
		switch {
		case err != nil:
			queued, lag = math.NaN(), math.NaN()
		case !since.IsZero():
			lag = max(0, d.now().Sub(since).Seconds())
		}
		out <- prometheus.MustNewConstMetric(lagMetric, prometheus.GaugeValue, lag, channel.Name())
		out <- prometheus.MustNewConstMetric(queuedMetric, prometheus.GaugeValue, queued, channel.Name())
		d.abandoned.WithLabelValues(channel.Name()) // A rule on a rate needs its series before the first event.
	}
	d.abandoned.Collect(out)
}
