package broker

import (
	"context"
	"encoding/json/v2"
	"time"
)

// changesKept is how long the log of an embedded OpenFGA outlasts a late tuple.
const changesKept = 7 * 24 * time.Hour

// Prune deletes what is older than the retention limit.
func (b *Broker) Prune(ctx context.Context) error {
	now, err := b.retentionTime(ctx)
	if err != nil {
		return err
	}
	if err := b.parts.Store.Prune(ctx, now.Add(-b.parts.Retention)); err != nil {
		return err
	}
	return openFGADown(b.parts.Tuples.Prune(ctx, now.Add(-min(b.parts.Retention, changesKept))))
}

// retentionMark names the stored [retentionClock].
const retentionMark = "retention clock"

// retentionTime gives the time from which the record's age is counted. It is the
// clock's, unless the clock has jumped ahead.
func (b *Broker) retentionTime(ctx context.Context) (time.Time, error) {
	now := b.now()
	before, err := b.storedClock(ctx, now)
	if err != nil {
		return time.Time{}, err
	}
	after := before.advance(now, b.parts.Retention)
	if after.JumpedAt.Equal(now) {
		b.parts.Log.Warn("the clock is far from where the record left off, so the gap does not count towards retention; check the clock",
			"record", after.Believed, "clock", now)
	}
	mark, err := json.Marshal(after)
	if err != nil {
		return time.Time{}, err
	}
	if err := b.parts.Store.SetMark(retentionMark, string(mark)); err != nil {
		return time.Time{}, err
	}
	if now.Before(after.Believed) {
		return now, nil
	}
	return after.Believed, nil
}

// storedClock gives the clock as the last pruning left it. For a record that has
// never been pruned, it starts at the last event from before this process.
func (b *Broker) storedClock(ctx context.Context, now time.Time) (clock retentionClock, err error) {
	mark, err := b.parts.Store.Mark(ctx, retentionMark)
	switch {
	case err != nil:
	case mark != "":
		err = json.Unmarshal([]byte(mark), &clock)
	case b.parts.Store.LeftAt().IsZero():
		clock.Believed = now
	default:
		clock.Believed = b.parts.Store.LeftAt()
	}
	return clock, err
}

// retentionClock follows the wall clock, but leaves out its jumps. A wrong
// clock cannot be told from a long stop, and a deletion cannot be undone, so after
// either the record ages only by the time that goes on to pass.
type retentionClock struct {
	// Believed is the time, less any jump that is still in doubt.
	Believed time.Time `json:"believed"`
	// JumpedAt and LastRead are the wall clock's first and latest readings since a
	// jump. They are zero while the wall clock is believed.
	JumpedAt time.Time `json:"jumped_at,omitzero"`
	LastRead time.Time `json:"last_read,omitzero"`
}

// weekend is a gap that is always believed, however short the retention.
const weekend = 3 * 24 * time.Hour

// advance gives the clock after a reading of the wall clock.
func (c retentionClock) advance(now time.Time, retention time.Duration) retentionClock {
	longestGap := max(retention/2, weekend)
	sinceRead := now.Sub(c.LastRead)
	switch {
	case now.Sub(c.Believed).Abs() <= longestGap:
		return retentionClock{Believed: now}
	case sinceRead.Abs() > longestGap:
		return retentionClock{Believed: c.Believed, JumpedAt: now, LastRead: now}
	case now.Sub(c.JumpedAt) >= retention:
		// All that was written before the jump has now been kept for its full time.
		return retentionClock{Believed: now}
	default:
		return retentionClock{Believed: c.Believed.Add(sinceRead), JumpedAt: c.JumpedAt, LastRead: now}
	}
}
