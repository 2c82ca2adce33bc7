package broker

import (
	"context"
	"math"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
)

// Queue is a stretch of the approvals that wait.
type Queue struct {
	Items []task.ApprovalView
	// Skipped counts those before Items, and Total all that wait.
	Skipped, Total int
}

// Waiting gives the pending approvals that a caller can see, of one task unless that is "", with the
// nearest deadline first. When skipping would leave none, it gives the last page that has some.
func (b *Broker) Waiting(ctx context.Context, p auth.Principal, taskID string, skip, limit int) (Queue, error) {
	var queue Queue
	var rows []store.Listed
	find := func(ctx context.Context, f store.Filter) (_ []store.Listed, err error) {
		f.ByDeadline, f.Limit = true, math.MaxInt32
		rows, err = b.parts.Store.Approvals(ctx, f)
		queue.Total, queue.Skipped = len(rows), skip
		if skip >= len(rows) {
			queue.Skipped = max(0, len(rows)-1) / limit * limit
		}
		rows = rows[queue.Skipped:min(len(rows), queue.Skipped+limit)]
		return rows, err
	}
	q := task.Query{Status: string(task.Pending), TaskID: taskID, Limit: limit}
	page, err := list(ctx, p, q, task.ApprovalStatuses, find, func(id string) (task.ApprovalView, task.ApprovalStatus, error) {
		v, err := b.Approval(ctx, p, id)
		return v, v.Status, err
	})
	queue.Items = page.Items
	queue.Total -= len(rows) - len(page.Items)
	return queue, err
}
