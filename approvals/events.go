package approvals

import (
	"context"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/store"
)

// streamAge is how long a UI can be away and still get its events from NATS.
const streamAge = 7 * 24 * time.Hour

// Publisher carries the broker's events into the stream. While NATS is down
// they wait in SQL.
type Publisher struct {
	broker *broker.Broker
	js     jetstream.JetStream
	log    *slog.Logger
}

// NewPublisher makes sure that the stream exists.
func NewPublisher(ctx context.Context, b *broker.Broker, conn *nats.Conn, log *slog.Logger) (*Publisher, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	_, err = js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{Name: Stream, Subjects: []string{events + ">"}, MaxAge: streamAge})
	return &Publisher{b, js, log}, err
}

// Run publishes until the context ends.
func (p *Publisher) Run(ctx context.Context) error {
	relay := func() (any, error) {
		return nil, p.broker.Relay(ctx, func(e store.Event) error {
			msg := &nats.Msg{Subject: EventSubject(e.User, e.Type), Data: e.Body,
				Header: nats.Header{"Content-Type": {"application/cloudevents+json"}}}
			_, err := p.js.PublishMsg(ctx, msg, jetstream.WithMsgID(e.ID))
			return err
		})
	}
	// Retry ends only with the context.
	_, _ = backoff.Retry(ctx, relay, backoff.WithBackOff(backoff.NewConstantBackOff(time.Second)), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) {
			p.log.Error("could not publish events; will try again", "error", err)
		}))
	return nil
}
