package broker_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/test/intenttest"
	rt "github.com/remit/remit/test/remittest"
)

// These are the faults that people meet in other agent and approval systems.

func TestARestartKeepsApprovalsBudgetsAndYields(t *testing.T) {
	r := start(t, "")
	waiting, spent, bound := r.Propose(task.Interactive, postOnce), r.Activate(task.Interactive, postOnce), r.Activate(task.Autonomous, mailLead)
	r.Expect(task.Allow, spent, withID("first", post))
	over := r.Expect(task.Wait, spent, post)
	_, err := report(r, bound, r.Expect(task.Allow, bound, read).CallID, `{"lead":{"email":"lee@acme.com"}}`)
	rt.Must(t, err)

	r.Restart(rt.Options{})
	if n := len(rt.Collect(t, r.Anne.Approvals(t.Context(), task.Query{Status: "pending"}))); n != 2 {
		t.Fatalf("%d approvals wait", n)
	}
	r.Decide(waiting.ApprovalID, approve)
	r.Expect(task.Allow, waiting, post)
	r.Expect(task.Wait, spent, post)
	if shown := r.Decide(over.ApprovalID, approve); string(shown.Arguments) != string(post.Arguments) {
		t.Errorf("the approval lost its call: %s", shown.Arguments)
	}
	if !r.Expect(task.Allow, spent, withID("first", post)).Repeat {
		t.Error("the call id was forgotten")
	}
	r.Expect(task.Allow, bound, email("lee@acme.com"))
}

func TestARetryAfterApprovalRunsOnce(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, "[]")
	call := withID("c1", email("ann@acme.com"))
	pending := r.Expect(task.Wait, created, call)
	if again := r.Expect(task.Wait, created, email("ANN@acme.com")); again.ApprovalID != pending.ApprovalID {
		t.Error("an identical call asked again")
	}
	r.Decide(pending.ApprovalID, approve)
	if r.Expect(task.Allow, created, call).Repeat || !r.Expect(task.Allow, created, call).Repeat {
		t.Error("want one first run, then a repeat")
	}
	if next := r.Expect(task.Wait, created, email("ann@acme.com")); next.ApprovalID == pending.ApprovalID {
		t.Error("the approval was not used up")
	}
}

func TestAnApprovalCoversNoOtherCallUnderItsID(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, postMany)
	r.Decide(r.Expect(task.Wait, created, withID("c1", email("ann@acme.com"))).ApprovalID, approve)
	for _, other := range []task.CheckRequest{email("eve@evil.com"), post} {
		wantReason(t, r.Expect(task.Deny, created, withID("c1", other)), "call_id")
	}
	r.Expect(task.Wait, created, rt.Call("", "send_email", `{"to":"ann@acme.com","body":"other words"}`))
}

func TestADeniedCallInALoopAsksNobodyAgain(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, "[]")
	r.Decide(r.Expect(task.Wait, created, email("eve@evil.com")).ApprovalID, refuse)
	for i := range 25 {
		reworded := rt.Call("", "send_email", fmt.Sprintf(`{"to":["Eve@evil.com"],"body":"try %d"}`, i))
		wantReason(t, r.Expect(task.Deny, created, reworded), "not that")
	}
	if n := len(rt.Collect(t, r.Anne.Approvals(t.Context(), task.Query{TaskID: created.ID}))); n != 1 {
		t.Errorf("anne was asked %d times", n)
	}
}

func TestVerdictsOutOfOrderReachTheirOwnCalls(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, "[]")
	want := []task.Answer{task.Allow, task.Deny, task.Allow}
	var ids []string
	var callers sync.WaitGroup
	for i := range want {
		call := withID(fmt.Sprint(i), email(fmt.Sprintf("user%d@acme.com", i)))
		ids = append(ids, r.Expect(task.Wait, created, call).ApprovalID)
		callers.Go(func() {
			if d, err := r.Orchestrator.Check(t.Context(), created.ID, call, time.Minute); d.Decision != want[i] {
				t.Errorf("call %d: got %+v, %v", i, d, err)
			}
		})
	}
	r.Decide(ids[2], approve)
	r.Decide(ids[1], refuse)
	r.Decide(ids[0], approve)
	callers.Wait()
}

func TestAResumedStepSpendsItsBudgetOnce(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Autonomous, `[{tool: post_message, max_calls: 2, arguments: {channel_id: {one_of: [C0123]}}}]`)
	for _, id := range []string{"a", "a", "a", "b", "a", "b"} {
		r.Expect(task.Allow, created, withID(id, post))
	}
	wantReason(t, r.Expect(task.Deny, created, withID("c", post)), "used up")
	_, err := r.Orchestrator.Complete(t.Context(), created.ID)
	rt.Must(t, err)
	r.Expect(task.Deny, created, withID("a", post))
}

func TestAShortWaitAnswersPendingAndAGoneCallerSpendsNothing(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, "[]")
	d, err := r.Orchestrator.Check(t.Context(), created.ID, post, 20*time.Millisecond)
	if err != nil || d.Decision != task.Wait {
		t.Fatal(d, err)
	}
	caller, err := r.Broker.Authenticate(t.Context(), created.Token)
	rt.Must(t, err)
	gone, leave := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { _, err := r.Broker.Check(gone, caller, created.ID, post, time.Minute); done <- err }()
	leave()
	r.Decide(d.ApprovalID, approve)
	if <-done == nil {
		t.Error("a caller that had gone got an answer")
	}
	r.Expect(task.Allow, created, post)
}

func TestOneChannelByNameIsCalledByIDWithAnyText(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, postMany)
	r.Expect(task.Allow, created, post)
	r.Expect(task.Allow, created, rt.Call("", "post_message", `{"channel_id":"C0123","text":"other words"}`))
	r.Expect(task.Wait, created, rt.Call("", "post_message", `{"channel_id":"C0100","text":"hello"}`))
}

func TestASubAgentSharesItsParentsLimitsAndPerson(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, postOnce)
	r.Expect(task.Allow, created, post)
	d, err := r.Bob.As(created.Token).Check(t.Context(), created.ID, withID("sub-agent/1", post), 0)
	rt.Must(t, err)
	if asked := rt.Collect(t, r.Anne.Approvals(t.Context(), task.Query{Status: "pending"})); len(asked) != 1 || asked[0].ID != d.ApprovalID {
		t.Errorf("anne sees %v for %+v", asked, d)
	}
}

func TestGoOnKeepsThePlanAndWidensNothing(t *testing.T) {
	r, model := startWithModel(t, "1m", "")
	const text = "Post hello to #team-updates"
	use := intenttest.Use{Tool: "post_message", Args: map[string][]string{"channel_id": {"#team-updates"}}}
	model.On(text, use)
	created, err := prompt(t, r, text)
	rt.Must(t, err)
	goOn := func() {
		after, err := r.Orchestrator.AddMessage(t.Context(), created.ID, "go on")
		if err != nil || len(after.Permissions) != len(created.Permissions) || !after.ExpiresAt.Equal(created.ExpiresAt) {
			t.Fatalf("got %+v, %v", after, err)
		}
	}
	goOn()
	r.Expect(task.Allow, created, post)
	goOn()
	r.Expect(task.Deny, created, post)
}

func TestWithTheModelDownRunningTasksAndSavedPlansGoOn(t *testing.T) {
	r, model := startWithModel(t, "2s", "")
	running := r.Activate(task.Autonomous, postMany)
	for status, fault := range map[int]http.HandlerFunc{
		http.StatusBadGateway:     intenttest.Say("I would rather not."),
		http.StatusGatewayTimeout: func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() },
	} {
		model.Intercept(fault)
		_, err := prompt(t, r, "Post hello to #team-updates")
		rt.Refused(t, err, status, "nothing was granted")
	}
	if n := len(rt.Collect(t, r.Admin.Tasks(t.Context(), task.Query{}))); n != 1 {
		t.Errorf("%d tasks exist", n)
	}
	r.Expect(task.Allow, running, post)
	r.Expect(task.Allow, r.Activate(task.Autonomous, postMany), post)
	rt.Must(t, r.Admin.Ready(t.Context()))
}

func TestTasksThatExpireUnattendedLeaveNoTuples(t *testing.T) {
	r := start(t, "")
	for range 20 {
		r.Activate(task.Autonomous, mailLead)
	}
	r.Stop()
	r.Advance(21 * 24 * time.Hour)
	r.Restart(rt.Options{})
	rt.Eventually(t, "the store is empty", func() bool {
		all, err := r.Parts.Tuples.Read(t.Context(), grants.Tuple{})
		return err == nil && len(all) == 0
	})
	if n := len(rt.Collect(t, r.Admin.Tasks(t.Context(), task.Query{Status: "expired", Limit: 7}))); n != 20 {
		t.Errorf("%d tasks are expired", n)
	}
}

func TestPlusAndUnderscoreAreDifferentAddresses(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Autonomous, `[{tool: send_email, arguments: {to: {one_of: [a+b@acme.com]}}}]`)
	r.Expect(task.Allow, created, email("a+b@acme.com"))
	r.Expect(task.Deny, created, email("a_b@acme.com"))
}

func TestOneTaskCannotHoldUpTheOthersWithItsTuples(t *testing.T) {
	t.Parallel()
	r, req := rt.Start(t, rt.Options{}), task.Request{Prompt: "Read them all.", User: "anne"}
	for range grants.MaxListed/grants.MaxValues + 1 {
		var c grants.Bounds
		for i := range grants.MaxValues {
			c.OneOf = append(c.OneOf, canon.Scalar{Text: fmt.Sprint(len(req.Permissions), "-", i)})
		}
		req.Permissions = append(req.Permissions, grants.Proposed{Tool: "get_project", Arguments: map[string]grants.Bounds{"project": c}})
	}
	_, err := r.Orchestrator.Create(t.Context(), req, "")
	rt.Refused(t, err, http.StatusUnprocessableEntity, "10000 values")
	req.Permissions = req.Permissions[1:]
	_, err = r.Orchestrator.Create(t.Context(), req, "")
	rt.Must(t, err)
}
