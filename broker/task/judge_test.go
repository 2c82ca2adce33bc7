package task_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/broker/task"
)

func TestEachCodeAndWhatShadowModeMakesOfIt(t *testing.T) {
	ann := func(w *world) task.Check { return w.mail("ann@acme.test") }
	eve := func(w *world) task.Check { return w.mail("eve@evil.test") }
	with := func(change func(*task.Facts)) func(*world) task.Check {
		return func(w *world) task.Check {
			check := ann(w)
			change(&check.Facts)
			return check
		}
	}
	afterAsking := func(times int, decision string) func(*world) task.Check {
		return func(w *world) task.Check {
			for i := range times {
				id := w.must(w.mail(fmt.Sprintf("n%d@evil.test", i))).Decision.ApprovalID
				if decision != "" {
					w.must(w.verdict(id, decision))
				}
			}
			return eve(w)
		}
	}
	for _, c := range []struct {
		mode   task.Mode
		policy string
		check  func(*world) task.Check
		// want is the answer, the code, and "asks" or the status that the task ends with.
		want   string
		spared bool
	}{
		{task.Autonomous, "", ann, "allow permitted", false},
		{task.Autonomous, "standing_tools: [mail]", eve, "allow standing_tool", false},
		{task.Autonomous, "standing_tools: [mail]", with(func(f *task.Facts) { f.StandingConfirmed, f.Matches = false, nil }), "deny unconfirmed", false},
		{task.Autonomous, "", with(func(f *task.Facts) { f.Matches[0].Confirmed = false }), "deny unconfirmed", false},
		{task.Autonomous, "", with(func(f *task.Facts) { f.Prior = &task.CallRecord{Hash: "other"} }), "deny call_id_reused", false},
		{task.Autonomous, "", with(func(f *task.Facts) { f.Objection = task.CodeUnjudgeable }), "deny unjudgeable", false},
		{task.Autonomous, "deny_values: {email: [evil.test]}", eve, "deny forbidden cancelled", false},
		{task.Interactive, "deny_values: {email: [evil.test]}", eve, "deny forbidden", false},
		{task.Autonomous, "", func(w *world) task.Check { w.must(task.End{Status: task.Revoked}); return ann(w) }, "deny task_ended", false},
		{task.Autonomous, "", func(w *world) task.Check { w.task.Unapproved = true; return ann(w) }, "deny plan_unapproved denied", false},
		{task.Autonomous, "", eve, "deny off_plan cancelled", true},
		{task.Autonomous, "off_plan: deny", eve, "deny off_plan", true},
		{task.Autonomous, "", func(w *world) task.Check { return w.check("now", `{}`) }, "deny off_plan", true},
		{task.Autonomous, "", func(w *world) task.Check { w.must(ann(w)); return ann(w) }, "deny over_budget", true},
		{task.Autonomous, "", func(w *world) task.Check { w.must(w.message(`[{tool: now}]`)); return w.check("now", `{}`) }, "pending being_written", true},
		{task.Interactive, "", eve, "pending off_plan asks", true},
		{task.Interactive, "always_ask: [mail]", ann, "pending always_ask asks", true},
		{task.Interactive, "", func(w *world) task.Check { w.must(eve(w)); return eve(w) }, "pending off_plan", true},
		{task.Interactive, "", func(w *world) task.Check {
			w.must(w.verdict(w.must(eve(w)).Decision.ApprovalID, task.Reject))
			return eve(w)
		}, "deny user_denied", true},
		{task.Interactive, "", afterAsking(task.MaxPending, ""), "deny too_many_waiting", true},
		{task.Interactive, "", afterAsking(task.MaxEscalations, task.Reject), "deny asked_too_often", true},
		{task.Interactive, "", func(w *world) task.Check { return w.mail(strings.Repeat("x", 70_000) + "@evil.test") }, "deny too_large_to_ask", true},
	} {
		w := activeWorld(t, c.mode, c.policy, mailAnnOnce)
		check := c.check(w)
		o := task.Judge(w.task, check.Attempt, check.Rules, check.Facts)
		if got := strings.TrimSpace(fmt.Sprint(o.Answer, " ", o.Code, " ", map[bool]string{true: "asks"}[o.Asks], o.Ends)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		shadowed := task.Shadowed(o)
		wantAnswer, wantWould := o.Answer, task.Answer("")
		if c.spared {
			wantAnswer, wantWould = task.Allow, o.Answer
		}
		if shadowed.Answer != wantAnswer || shadowed.Would != wantWould || shadowed.Code != o.Code || shadowed.Asks || shadowed.Ends != "" {
			t.Errorf("%s: shadow mode makes it %+v", c.want, shadowed)
		}
	}
}

func TestARefusalSaysHowToCorrectTheCall(t *testing.T) {
	w := activeWorld(t, task.Autonomous, "off_plan: deny", `[{tool: mail, arguments: {to: {one_of: [ann@acme.test], from: find}, body: {one_of: [Hi]}}},
 {tool: pay, arguments: {amounts: {max: 100}}}]`)
	for _, c := range [][3]string{
		{"mail", `{"to":"eve@evil.test","body":"Hi"}`, "to is eve@evil.test (the plan allows ann@acme.test and/or any email address that find returns)"},
		{"mail", `{"to":"ann@acme.test","cc":"eve@evil.test","body":"Hi"}`, "cc is eve@evil.test (the plan allows only leaving it out)"},
		{"mail", `{"body":"a secret"}`, "body differs (the plan allows Hi) and to is missing (the plan allows ann@acme.test and/or any email address that find returns)"},
		{"pay", `{"amounts":[60,60]}`, "the total of amounts is too large (the plan allows up to 100 each time)"},
		{"now", `{}`, "the plan has no permission for this tool"},
	} {
		if got := w.must(w.check(c[0], c[1])).Decision.Reason; got != "this call of "+c[0]+" is outside the task's plan: "+c[2] {
			t.Errorf("%s: %s", c[1], got)
		}
	}
}

func TestADryRunSpendsNothing(t *testing.T) {
	w := activeWorld(t, task.Autonomous, "", `[{tool: edit, max_calls: 1, arguments: {file: {one_of: [a]}}}]`)
	var got []string
	for _, arguments := range []string{`{"file":"a","dry":true}`, `{"file":"b","dry":true}`, `{"file":"a"}`, `{"file":"a","dry":true}`, `{"file":"a"}`} {
		got = append(got, string(w.must(w.check("edit", arguments)).Decision.Code))
	}
	if fmt.Sprint(got) != "[permitted off_plan permitted permitted over_budget]" {
		t.Error(got)
	}
}
