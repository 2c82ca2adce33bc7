package approvals

import (
	"context"
	"crypto/rand"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/remit/remit/broker/store"
)

// A lease outlasts a renewal that stalls, and the few seconds by which replicas' clocks differ.
const (
	leaseLength = 15 * time.Second
	renewEvery  = 2 * time.Second
	// renewAloneEvery is for a database with no other replica, where a lease only shows that a channel is in use.
	renewAloneEvery = time.Minute
)

// Dispatcher serves channels. Each has its own cursor, queue and lease, so that one
// replica sends on it and no channel waits for another.
type Dispatcher struct {
	store *store.Store
	now   func() time.Time
	log   *slog.Logger

	mu       sync.Mutex
	channels []Channel
	replaced chan struct{}

	abandoned *prometheus.CounterVec
}

// NewDispatcher makes a dispatcher with no channels.
func NewDispatcher(record *store.Store, now func() time.Time, log *slog.Logger) *Dispatcher {
	return &Dispatcher{store: record, now: now, log: log, replaced: make(chan struct{}, 1), abandoned: newAbandonedCounter()}
}

// Prepare gives each new channel a cursor, so that it gets every later event and no earlier one.
func (d *Dispatcher) Prepare(channels []Channel) error {
	for _, channel := range channels {
		if err := d.store.AddChannel(channel.Name(), d.now()); err != nil {
			return err
		}
	}
	return nil
}

// Use replaces the channels with prepared ones.
func (d *Dispatcher) Use(channels []Channel) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.channels = channels
	select {
	case d.replaced <- struct{}{}:
	default:
	}
}

func (d *Dispatcher) current() []Channel {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.channels
}

// Run serves the channels until the context ends.
func (d *Dispatcher) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		select {
		case <-d.replaced: // The channels that are read next include this replacement.
		default:
		}
		channels := d.current()
		serving, stop := context.WithCancel(ctx)
		var group sync.WaitGroup
		for _, channel := range channels {
			group.Go(func() { channel.Listen(serving) })
			group.Go(func() { d.compete(serving, channel) })
		}
		group.Go(func() { d.forgetRemoved(serving, channels) })
		select {
		case <-d.replaced:
		case <-ctx.Done():
		}
		stop()
		group.Wait()
	}
	return nil
}

// compete sends on a channel whenever this replica can get its lease.
func (d *Dispatcher) compete(ctx context.Context, channel Channel) {
	holder := rand.Text()
	for {
		if d.lease(channel, holder) {
			d.hold(ctx, channel, holder)
		}
		if !sleep(ctx, renewEvery) {
			return
		}
	}
}

// hold sends on a channel until its lease is lost or the context ends.
func (d *Dispatcher) hold(ctx context.Context, channel Channel, holder string) {
	log := d.log.With("channel", channel.Name())
	log.Info("this replica sends on the channel")
	sending, stop := context.WithCancel(ctx)
	var group sync.WaitGroup
	group.Go(func() { newSender(d, channel, log).run(sending) })
	interval := renewAloneEvery
	if d.store.Shared() {
		interval = renewEvery
	}
	for held := true; held; {
		held = sleep(ctx, interval) && d.lease(channel, holder)
	}
	stop()
	group.Wait()
	_ = d.store.ReleaseChannel(channel.Name(), holder) // Otherwise the lease runs out.
}

func (d *Dispatcher) lease(channel Channel, holder string) bool {
	now := d.now()
	leased, err := d.store.LeaseChannel(channel.Name(), holder, now, now.Add(leaseLength))
	if err != nil {
		d.log.Warn("could not lease a channel; will try again", "channel", channel.Name(), "error", err)
	}
	return leased
}

// forgetRemoved drops the cursors of channels that have left the config, so that they do not hold
// events back from retention. It waits for days, since replicas do not all reload at once.
func (d *Dispatcher) forgetRemoved(ctx context.Context, kept []Channel) {
	for running := true; running; running = sleep(ctx, time.Hour) {
		names, _ := d.store.UnservedChannels(ctx, d.now().Add(-retryFor)) // After an error, the next round does the work.
		for _, name := range names {
			if slices.ContainsFunc(kept, func(c Channel) bool { return c.Name() == name }) {
				continue
			}
			if d.store.ForgetChannel(name) == nil {
				d.log.Warn("forgot a channel that has left the config, and all that it had not delivered", "channel", name)
			}
		}
	}
}

// sleep waits, and reports whether the context still runs.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
