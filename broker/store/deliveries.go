package store

import (
	"context"
	"slices"
	"time"
)

// deleteDeliveredEvent deletes an event unless a channel has yet to reach it or to deliver it.
const deleteDeliveredEvent = `DELETE FROM events WHERE seq = $1
	AND NOT EXISTS (SELECT 1 FROM channels WHERE reached < $1) AND NOT EXISTS (SELECT 1 FROM deliveries WHERE seq = $1)`

// deliveryPage bounds how many deliveries are queued or read at once.
const deliveryPage = 512

// Delivery is an event that waits for a channel.
type Delivery struct {
	Seq int64
	// TaskID is the task whose record changed.
	TaskID string
	// QueuedAt is in Unix milliseconds.
	QueuedAt int64
	Failures int
}

// QueueDeliveries moves a channel's cursor over the next page of events, and queues those of the wanted types.
func (s *Store) QueueDeliveries(ctx context.Context, channel string, types []string, now time.Time) error {
	events, err := all(ctx, s.db, "SELECT seq, type FROM events WHERE seq > (SELECT reached FROM channels WHERE name = $1) ORDER BY seq LIMIT $2",
		[]any{channel, deliveryPage}, func(e *Event) []any { return []any{&e.Seq, &e.Type} })
	if err != nil || len(events) == 0 {
		return err
	}
	var statements []statement
	for _, e := range events {
		if slices.Contains(types, e.Type) {
			statements = append(statements, statement{`INSERT INTO deliveries (seq, channel, queued_at, failures, due_at)
				VALUES ($1, $2, $3, 0, 0) ON CONFLICT DO NOTHING`, []any{e.Seq, channel, now.UnixMilli()}})
		}
	}
	last := events[len(events)-1].Seq
	return s.execAll(append(statements, statement{"UPDATE channels SET reached = $2 WHERE name = $1 AND reached < $2", []any{channel, last}}))
}

// DueDeliveries gives a page of what a channel should send now. What has not been tried comes first, in order.
func (s *Store) DueDeliveries(ctx context.Context, channel string, now time.Time) ([]Delivery, error) {
	return all(ctx, s.db, `SELECT d.seq, e.task_id, d.queued_at, d.failures FROM deliveries d JOIN events e ON e.seq = d.seq
		WHERE d.channel = $1 AND d.due_at <= $2 ORDER BY d.due_at, d.seq LIMIT $3`, []any{channel, now.UnixMilli(), deliveryPage},
		func(d *Delivery) []any { return []any{&d.Seq, &d.TaskID, &d.QueuedAt, &d.Failures} })
}

// Event gives the event of a delivery.
func (s *Store) Event(ctx context.Context, seq int64) (e Event, found bool, err error) {
	found, err = one(ctx, s.db, "SELECT seq, id, owner, user_name, type, at, body FROM events WHERE seq = $1", []any{seq},
		&e.Seq, &e.ID, &e.Owner, &e.User, &e.Type, &e.At, &e.Body)
	return e, found, err
}

// EndDelivery takes an event out of a channel's queue.
func (s *Store) EndDelivery(channel string, seq int64) error {
	return s.exec("DELETE FROM deliveries WHERE seq = $1 AND channel = $2", seq, channel)
}

// PostponeDelivery counts a failure, and says when to try again.
func (s *Store) PostponeDelivery(channel string, seq int64, until time.Time) error {
	return s.exec("UPDATE deliveries SET failures = failures + 1, due_at = $3 WHERE seq = $1 AND channel = $2", seq, channel, until.UnixMilli())
}

// HastenDeliveries makes all that waits for a channel due at once.
func (s *Store) HastenDeliveries(channel string) error {
	return s.exec("UPDATE deliveries SET due_at = 0 WHERE channel = $1 AND due_at > 0", channel)
}

// ChannelBacklog counts the events in a channel's queue. It also gives the time of the
// oldest event that is there or beyond the cursor, or zero.
func (s *Store) ChannelBacklog(ctx context.Context, channel string) (queued int, since time.Time, err error) {
	var oldest int64
	_, err = one(ctx, s.db, `SELECT (SELECT COUNT(*) FROM deliveries WHERE channel = $1), COALESCE(
		(SELECT at FROM events WHERE seq = (SELECT MIN(seq) FROM deliveries WHERE channel = $1)),
		(SELECT at FROM events WHERE seq > (SELECT reached FROM channels WHERE name = $1) ORDER BY seq LIMIT 1), 0)`,
		[]any{channel}, &queued, &oldest)
	if oldest != 0 {
		since = time.UnixMilli(oldest)
	}
	return queued, since, err
}
