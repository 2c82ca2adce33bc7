package client

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"time"

	"github.com/remit/remit/broker/task"
)

const (
	// verdictWait is how long one request waits for a verdict.
	verdictWait = 30 * time.Second
	// endTimeout bounds the request that ends a task, which is sent even if the caller's context has ended.
	endTimeout = 10 * time.Second
)

// ErrRepeat says that a call id was allowed before, so the call was not run again.
var ErrRepeat = errors.New("this call has already run")

// DeniedError says why a call or a plan was refused. Its text is fit to show an agent.
type DeniedError struct{ Reason string }

func (e *DeniedError) Error() string { return "denied: " + e.Reason }

// Guard stands between an agent and its tools for one task.
type Guard struct {
	Task   task.Created
	client *Client
}

// Run creates a task, waits until its plan is granted, and calls work. It then
// completes the task if work succeeded, and revokes it otherwise, except after [ErrPaused].
func (c *Client) Run(ctx context.Context, req task.Request, work func(context.Context, *Guard) error) error {
	created, err := c.Create(ctx, req, "")
	if err != nil {
		return err
	}
	return c.Supervise(ctx, created, work)
}

// Supervise is [Client.Run] for a task that has just been created.
func (c *Client) Supervise(ctx context.Context, created task.Created, work func(context.Context, *Guard) error) (err error) {
	end := c.Revoke
	defer func() {
		if isPaused(ctx, err) {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
		defer cancel()
		_, endErr := end(ctx, created.ID)
		err = errors.Join(err, endErr)
	}()
	for created.Status == task.PendingApproval {
		view, err := c.Task(ctx, created.ID, verdictWait)
		if err != nil {
			return err
		}
		created.View = view
	}
	if created.Status != task.Active {
		return &DeniedError{cmp.Or(created.Reason, "the task is "+string(created.Status))}
	}
	err = work(ctx, &Guard{created, c.As(cmp.Or(created.EnforcerToken, c.Token))})
	if err == nil {
		end = c.Complete
	}
	return err
}

// Call checks a call, waits for any verdict, runs it once with the canonical
// arguments, and reports its result before giving it back. The call id may be empty.
func (g *Guard) Call(ctx context.Context, callID, tool string, arguments any,
	run func(ctx context.Context, arguments jsontext.Value) (any, error),
) (any, error) {
	d, err := g.check(ctx, callID, tool, arguments, verdictWait)
	for err == nil && d.Decision == task.Wait {
		d, err = g.check(ctx, d.CallID, tool, arguments, verdictWait)
	}
	if err != nil {
		return nil, err
	}
	return g.carryOut(ctx, d, run)
}

// TryCall is [Guard.Call], but gives a [*PendingError] in place of waiting for a verdict.
func (g *Guard) TryCall(ctx context.Context, callID, tool string, arguments any,
	run func(ctx context.Context, arguments jsontext.Value) (any, error),
) (any, error) {
	d, err := g.check(ctx, callID, tool, arguments, 0)
	if err != nil {
		return nil, err
	}
	if d.Decision == task.Wait {
		return nil, &PendingError{TaskID: g.Task.ID, ApprovalID: d.ApprovalID, CallID: d.CallID}
	}
	return g.carryOut(ctx, d, run)
}

func (g *Guard) check(ctx context.Context, callID, tool string, arguments any, wait time.Duration) (task.Decision, error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return task.Decision{}, err
	}
	return g.client.Check(ctx, g.Task.ID, task.CheckRequest{Tool: tool, Arguments: encoded, CallID: callID}, wait)
}

// carryOut runs a call if its decision is a first allow, and reports the result.
func (g *Guard) carryOut(ctx context.Context, d task.Decision, run func(context.Context, jsontext.Value) (any, error)) (any, error) {
	if d.Decision != task.Allow {
		return nil, &DeniedError{d.Reason}
	}
	if d.Repeat {
		return nil, ErrRepeat
	}
	result, err := run(ctx, d.Arguments)
	if err != nil {
		return nil, err
	}
	if err := g.report(ctx, d.CallID, result); err != nil {
		return result, fmt.Errorf("%w: %w", ErrUnreported, err)
	}
	return result, nil
}

func (g *Guard) report(ctx context.Context, callID string, result any) error {
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	_, err = g.client.Report(ctx, g.Task.ID, task.ResultRequest{CallID: callID, Result: encoded})
	return err
}

// ErrUnreported comes with the result of a call that ran, when Remit did not
// take that result. Later calls cannot use the values that it would have yielded.
var ErrUnreported = errors.New("the call ran, but its result was not recorded")
