package broker

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
)

// RevokeAll ends every live task that a caller can see of a user, an agent or
// both. It does not stop new ones from being started.
func (b *Broker) RevokeAll(ctx context.Context, p auth.Principal, r task.Revocation) (task.Revocations, error) {
	if err := mayRevokeAll(p, r); err != nil {
		return task.Revocations{}, err
	}
	f, some := within(p, store.Filter{User: r.User, Agent: r.Agent})
	if !some {
		return task.Revocations{}, nil
	}
	// A caller that hangs up has still asked for the end.
	n, err := endAll(context.WithoutCancel(ctx), b.parts.Store, f, func(id string) error {
		_, err := b.Revoke(ctx, p, id)
		return err
	})
	return task.Revocations{Revoked: n}, err
}

// Abandon ends every live task of a database that no service is using, and gives
// up its tuples, which expire by themselves. The next start may use any store.
// The database may be a restored one, so its sequence numbers skip ahead first.
func Abandon(ctx context.Context, s *store.Store, reason string) (int, error) {
	if err := s.SkipSequences(time.Now()); err != nil {
		return 0, err
	}
	n, err := endAll(ctx, s, store.Filter{}, func(id string) error {
		_, err := s.Update(ctx, id, "", func(t *task.Task, _ *task.CallRecord) (*task.Change, error) {
			return task.Step(t, task.End{Status: task.Revoked, Reason: reason}, time.Now().UTC())
		})
		return err
	})
	if err != nil {
		return 0, err
	}
	if err := s.EndSessions(); err != nil {
		return 0, err
	}
	return n, s.SetMark(storeMark, "")
}

// endAll takes waiting tasks first, so that none slips by as it becomes active.
func endAll(ctx context.Context, s *store.Store, f store.Filter, end func(id string) error) (int, error) {
	var ended atomic.Int64
	for _, status := range []task.Status{task.PendingApproval, task.Active} {
		for f.Status, f.Cursor, f.Limit = string(status), 0, maxPage; ; {
			page, err := s.Tasks(ctx, f)
			if err == nil {
				err = together(ctx, page, func(id string) error { ended.Add(1); return end(id) })
			}
			if err != nil {
				return 0, err
			}
			if len(page) < f.Limit {
				break
			}
			f.Cursor = page[len(page)-1].Seq
		}
	}
	return int(ended.Load()), nil
}

// Stats sums the checks of all tasks over the last so long, from the start of an hour.
func (b *Broker) Stats(ctx context.Context, p auth.Principal, over time.Duration) (task.Stats, error) {
	return b.StatsSince(ctx, p, b.now().Add(-over).Truncate(time.Hour))
}

// StatsSince sums the checks of all tasks since the start of an hour in any time zone.
func (b *Broker) StatsSince(ctx context.Context, p auth.Principal, since time.Time) (task.Stats, error) {
	if err := toObserve.require(p); err != nil {
		return task.Stats{}, err
	}
	return b.parts.Store.Stats(ctx, since)
}

// Spared lists the calls, plans and tasks that enforcing would have stopped, newest first.
func (b *Broker) Spared(ctx context.Context, p auth.Principal, q task.Query) (task.Page[task.Entry], error) {
	if err := toDecide.require(p); err != nil {
		return task.Page[task.Entry]{}, err
	}
	return entries(q, func(f store.Filter) ([]task.Entry, error) {
		f.User = q.User
		if f, some := within(p, f); some {
			return b.parts.Store.Spared(ctx, f)
		}
		return nil, nil
	})
}

// Export gives the audit entries of all tasks, oldest first.
func (b *Broker) Export(ctx context.Context, p auth.Principal, q task.Query) (task.Page[task.Entry], error) {
	if err := toExport.require(p); err != nil {
		return task.Page[task.Entry]{}, err
	}
	q.Limit = cmp.Or(q.Limit, maxPage)
	return entries(q, func(f store.Filter) ([]task.Entry, error) { return b.parts.Store.Export(ctx, f.Cursor, f.Limit) })
}
