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
	return b.follow(ctx, after, func(events []store.Event) error {
		var seen []store.Event
		for _, e := range events {
			if sees(p, "", e.Owner, e.User) {
				seen = append(seen, e)
			}
		}
		return send(seen)
	})
}

// Relay publishes every event at least once and in order, from where the last
// relay stopped, until the context ends or publish fails.
func (b *Broker) Relay(ctx context.Context, publish func(store.Event) error) error {
	after, err := b.parts.Store.Published(ctx)
	if err != nil {
		return err
	}
	return b.follow(ctx, after, func(events []store.Event) error {
		for _, e := range events {
			if err := publish(e); err != nil {
				return err
			}
		}
		if len(events) == 0 {
			return nil
		}
		return b.parts.Store.MarkPublished(events[len(events)-1].Seq)
	})
}

func (b *Broker) follow(ctx context.Context, after int64, send func([]store.Event) error) error {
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
		case <-time.After(Heartbeat):
			err = send(nil)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
