package store

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/remit/remit/broker/task"
)

// Event is a stored CloudEvent. Seq follows the order of commits.
type Event struct {
	Seq                   int64
	ID, Owner, User, Type string
	// At is in Unix milliseconds.
	At   int64
	Body []byte

	review []byte
}

// eventPage bounds how many events are read at once, because one event can hold a megabyte.
const eventPage = 64

func (b *batch) saveEvent(c *task.Change, notice task.Notice) {
	t := c.Task
	// The row names the task whose record changed, for those who wait on it. A child's question is in its root's.
	subject, changed := t.ID, t.ID
	var review []byte
	switch data := notice.Data.(type) {
	case task.View:
		subject, changed = data.ID, data.ID
	case task.ApprovalView:
		subject, changed = data.TaskID, t.RootID()
		if data.Review != nil {
			review = b.encode(t.Root().Approval(data.ID).Review, storedFormat)
		}
	}
	event := task.CloudEvent{SpecVersion: "1.0", ID: rand.Text(), Source: "/remit", Type: notice.Type, Subject: subject,
		Time: c.Now, ContentType: "application/json", Data: b.encode(notice.Data)}
	b.events = append(b.events, statement{"INSERT INTO events (id, task_id, owner, user_name, type, at, body, review) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
		[]any{event.ID, changed, t.Owner, t.User, event.Type, c.Now.UnixMilli(), b.encode(event), review}})
	b.topics = append(b.topics, NewEvents)
}

// Events gives the next events after a sequence number.
func (s *Store) Events(ctx context.Context, after int64) ([]Event, error) {
	return all(ctx, s.db, "SELECT seq, id, owner, user_name, type, at, body, review FROM events WHERE seq > $1 ORDER BY seq LIMIT $2",
		[]any{after, eventPage}, func(e *Event) []any {
			return []any{&e.Seq, &e.ID, &e.Owner, &e.User, &e.Type, &e.At, &e.Body, &e.review}
		})
}

// LastEvent gives the sequence number of the latest event.
func (s *Store) LastEvent(ctx context.Context) (seq int64, err error) {
	_, err = one(ctx, s.db, "SELECT COALESCE(MAX(seq), 0) FROM events", nil, &seq)
	return seq, err
}

// lastEventTime gives the time of the event with the highest seq, or zero.
func (s *Store) lastEventTime(ctx context.Context) (time.Time, error) {
	var at int64
	found, err := one(ctx, s.db, "SELECT at FROM events ORDER BY seq DESC LIMIT 1", nil, &at)
	if !found {
		return time.Time{}, err
	}
	return time.UnixMilli(at).UTC(), err
}

// HasEvent reports whether an event with that number and id is stored.
func (s *Store) HasEvent(ctx context.Context, seq int64, id string) (bool, error) {
	return one(ctx, s.db, "SELECT seq FROM events WHERE seq = $1 AND id = $2", []any{seq, id}, &seq)
}

// listenEvery is how long a change on another replica can go unnoticed by those who wait for it.
const listenEvery = 50 * time.Millisecond

// Listen wakes this replica's watchers when another replica commits, until the context
// ends. It polls the events, since every change that anyone waits for has one. It ignores
// the database's errors, because the requests that need the database report them.
func (s *Store) Listen(ctx context.Context) error {
	if !s.Shared() {
		return nil
	}
	const unknown = -1
	after := int64(unknown)
	ticks := time.Tick(listenEvery)
	for {
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
		if after != unknown {
			after = s.signalEvents(ctx, after)
		} else if last, err := s.LastEvent(ctx); err == nil {
			after = last
			// Any watcher may have missed a change from before this first reading.
			s.signals.raiseAll()
		}
	}
}

// signalEvents wakes the watchers of each event after a sequence number, and gives the number that it reached.
func (s *Store) signalEvents(ctx context.Context, after int64) (reached int64) {
	reached = after
	var id, eventType string
	_ = each(ctx, s.db, "SELECT seq, task_id, type FROM events WHERE seq > $1 ORDER BY seq", []any{after}, []any{&reached, &id, &eventType}, func() error {
		if eventType == task.TaskEnded {
			s.cache.commit(id, nil)
		}
		s.signals.raise(Topic(id), NewEvents)
		return nil
	})
	return reached
}
