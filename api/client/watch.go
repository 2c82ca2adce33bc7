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

// WatchApprovals calls handle once for each pending approval, oldest first, and then for
// each new one. If taskID is not empty, it watches only that task's approvals, which for a root include its descendants'. When the
// connection breaks, it calls lost and reconnects without missing an approval. It returns
// when the context ends, when handle fails, or when the service refuses the caller.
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
		return nil //nolint:nilerr // The caller asked to stop, so this is not an error.
	}
	return err
}

type watcher struct {
	client *Client
	taskID string
	handle func(task.ApprovalView) error
	seen   map[string]bool
}

// follow handles approvals until the connection breaks. It opens the event stream before it
// lists the pending approvals, so that one created in between is not missed.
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
		if err := w.handleIfPending(ctx, id); err != nil {
			return err
		}
	}
	for {
		event, err := events.Next()
		if err != nil {
			return err
		}
		if err := w.handleEvent(ctx, event); err != nil {
			return err
		}
	}
}

func (w *watcher) handleEvent(ctx context.Context, event task.CloudEvent) error {
	// Someone whom a reload adds to a review first hears of it by an update.
	if event.Type != task.ApprovalRequested && event.Type != task.ApprovalUpdated {
		return nil
	}
	var a task.ApprovalView
	if err := json.Unmarshal(event.Data, &a); err != nil {
		return err
	}
	isOfFamily := a.Child != nil && a.Child.RootID == w.taskID
	if w.taskID != "" && a.TaskID != w.taskID && !isOfFamily {
		return nil
	}
	return w.handleIfPending(ctx, a.ID)
}

// handleIfPending calls handle for an approval that it has not had yet. It reads the approval
// again first, because someone may have decided it while handle was busy with another.
func (w *watcher) handleIfPending(ctx context.Context, id string) error {
	if w.seen[id] {
		return nil
	}
	a, err := w.client.Approval(ctx, id)
	if problem.Is(err, http.StatusNotFound) {
		return nil // A reload has taken the caller off the review.
	}
	if err != nil || a.Status != task.Pending {
		return err
	}
	w.seen[id] = true
	return backoff.Permanent(w.handle(a))
}
