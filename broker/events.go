package broker

import (
	"context"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/store"
)

// FromNow starts [Broker.Follow] after the latest event.
const FromNow = -1

// Heartbeat is the longest that a follower goes without hearing anything.
const Heartbeat = 15 * time.Second

// Follow sends a caller the events that it can see after a sequence number, in
// order, until the context ends or send fails. It also sends an empty batch at
// the start and when all is quiet.
func (b *Broker) Follow(ctx context.Context, p auth.Principal, after int64, send func([]store.Event) error) error {
	err := toList.require(p)
	if err == nil && after == FromNow {
		after, err = b.parts.Store.LastEvent(ctx)
	}
	if err != nil {
		return err
	}
	return b.follow(ctx, after, b.stopping, func(events []store.Event) error {
		if !b.StillHolds(p) {
			return auth.ErrUnknown
		}
		var seen []store.Event
		for _, e := range events {
			if sees(p, "", e.Owner, e.User) || reviews(p, e.Review()) {
				seen = append(seen, e)
			}
		}
		return send(seen)
	})
}

// Relay publishes every event after the last that was published, at least once and
// in order, until the context ends or publish fails. When that last one is not
// stored here, it starts from the oldest.
func (b *Broker) Relay(ctx context.Context, last store.Event, publish func([]store.Event) error) error {
	stored, err := b.parts.Store.HasEvent(ctx, last.Seq, last.ID)
	if err != nil {
		return err
	}
	if !stored {
		last.Seq = 0
	}
	b.published.Store(last.Seq)
	return b.follow(ctx, last.Seq, nil, func(events []store.Event) error {
		if len(events) == 0 {
			return nil
		}
		err := publish(events)
		if err == nil {
			b.published.Store(events[len(events)-1].Seq)
		}
		return err
	})
}

func (b *Broker) follow(ctx context.Context, after int64, stopping <-chan struct{}, send func([]store.Event) error) error {
	changed, stop := b.parts.Store.Watch(store.NewEvents)
	defer stop()
	for err := send(nil); ; {
		var events []store.Event
		if err == nil {
			events, err = b.parts.Store.Events(ctx, after)
		}
		if err != nil {
			return err
		}
		if len(events) > 0 {
			after, err = events[len(events)-1].Seq, send(events)
			continue
		}
		select {
		case <-changed:
			time.Sleep(gather) // One read serves the commits that come together.
		case <-stopping:
			return errStopping
		case <-time.After(Heartbeat):
			err = send(nil)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
