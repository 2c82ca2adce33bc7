package store

import (
	"context"
	"crypto/rand"

	"github.com/remit/remit/broker/task"
)

// Event is a stored CloudEvent. Seq follows the order of commits.
type Event struct {
	Seq                   int64
	ID, Owner, User, Type string
	Body                  []byte
}

// eventPage bounds the events read at once; one can hold a megabyte.
const eventPage = 64

func (b *batch) saveEvent(c *task.Change, notice task.Notice) {
	t := c.Task
	event := task.CloudEvent{SpecVersion: "1.0", ID: rand.Text(), Source: "/remit", Type: notice.Type, Subject: t.ID,
		Time: c.Now, ContentType: "application/json", Data: b.encode(notice.Data)}
	b.exec("INSERT INTO events (id, owner, user_name, type, body) VALUES ($1, $2, $3, $4, $5)",
		event.ID, t.Owner, t.User, event.Type, b.encode(event))
	b.topics = append(b.topics, NewEvents)
}

// Events gives the next events after a sequence number.
func (s *Store) Events(ctx context.Context, after int64) ([]Event, error) {
	var events []Event
	var e Event
	err := each(ctx, s.db, "SELECT seq, id, owner, user_name, type, body FROM events WHERE seq > $1 ORDER BY seq LIMIT $2",
		[]any{after, eventPage}, []any{&e.Seq, &e.ID, &e.Owner, &e.User, &e.Type, &e.Body},
		func() error { events = append(events, e); return nil })
	return events, err
}

// LastEvent gives the sequence number of the latest event.
func (s *Store) LastEvent(ctx context.Context) (seq int64, err error) {
	_, err = one(ctx, s.db, "SELECT COALESCE(MAX(seq), 0) FROM events", nil, &seq)
	return seq, err
}

// Published gives the sequence number of the last event that NATS acknowledged.
func (s *Store) Published(ctx context.Context) (seq int64, err error) {
	_, err = one(ctx, s.db, "SELECT published FROM outbox", nil, &seq)
	return seq, err
}

// MarkPublished notes that NATS has every event up to a sequence number.
func (s *Store) MarkPublished(seq int64) error {
	return s.writer.do(func(b *batch) error {
		b.exec("UPDATE outbox SET published = $1 WHERE published < $1", seq)
		return nil
	})
}
