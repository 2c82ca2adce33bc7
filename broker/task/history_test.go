package task_test

import (
	"encoding/json/v2"
	"flag"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
)

var (
	people = rapid.SampledFrom([]string{"ann@acme.test", "ann@acme.test", "bob@acme.test", "eve@evil.test"})
	plans  = rapid.SampledFrom([]string{mailAnnOnce, `[{tool: now}]`, `[{tool: mail, max_calls: 2, arguments: {to: {from: find}}}]`})
)

func drawEvent(t *rapid.T, w *world) task.Event {
	switch n := rapid.IntRange(0, 19).Draw(t, "event"); {
	case n < 7:
		return w.mail(people.Draw(t, "to"))
	case n < 11:
		return w.written()
	case n < 15 && len(w.task.Approvals) > 0:
		decide := w.verdict(rapid.SampledFrom(w.task.Approvals).Draw(t, "approval").ID, rapid.SampledFrom([]string{task.Approve, task.Approve, task.Reject}).Draw(t, "decision"))
		decide.Verdict.Scope = rapid.SampledFrom([]string{task.ScopeOnce, task.ScopeTask}).Draw(t, "scope")
		return decide
	case n < 16:
		return w.message(plans.Draw(t, "plan"))
	case n < 17:
		return w.result(grants.Yielded{Tool: "find", Kind: "email", Field: "$.email", Value: "bob@acme.test"})
	case n < 19:
		w.now = w.now.Add(time.Duration(rapid.IntRange(1, 25).Draw(t, "minutes")) * time.Minute)
		return task.Tick{}
	default:
		return rapid.SampledFrom([]task.Event{task.End{Status: task.Revoked}, task.Deleted{}}).Draw(t, "end")
	}
}

func TestTheLawsHoldInRandomHistories(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	codes := map[task.Code]int{}
	rapid.Check(t, func(t *rapid.T) {
		w := activeWorld(t, rapid.SampledFrom([]task.Mode{task.Interactive, task.Interactive, task.Autonomous}).Draw(t, "mode"),
			rapid.SampledFrom([]string{"", "off_plan: deny"}).Draw(t, "policy"), plans.Draw(t, "plan"))
		allowed := map[string]int{}
		for range 30 {
			event := drawEvent(t, w)
			before := w.task
			frozen, _ := json.Marshal(before, json.Deterministic(true))
			change, err := w.step(event)
			if now, _ := json.Marshal(before, json.Deterministic(true)); len(frozen) == 0 || string(now) != string(frozen) {
				t.Fatalf("%T changed the task that it was given", event)
			}
			if err != nil {
				continue
			}
			holdsTheLifecycle(t, before, change)
			if check, isCheck := event.(task.Check); isCheck {
				codes[change.Decision.Code]++
				holdsThePlan(t, w, check, change, allowed)
			}
		}
	})
	for _, code := range []task.Code{task.CodePermitted, task.CodeOffPlan, task.CodeOverBudget, task.CodeUserDenied, task.CodeTaskEnded} {
		if codes[code] < 20 {
			t.Errorf("the histories hardly reach %s: %v", code, codes)
		}
	}
}

func holdsTheLifecycle(t *rapid.T, before *task.Task, change *task.Change) {
	after := change.Task
	if before.Status.Ended() && (after.Status != before.Status || len(after.Grants) != len(before.Grants)) {
		t.Fatalf("a task that was %s became %s", before.Status, after.Status)
	}
	logged := func(e task.Entry) bool { return e.Status == string(after.Status) }
	if after.Status != before.Status && !slices.ContainsFunc(change.Entries, logged) {
		t.Fatalf("becoming %s was not audited", after.Status)
	}
	for i, a := range after.Approvals {
		if i < len(before.Approvals) && before.Approvals[i].Status != task.Pending && !reflect.DeepEqual(a, before.Approvals[i]) {
			t.Fatalf("the approval %s changed after it was %s", a.ID, before.Approvals[i].Status)
		}
		if a.Status == task.Pending && (after.Status.Ended() || !change.Now.Before(a.Deadline)) {
			t.Fatalf("the approval %s still waits", a.ID)
		}
	}
}

func holdsThePlan(t *rapid.T, w *world, check task.Check, change *task.Change, allowed map[string]int) {
	d := change.Decision
	if !slices.ContainsFunc(change.Entries, func(e task.Entry) bool { return e.CallID == d.CallID && e.Decision == d.Decision }) {
		t.Fatalf("%+v was not audited", d)
	}
	if d.Decision != task.Allow {
		return
	}
	grant := w.task.Grants[slices.IndexFunc(w.task.Grants, func(g task.Grant) bool { return g.Permission.ID == d.Permission })]
	allowed[d.Permission]++
	budget := int(grant.Permission.MaxCalls)
	if w.task.Status != task.Active || !w.now.Before(w.task.ExpiresAt) || !grant.Written || budget > 0 && allowed[d.Permission] > budget {
		t.Fatalf("allowed call %d under %+v, in a task that is %s", allowed[d.Permission], grant, w.task.Status)
	}
	// No plan names Eve, so only a person's yes to this very call can let it through.
	approved := func(a task.Approval) bool { return a.ID == d.Permission && a.Status == task.Approved }
	if check.Attempt.Call.Values("to")[0].Text == "eve@evil.test" && !slices.ContainsFunc(w.task.Approvals, approved) {
		t.Fatalf("Eve was mailed under %s", d.Permission)
	}
}
