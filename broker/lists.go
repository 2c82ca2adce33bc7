package broker

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/fault"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

// The sizes of a page.
const (
	defaultPage = 100
	maxPage     = 1000
)

// Tasks lists the tasks that a caller can see, newest first.
func (b *Broker) Tasks(ctx context.Context, p auth.Principal, q task.Query) (task.Page[task.View], error) {
	find := func(ctx context.Context, f store.Filter) ([]store.Listed, error) {
		// A child whose parent has just ended must be found under its new status.
		if f.Status != "" && task.Status(f.Status).Ended() {
			if err := b.endOrphans(ctx, ""); err != nil {
				return nil, err
			}
		}
		if q.Target != "" {
			f.Targets, f.SearchOrTargets = grants.Sought(b.Rules().Catalog, q.Target), q.SearchOrTarget
		}
		return b.parts.Store.Tasks(ctx, f)
	}
	if len(q.Target) > task.MaxTarget {
		return task.Page[task.View]{}, fault.New(fault.Invalid, "target: is longer than %d bytes", task.MaxTarget)
	}
	return list(ctx, p, q, task.Statuses, find, func(id string) (task.View, task.Status, error) {
		v, err := b.Task(ctx, p, id, 0)
		return v, v.Status, err
	})
}

// Approvals lists the approvals that a caller can see, newest first.
func (b *Broker) Approvals(ctx context.Context, p auth.Principal, q task.Query) (task.Page[task.ApprovalView], error) {
	return list(ctx, p, q, task.ApprovalStatuses, b.parts.Store.Approvals, func(id string) (task.ApprovalView, task.ApprovalStatus, error) {
		v, err := b.Approval(ctx, p, id)
		return v, v.Status, err
	})
}

// list leaves out an item whose status has moved on since it was indexed.
func list[T any, S ~string](ctx context.Context, p auth.Principal, q task.Query, statuses []S,
	find func(context.Context, store.Filter) ([]store.Listed, error), view func(id string) (T, S, error),
) (page task.Page[T], err error) {
	f, err := paging(q)
	if err := cmp.Or(toList.require(p), err); err != nil {
		return page, err
	}
	if q.Status != "" && !slices.Contains(statuses, S(q.Status)) {
		return page, fault.New(fault.Invalid, "status: must be one of %v", statuses)
	}
	if len(q.Search) > task.MaxName {
		return page, fault.New(fault.Invalid, "q: is longer than %d bytes", task.MaxName)
	}
	f.Status, f.User, f.Agent, f.TaskID, f.Parent, f.Search = q.Status, q.User, q.Agent, q.TaskID, q.ParentID, q.Search
	f, some := within(p, f)
	if !some {
		return page, nil
	}
	rows, err := find(ctx, f)
	if err != nil {
		return page, err
	}
	rows, page.Next = cut(rows, f, func(row store.Listed) int64 { return row.Seq })
	for _, row := range rows {
		item, status, err := view(row.ID)
		if fault.Is(err, fault.NotFound) {
			continue // It has just been pruned.
		}
		if err != nil {
			return page, err
		}
		if q.Status == "" || status == S(q.Status) {
			page.Items = append(page.Items, item)
		}
	}
	return page, nil
}

// Audit gives a task's transitions and decisions, oldest first.
func (b *Broker) Audit(ctx context.Context, p auth.Principal, id string, q task.Query) (task.Page[task.Entry], error) {
	if _, err := b.open(ctx, p, toAudit, id); err != nil {
		return task.Page[task.Entry]{}, err
	}
	q.Limit = cmp.Or(q.Limit, maxPage)
	read := b.parts.Store.Audit
	if q.Descendants {
		read = b.parts.Store.FamilyAudit
	}
	return entries(q, func(f store.Filter) ([]task.Entry, error) { return read(ctx, id, f.Cursor, f.Limit) })
}

// entries gives a page of audit entries.
func entries(q task.Query, read func(store.Filter) ([]task.Entry, error)) (page task.Page[task.Entry], err error) {
	f, err := paging(q)
	if err != nil {
		return page, err
	}
	rows, err := read(f)
	page.Items, page.Next = cut(rows, f, func(e task.Entry) int64 { return e.Seq })
	return page, err
}

// paging asks for one row more than the page holds, to learn whether more follow.
func paging(q task.Query) (store.Filter, error) {
	cursor, err := strconv.ParseInt(cmp.Or(q.Cursor, "0"), 10, 64)
	if err != nil || cursor < 0 {
		return store.Filter{}, fault.New(fault.Invalid, "cursor: must be the `next` of an earlier page")
	}
	if q.Limit < 0 || q.Limit > maxPage {
		return store.Filter{}, fault.New(fault.Invalid, "limit: must be from 1 to %d", maxPage)
	}
	return store.Filter{Cursor: cursor, Limit: cmp.Or(q.Limit, defaultPage) + 1}, nil
}

func cut[T any](rows []T, f store.Filter, seq func(T) int64) (page []T, next string) {
	if len(rows) < f.Limit {
		return rows, ""
	}
	page = rows[:f.Limit-1]
	return page, strconv.FormatInt(seq(page[len(page)-1]), 10)
}
