package remittest

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/api/status"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/intent"
	"github.com/remit/remit/internal/document"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Refused ends the test unless an error is a problem with that status, whose detail holds those words.
func Refused(t testing.TB, err error, code int, detail string) {
	t.Helper()
	if err == nil || status.Of(err).Status != code || !strings.Contains(err.Error(), detail) {
		t.Fatalf("got %#v; want status %d with %q", err, code, detail)
	}
}

// Eventually ends the test unless a condition soon holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// Collect reads a whole list.
func Collect[T any](t testing.TB, items iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for item, err := range items {
		Must(t, err)
		all = append(all, item)
	}
	return all
}

// Plan reads a list of permissions written in YAML.
func Plan(t testing.TB, text string) []grants.Proposed {
	t.Helper()
	plan := []grants.Proposed{}
	doc, err := document.Read("plan.yaml", strings.NewReader(text))
	Must(t, err)
	Must(t, doc.Decode(&plan))
	return plan
}

// script stands in for the model. A prompt that it has no plan for fails.
type script struct{ plans sync.Map }

func (s *script) Plan(_ context.Context, request intent.Request) (intent.Proposal, error) {
	plan, found := s.plans.Load(request.Prompt)
	if !found {
		return intent.Proposal{}, fmt.Errorf("%w: it has no script for this prompt", intent.ErrModel)
	}
	return intent.Proposal{Permissions: plan.([]grants.Proposed)}, nil
}

// Script has the planner propose a plan, in YAML, for a prompt.
func (r *Remit) Script(prompt, plan string) { r.script.plans.Store(prompt, Plan(r.t, plan)) }

// Propose creates a task for anne from a saved plan in YAML.
func (r *Remit) Propose(mode task.Mode, plan string) task.Created {
	r.t.Helper()
	created, err := r.Orchestrator.Create(r.t.Context(), task.Request{Prompt: "Do the job.", User: "anne", Mode: mode, Permissions: Plan(r.t, plan)}, "")
	Must(r.t, err)
	return created
}

// Activate is [Remit.Propose], with anne approving the plan if it waits.
func (r *Remit) Activate(mode task.Mode, plan string) task.Created {
	r.t.Helper()
	created := r.Propose(mode, plan)
	if created.ApprovalID != "" {
		r.Decide(created.ApprovalID, task.Verdict{Decision: task.Approve})
		created.View = r.Task(created.ID)
	}
	return created
}

// Decide gives anne's verdict.
func (r *Remit) Decide(approvalID string, verdict task.Verdict) task.ApprovalView {
	r.t.Helper()
	view, err := r.Anne.Decide(r.t.Context(), approvalID, verdict)
	Must(r.t, err)
	return view
}

// Task reads a task.
func (r *Remit) Task(id string) task.View {
	r.t.Helper()
	view, err := r.Admin.Task(r.t.Context(), id, 0)
	Must(r.t, err)
	return view
}

// Call is a check's request, with its arguments in JSON. The id may be empty.
func Call(id, tool, arguments string) task.CheckRequest {
	return task.CheckRequest{CallID: id, Tool: tool, Arguments: jsontext.Value(arguments)}
}

// Expect checks a call with the agent's token, and ends the test unless it gets that answer.
func (r *Remit) Expect(want task.Answer, created task.Created, call task.CheckRequest) task.Decision {
	r.t.Helper()
	d, err := r.Admin.As(created.Token).Check(r.t.Context(), created.ID, call, 0)
	Must(r.t, err)
	if d.Decision != want {
		r.t.Fatalf("%s %s: got %s (%s), want %s", call.Tool, call.Arguments, d.Decision, d.Reason, want)
	}
	return d
}

// Tuples reads a task's tuples from OpenFGA, past any fault that the test has put in between.
func (r *Remit) Tuples(id string) []grants.Tuple {
	r.t.Helper()
	all, err := r.Parts.Tuples.Read(r.t.Context(), grants.Tuple{})
	Must(r.t, err)
	return slices.DeleteFunc(all, func(tuple grants.Tuple) bool { return tuple.TaskID() != id })
}

// AwaitNoTuples waits for the sweeper to delete a task's tuples.
func (r *Remit) AwaitNoTuples(id string) {
	r.t.Helper()
	Eventually(r.t, "the task has no tuple", func() bool { return len(r.Tuples(id)) == 0 })
}
