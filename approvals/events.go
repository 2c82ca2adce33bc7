package approvals

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
)

// MaxStreamAge is the longest that a UI can be away and still get its events from NATS.
const MaxStreamAge = 7 * 24 * time.Hour

// seqHeader holds an event's number in SQL. The stream's last message thus says
// where to go on from, even after NATS has lost some that it acknowledged.
const seqHeader = "Remit-Seq"

// Publisher carries the broker's events into the stream. While NATS is down they
// wait in SQL. Each replica sends them all, and the stream drops the repeats.
type Publisher struct {
	Broker *broker.Broker
	Conn   *nats.Conn
	// Age and Replicas shape the stream, if it has to be made.
	Age      time.Duration
	Replicas int
	Log      *slog.Logger
}

// Prepare makes the stream unless it is there.
func (p Publisher) Prepare(ctx context.Context) (jetstream.JetStream, jetstream.Stream, error) {
	js, err := jetstream.New(p.Conn)
	if err != nil {
		return nil, nil, err
	}
	stream, err := js.Stream(ctx, Stream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = js.CreateStream(ctx, jetstream.StreamConfig{Name: Stream, Subjects: []string{events + ">"}, MaxAge: p.Age, Replicas: p.Replicas})
	}
	return js, stream, err
}

// Run publishes until the context ends.
func (p Publisher) Run(ctx context.Context) error {
	// Retry ends only with the context.
	_, _ = backoff.Retry(ctx, func() (any, error) { return nil, p.relay(ctx) },
		backoff.WithBackOff(backoff.NewConstantBackOff(time.Second)), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) {
			p.Log.Error("could not publish events; will try again", "error", err)
		}))
	return nil
}

// relay lasts no longer than the connection, since a server that has restarted may have less.
func (p Publisher) relay(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	lost := p.Conn.StatusChanged(nats.RECONNECTING)
	defer p.Conn.RemoveStatusListener(lost)
	go func() {
		select {
		case <-lost:
			cancel(nats.ErrDisconnected)
		case <-ctx.Done():
		}
	}()
	js, stream, err := p.Prepare(ctx)
	if err != nil {
		return err
	}
	var last store.Event
	if msg, err := stream.GetLastMsgForSubject(ctx, events+">"); err == nil {
		last.ID = msg.Header.Get(jetstream.MsgIDHeader)
		last.Seq, _ = strconv.ParseInt(msg.Header.Get(seqHeader), 10, 64) // Without it, all is sent again.
	} else if !errors.Is(err, jetstream.ErrMsgNotFound) {
		return err
	}
	return p.Broker.Relay(ctx, last, func(batch []store.Event) error {
		for _, e := range batch {
			if time.Since(time.UnixMilli(e.At)) > p.Age {
				continue
			}
			if err := p.publish(ctx, js, e); err != nil {
				return err
			}
		}
		return nil
	})
}

// publish sends an event that is too large for the server without its data, which
// a UI then reads over HTTP. It must not hold up those behind it.
func (p Publisher) publish(ctx context.Context, js jetstream.JetStream, e store.Event) error {
	msg := &nats.Msg{Subject: EventSubject(e.User, e.Type), Data: e.Body, Header: nats.Header{
		"Content-Type": {"application/cloudevents+json"}, jetstream.MsgIDHeader: {e.ID}, seqHeader: {strconv.FormatInt(e.Seq, 10)}}}
	_, err := js.PublishMsg(ctx, msg)
	if errors.Is(err, nats.ErrMaxPayload) {
		if msg.Data, err = abridged(e.Body); err == nil {
			_, err = js.PublishMsg(ctx, msg)
		}
	}
	return err
}

func abridged(body []byte) ([]byte, error) {
	var event task.CloudEvent
	var kept struct {
		ID       string `json:"id"`
		Status   string `json:"status"`
		Abridged bool   `json:"abridged"`
	}
	if err := cmp.Or(json.Unmarshal(body, &event), json.Unmarshal(event.Data, &kept)); err != nil {
		return nil, err
	}
	kept.Abridged = true
	event.Data, _ = json.Marshal(kept) // It has just been read.
	return json.Marshal(event)
}
