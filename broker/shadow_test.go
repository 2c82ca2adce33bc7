package broker_test

import (
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const shadowed = `policy: {shadow: true, deny_tools: [delete_project], always_ask: [send_money]}`

func TestShadowModeSaysWhatWouldHappenAndStopsOnlyWhatTheCeilingDoes(t *testing.T) {
	r := start(t, shadowed)
	for mode, would := range map[task.Mode]task.Answer{task.Interactive: task.Wait, task.Autonomous: task.Deny} {
		created := r.Propose(mode, postOnce)
		if created.Status != task.Active || !created.Shadow {
			t.Fatalf("got %+v", created.View)
		}
		for i, call := range []task.CheckRequest{post, post, email("eve@evil.com"), rt.Call("", "send_money", `{"amount":1}`)} {
			if d := r.Expect(task.Allow, created, call); (d.Would == would) != (i > 0) || d.ApprovalID != "" {
				t.Errorf("%s, call %d: %+v", mode, i, d)
			}
		}
		for _, call := range []task.CheckRequest{rt.Call("", "delete_project", `{"project":"W"}`), rt.Call("", "unknown", `{}`), rt.Call("", "send_email", `{"bcc":"a@b.c"}`)} {
			r.Expect(task.Deny, created, call)
		}
		wantStatus(t, r, created.ID, task.Active)
	}
	if approvals := rt.Collect(t, r.Admin.Approvals(t.Context(), task.Query{})); len(approvals) > 0 {
		t.Errorf("someone was asked: %v", approvals)
	}
	if own, others := rt.Collect(t, r.Anne.Spared(t.Context(), task.Query{Limit: 4})), rt.Collect(t, r.Bob.Spared(t.Context(), task.Query{})); len(own) != 8 || len(others) > 0 {
		t.Errorf("anne sees %d stops, and bob %d", len(own), len(others))
	}

	revoked, expiring := r.Propose(task.Autonomous, postMany), r.Propose(task.Autonomous, postMany)
	_, err := r.Orchestrator.Revoke(t.Context(), revoked.ID)
	rt.Must(t, err)
	r.Expect(task.Deny, revoked, post)
	r.Advance(time.Hour)
	r.Expect(task.Deny, expiring, post)
}

func TestAPlanThatShadowModeGrantedUnaskedEndsWithIt(t *testing.T) {
	r := start(t, shadowed)
	unasked, autonomous := r.Propose(task.Interactive, postMany), r.Propose(task.Autonomous, postMany)
	rt.Must(t, r.Reconfigure(rt.Options{}))
	wantReason(t, r.Expect(task.Deny, unasked, post), "nobody approved")
	wantStatus(t, r, unasked.ID, task.Denied)
	r.Expect(task.Allow, autonomous, post)
	if r.Task(autonomous.ID).Shadow {
		t.Error("an enforced task is shown as in shadow")
	}
}

func startFor(t *testing.T, r *rt.Remit, user, agent string, mode task.Mode) task.Created {
	t.Helper()
	created, err := r.Orchestrator.Create(t.Context(), task.Request{Prompt: "Mail ann@acme.com about #general, 100% of it.", User: user, Agent: agent,
		Mode: mode, Permissions: rt.Plan(t, mailLead)}, "")
	rt.Must(t, err)
	return created
}

func TestShadowModeCanBeOneAgents(t *testing.T) {
	r := start(t, "policy: {agents: {new: {shadow: true}, old: {}}}")
	r.Expect(task.Allow, startFor(t, r, "anne", "new", task.Autonomous), post)
	r.Expect(task.Deny, startFor(t, r, "anne", "old", task.Autonomous), post)
}
