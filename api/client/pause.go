package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/remit/remit/broker/task"
)

// ErrPaused leaves a task live for [Client.Attach]. Return it from the work, or cancel the work's
// context with it as the cause.
var ErrPaused = errors.New("the task is paused")

// PendingError says that a call waits for a person, and has not run. It is an [ErrPaused].
// Make the call again under its CallID, from any process.
type PendingError struct{ TaskID, ApprovalID, CallID string }

func (e *PendingError) Error() string {
	return fmt.Sprintf("the task %s waits for the approval %s", e.TaskID, e.ApprovalID)
}

func (e *PendingError) Unwrap() error { return ErrPaused }

// Attach is [Client.Run] for a task that this orchestrator created earlier, in any process. It
// needs only the id, so no token has to be stored, and [Guard.Task] holds none. A task that has
// ended gives a [*DeniedError].
func (c *Client) Attach(ctx context.Context, id string, work func(context.Context, *Guard) error) error {
	view, err := c.Task(ctx, id, 0)
	if err != nil {
		return err
	}
	return c.Supervise(ctx, task.Created{View: view}, work)
}

// isPaused reports whether work that gave err under ctx is to go on later.
func isPaused(ctx context.Context, err error) bool {
	return errors.Is(err, ErrPaused) || err != nil && errors.Is(context.Cause(ctx), ErrPaused)
}
