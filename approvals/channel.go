package approvals

import (
	"context"
	"time"

	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/task"
)

// ApprovalTypes lists the events about approvals, and EventTypes all that a channel can ask for.
var (
	ApprovalTypes = []string{task.ApprovalRequested, task.ApprovalUpdated, task.ApprovalDecided}
	EventTypes    = append([]string{task.TaskCreated, task.TaskActivated, task.TaskUpdated, task.TaskEnded}, ApprovalTypes...)
)

// Channel is a way to reach people. A [Dispatcher] gives it each event at least once.
// Its errors are logged, so they hold no secret.
type Channel interface {
	// Name is the key of the channel's cursor, and its label in logs and metrics.
	Name() string
	// Types lists the events that the channel wants.
	Types() []string
	// Send delivers an event, which is sent again later if that fails. It runs on one replica, for
	// several tasks at once. A task's events come one at a time, in order unless one has failed.
	Send(ctx context.Context, event store.Event) error
	// Listen takes people's answers, on every replica. It returns when the context ends, or at once if there can be none.
	Listen(ctx context.Context)
	// Check tests the channel's settings without sending anyone anything.
	Check(ctx context.Context) error
}

// Busy is the error of a receiver that asks to be sent nothing for a while.
type Busy struct {
	Cause error
	Wait  time.Duration
}

func (b *Busy) Error() string { return b.Cause.Error() }
