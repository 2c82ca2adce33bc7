package api_test

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"testing"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func TestTheGuardWaitsForVerdictsRunsOnceAndReports(t *testing.T) {
	r := newCaller(t).Remit
	watching, stop := context.WithCancel(t.Context())
	defer stop()
	go r.Anne.WatchApprovals(watching, "", func(a task.ApprovalView) error { //nolint:errcheck // It ends with the test.
		decision := map[task.Kind]string{task.Plan: task.Approve, task.Escalation: task.Reject}[a.Kind]
		_, err := r.Anne.Decide(watching, a.ID, task.Verdict{Decision: decision})
		return err
	}, func(error) {})

	var ran []string
	run := func(ctx context.Context, arguments jsontext.Value) (any, error) {
		ran = append(ran, string(arguments))
		return map[string]any{"lead": map[string]string{"email": "lee@acme.com"}}, ctx.Err()
	}
	req := task.Request{Prompt: "Mail the lead.", User: "anne",
		Permissions: rt.Plan(t, `[{tool: get_project, arguments: {project: {any: true}}}, {tool: send_email, arguments: {to: {from: get_project}}}]`)}
	var id string
	rt.Must(t, r.Orchestrator.Run(t.Context(), req, func(ctx context.Context, g *client.Guard) error {
		id = g.Task.ID
		_, err := g.Call(ctx, "", "get_project", map[string]string{"project": "W"}, run)
		rt.Must(t, err)
		for _, want := range []error{nil, client.ErrRepeat} {
			if _, err := g.Call(ctx, "mail", "send_email", map[string]string{"to": "LEE@acme.com"}, run); !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
		_, err = g.Call(ctx, "", "send_email", map[string]string{"to": "eve@evil.com"}, run)
		if _, denied := errors.AsType[*client.DeniedError](err); !denied {
			t.Errorf("got %v", err)
		}
		return nil
	}))
	if len(ran) != 2 || ran[1] != `{"to":"lee@acme.com"}` || r.Task(id).Status != task.Completed {
		t.Errorf("ran %v, and the task is %s", ran, r.Task(id).Status)
	}
}

func TestTheGuardEndsItsTaskOnAPanicAndFailsClosed(t *testing.T) {
	r := newCaller(t).Remit
	req := task.Request{Prompt: "List.", User: "anne", Mode: task.Autonomous, Permissions: rt.Plan(t, `[{tool: list_channels}]`)}
	var guard *client.Guard
	func() {
		defer func() { _ = recover() }()
		_ = r.Orchestrator.Run(t.Context(), req, func(_ context.Context, g *client.Guard) error { guard = g; panic("the agent broke") })
	}()
	if status := r.Task(guard.Task.ID).Status; status != task.Revoked {
		t.Errorf("the task is %s", status)
	}
	r.Stop()
	if _, err := guard.Call(t.Context(), "", "list_channels", nil, func(context.Context, jsontext.Value) (any, error) {
		t.Error("a call ran with the service down")
		return nil, nil
	}); err == nil {
		t.Error("no error with the service down")
	}
}
