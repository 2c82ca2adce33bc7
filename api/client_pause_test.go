package api_test

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"testing"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestAPausedTaskGoesOnFromItsIDAndItsCallRunsOnce(t *testing.T) {
	r := newCaller(t).Remit
	id := r.Activate(task.Interactive, `[{tool: list_channels}]`).ID
	runs := 0
	mail := func(ctx context.Context, g *client.Guard) error {
		_, err := g.TryCall(ctx, "mail", "send_email", map[string]string{"to": "bob@acme.com"}, func(context.Context, jsontext.Value) (any, error) {
			runs++
			return "sent", nil
		})
		return err
	}
	attach := func() error { return r.Orchestrator.Attach(t.Context(), id, mail) }
	first, _ := errors.AsType[*client.PendingError](attach())
	second, _ := errors.AsType[*client.PendingError](attach())
	if first == nil || second == nil || *first != *second || r.Task(id).Status != task.Active {
		t.Fatalf("the pauses are %v and %v, and the task is %s", first, second, r.Task(id).Status)
	}
	r.Decide(first.ApprovalID, task.Verdict{Decision: task.Approve})
	rt.Must(t, attach())
	if _, denied := errors.AsType[*client.DeniedError](attach()); !denied || runs != 1 || r.Task(id).Status != task.Completed {
		t.Errorf("the call ran %d times, and the task is %s", runs, r.Task(id).Status)
	}
}

func TestAShutdownCanPauseATaskWhichMayThenExpire(t *testing.T) {
	r := newCaller(t).Remit
	id := r.Activate(task.Autonomous, `[{tool: list_channels}]`).ID
	ctx, shutDown := context.WithCancelCause(t.Context())
	err := r.Orchestrator.Attach(ctx, id, func(ctx context.Context, _ *client.Guard) error {
		shutDown(client.ErrPaused)
		return ctx.Err()
	})
	if status := r.Task(id).Status; err == nil || status != task.Active {
		t.Fatalf("got %v, and the task is %s", err, status)
	}
	r.Advance(2 * time.Hour)
	err = r.Orchestrator.Attach(t.Context(), id, func(context.Context, *client.Guard) error { return errors.New("the work ran") })
	if _, denied := errors.AsType[*client.DeniedError](err); !denied || r.Task(id).Status != task.Expired {
		t.Errorf("got %v, and the task is %s", err, r.Task(id).Status)
	}
}
