package client

import (
	"context"
	"encoding/json/v2"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/remit/remit/broker/problem"
	"github.com/remit/remit/broker/task"
)

// WatchApprovals calls handle once for each approval that waits, oldest first,
// and then for each new one; only for one task's unless taskID is empty. When
// the connection breaks it tells lost and reconnects, missing nothing. It ends
// with the context, or with an error from handle or about the caller's token.
func (c *Client) WatchApprovals(ctx context.Context, taskID string, handle func(task.ApprovalView) error, lost func(error)) error {
	w := watcher{client: c, taskID: taskID, handle: handle, seen: map[string]bool{}}
	_, err := backoff.Retry(ctx, func() (any, error) {
		err := w.follow(ctx)
		refusal, answered := errors.AsType[*problem.Problem](err)
		if answered && refusal.Status < http.StatusInternalServerError {
			err = backoff.Permanent(err)
		}
		return nil, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(time.Second)), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) { lost(err) }))
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Being told to stop is no fault.
	}
	return err
}

type watcher struct {
	client *Client
	taskID string
	handle func(task.ApprovalView) error
	seen   map[string]bool
}

// follow opens the stream before it lists, so that nothing falls between.
func (w *watcher) follow(ctx context.Context) error {
	events, err := w.client.Events(ctx, "")
	if err != nil {
		return err
	}
	defer events.Close()
	var waiting []string
	for a, err := range w.client.Approvals(ctx, task.Query{Status: string(task.Pending), TaskID: w.taskID}) {
		if err != nil {
			return err
		}
		waiting = append(waiting, a.ID)
	}
	for _, id := range slices.Backward(waiting) {
		if err := w.offer(ctx, id); err != nil {
			return err
		}
	}
	for {
		event, err := events.Next()
		if err == nil && event.Type == task.ApprovalRequested && (w.taskID == "" || event.Subject == w.taskID) {
			var a task.ApprovalView
			if err = json.Unmarshal(event.Data, &a); err == nil {
				err = w.offer(ctx, a.ID)
			}
		}
		if err != nil {
			return err
		}
	}
}

// offer reads the approval afresh: it may have been decided while handle was busy.
func (w *watcher) offer(ctx context.Context, id string) error {
	if w.seen[id] {
		return nil
	}
	a, err := w.client.Approval(ctx, id)
	if err != nil || a.Status != task.Pending {
		return err
	}
	w.seen[id] = true
	return backoff.Permanent(w.handle(a))
}
