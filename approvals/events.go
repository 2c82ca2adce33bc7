package approvals

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"log/slog"
	"slices"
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

// seqHeader holds an event's number in SQL. Publishing resumes after the number on the
// stream's last message, which is right even if NATS has lost messages that it acknowledged.
const seqHeader = "Remit-Seq"

// afterHeader is set on a reviewer's copy of an event. It holds the id of the event before, and seqHeader
// then holds that one's number, so that publishing which stops between the copies resumes ahead of them all.
const afterHeader = "Remit-After"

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
		stream, err = p.makeStream(ctx, js)
	}
	return js, stream, err
}

// streamSizes are tried in turn, since a hosted account may require a size and limit it. The first is no limit.
var streamSizes = []int64{-1, 1 << 30, 256 << 20, 64 << 20, 16 << 20}

// sizeRefusals are the server's codes for a size that is missing, too large for a stream, or too large for the account.
var sizeRefusals = []jetstream.ErrorCode{10113, 10122, 10047}

func (p Publisher) makeStream(ctx context.Context, js jetstream.JetStream) (stream jetstream.Stream, err error) {
	for _, size := range streamSizes {
		stream, err = js.CreateStream(ctx, jetstream.StreamConfig{Name: Stream, Subjects: []string{eventPrefix + ">"},
			MaxAge: p.Age, MaxBytes: size, Replicas: p.Replicas})
		if refusal, ok := errors.AsType[*jetstream.APIError](err); !ok || !slices.Contains(sizeRefusals, refusal.ErrorCode) {
			break
		}
	}
	return stream, err
}

// Run publishes until the context ends.
func (p Publisher) Run(ctx context.Context) error {
	// Retry returns only when the context ends, so its error is of no interest.
	_, _ = backoff.Retry(ctx, func() (any, error) { return nil, p.relay(ctx) },
		backoff.WithBackOff(backoff.NewConstantBackOff(time.Second)), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) {
			p.Log.Error("could not publish events; will try again", "error", err)
		}))
	return nil
}

// relay publishes events until the connection is lost. A server that restarts may have lost
// messages, so after a reconnection the place to resume from must be read again.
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
	last, err := lastPublished(ctx, stream)
	if err != nil {
		return err
	}
	return p.Broker.Relay(ctx, last, func(batch []store.Event) error {
		for _, e := range batch {
			if time.Since(time.UnixMilli(e.At)) > p.Age {
				continue
			}
			if err := p.publishToAll(ctx, js, e, last); err != nil {
				return err
			}
			last = e
		}
		return nil
	})
}

// lastPublished gives the id and the number of the stream's last event, or zero values if the stream is empty.
func lastPublished(ctx context.Context, stream jetstream.Stream) (store.Event, error) {
	msg, err := stream.GetLastMsgForSubject(ctx, eventPrefix+">")
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return store.Event{}, nil
	}
	if err != nil {
		return store.Event{}, err
	}
	// A message with no number gives 0, and then every event is sent again.
	seq, _ := strconv.ParseInt(msg.Header.Get(seqHeader), 10, 64)
	return store.Event{ID: cmp.Or(msg.Header.Get(afterHeader), msg.Header.Get(jetstream.MsgIDHeader)), Seq: seq}, nil
}

// publishToAll sends an event to each reviewer whom it names, and last to its user.
func (p Publisher) publishToAll(ctx context.Context, js jetstream.JetStream, e, before store.Event) error {
	for _, reviewer := range e.Review().Named() {
		subject := EventSubject(reviewer, e.Type)
		header := nats.Header{jetstream.MsgIDHeader: {e.ID + " " + subject}, afterHeader: {before.ID}, seqHeader: {strconv.FormatInt(before.Seq, 10)}}
		if err := publish(ctx, js, subject, header, e); err != nil {
			return err
		}
	}
	header := nats.Header{jetstream.MsgIDHeader: {e.ID}, seqHeader: {strconv.FormatInt(e.Seq, 10)}}
	return publish(ctx, js, EventSubject(e.User, e.Type), header, e)
}

// publish sends one event. An event that is too large for the server is sent abridged,
// so that it does not hold up the later ones. A UI can read the rest over HTTP.
func publish(ctx context.Context, js jetstream.JetStream, subject string, header nats.Header, e store.Event) error {
	header.Set("Content-Type", "application/cloudevents+json")
	msg := &nats.Msg{Subject: subject, Data: e.Body, Header: header}
	_, err := js.PublishMsg(ctx, msg)
	if !errors.Is(err, nats.ErrMaxPayload) {
		return err
	}
	msg.Data, err = Abridged(e.Body)
	if err != nil {
		return err
	}
	_, err = js.PublishMsg(ctx, msg)
	return err
}

// Abridged gives an event whose data is cut down to its id and status.
func Abridged(body []byte) ([]byte, error) {
	var event task.CloudEvent
	var kept struct {
		ID       string `json:"id"`
		Status   string `json:"status"`
		Abridged bool   `json:"abridged"`
	}
	if err := json.Unmarshal(body, &event); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(event.Data, &kept); err != nil {
		return nil, err
	}
	kept.Abridged = true
	event.Data, _ = json.Marshal(kept) // Values that were just read from JSON always encode.
	return json.Marshal(event)
}
