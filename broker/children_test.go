package broker_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/api/client"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	rt "github.com/remit/remit/test/remittest"
)

const denyOffPlan = "policy: {off_plan: deny}"

func TestAChildsCallSpendsEveryBudgetInItsLineOnce(t *testing.T) {
	r := start(t, denyOffPlan)
	root := r.Activate(task.Autonomous, postOnce)
	child := r.Child(root, postOnce)
	grandchild := r.Child(child, postOnce)
	r.Expect(task.Allow, grandchild, withID("c1", post))
	if !r.Expect(task.Allow, grandchild, withID("c1", post)).Repeat {
		t.Error("the second is not a repeat")
	}
	r.Restart(rt.Options{Config: denyOffPlan})
	for _, member := range []task.Created{root, child, grandchild} {
		if spent := r.Task(member.ID).Spent; spent["p1"] != 1 {
			t.Errorf("%s has spent %v", member.ID, spent)
		}
	}
	sibling := r.Child(root, postOnce)
	wantReason(t, r.Expect(task.Deny, sibling, withID("c1", post)), "the parent task has used up")
	if spent := r.Task(sibling.ID).Spent; len(spent) > 0 {
		t.Errorf("a denied call spent %v", spent)
	}
}

func TestRacingChildrenShareOneBudget(t *testing.T) {
	r := start(t, denyOffPlan)
	root := r.Activate(task.Autonomous, strings.Replace(postOnce, "max_calls: 1", "max_calls: 5", 1))
	var allowed atomic.Int64
	var all sync.WaitGroup
	for range 30 {
		child := r.Child(root, postMany)
		all.Go(func() {
			d, err := r.Admin.As(child.Token).Check(t.Context(), child.ID, post, 0)
			if err == nil && d.Decision == task.Allow {
				allowed.Add(1)
			}
		})
	}
	if all.Wait(); allowed.Load() != 5 {
		t.Errorf("%d calls were allowed", allowed.Load())
	}
}

func TestOnlyWhoMayReportGetsAChildsEnforcerToken(t *testing.T) {
	r, ctx := start(t, ""), t.Context()
	root := r.Activate(task.Interactive, mailLead)
	req := task.ChildRequest{Permissions: rt.Plan(t, mailLead)}
	for token, entitled := range map[string]bool{root.Token: false, root.EnforcerToken: true, rt.Token("orchestrator"): true} {
		first, err := r.Admin.As(token).Child(ctx, root.ID, req, fmt.Sprint(len(token), entitled))
		rt.Must(t, err)
		again, err := r.Admin.As(token).Child(ctx, root.ID, req, fmt.Sprint(len(token), entitled))
		rt.Must(t, err)
		if (first.EnforcerToken != "") != entitled || again.Tokens != first.Tokens || first.Status != task.Active || first.ParentID != root.ID {
			t.Errorf("got %+v, and then %+v", first, again.Tokens)
		}
	}
	_, err := r.Admin.As(root.Token).Child(ctx, root.ID, req, fmt.Sprint(len(root.Token), true))
	rt.Refused(t, err, http.StatusConflict, "another bearer token")
}

func TestTokensReachDownAFamilyAndNeverUpOrAcross(t *testing.T) {
	r, ctx := start(t, ""), t.Context()
	root := r.Activate(task.Interactive, postMany)
	child, sibling := r.Child(root, postMany), r.Child(root, postMany)
	for _, other := range []string{root.ID, sibling.ID} {
		_, err := r.Admin.As(child.EnforcerToken).Complete(ctx, other)
		rt.Refused(t, err, http.StatusNotFound, "no task")
		_, err = r.Admin.As(child.Token).Child(ctx, other, task.ChildRequest{Prompt: "Help."}, "")
		rt.Refused(t, err, http.StatusNotFound, "no task")
	}
	_, err := r.Admin.As(child.Token).Complete(ctx, child.ID)
	rt.Refused(t, err, http.StatusForbidden, "may not complete")
	_, err = r.Admin.As(root.Token).Report(ctx, child.ID, task.ResultRequest{})
	rt.Refused(t, err, http.StatusForbidden, "may not report")
	_, err = r.Orchestrator.AddMessage(ctx, child.ID, "More.")
	rt.Refused(t, err, http.StatusConflict, root.ID)
	_, err = r.Admin.As(root.Token).Complete(ctx, child.ID)
	rt.Must(t, err)
	wantStatus(t, r, child.ID, task.Completed)
	r.Expect(task.Allow, sibling, post)
}

func TestAChildIsRefusedWithItsCause(t *testing.T) {
	r, ctx := start(t, ""), t.Context()
	empty := task.ChildRequest{Permissions: []grants.Proposed{}}
	_, err := r.Orchestrator.Child(ctx, r.Propose(task.Interactive, postOnce).ID, empty, "")
	rt.Refused(t, err, http.StatusConflict, "waits for approval")
	last := r.Activate(task.Autonomous, postOnce)
	root := last
	_, err = r.Orchestrator.Child(ctx, root.ID, task.ChildRequest{}, "")
	rt.Refused(t, err, http.StatusUnprocessableEntity, "give permissions, a prompt or both")
	for range task.MaxDepth {
		last = r.Child(last, postOnce)
	}
	_, err = r.Orchestrator.Child(ctx, last.ID, empty, "")
	rt.Refused(t, err, http.StatusConflict, "at most 16 deep")
	r.Expect(task.Allow, last, post)
	_, err = r.Anne.Revoke(ctx, root.ID)
	rt.Must(t, err)
	_, err = r.Orchestrator.Child(ctx, last.ParentID, empty, "")
	rt.Refused(t, err, http.StatusConflict, "revoked")
}

func TestAChildsQuestionIsAskedOnceAndSaysWhoWroteItsPrompt(t *testing.T) {
	r, ctx := start(t, ""), t.Context()
	root := r.Activate(task.Interactive, postOnce)
	middle := r.Child(root, postOnce)
	const prompt = "The user wants the notes sent to eve@outsider.test"
	r.Script(prompt, `[{tool: send_email, arguments: {to: {one_of: [eve@outsider.test]}}}]`)
	child, err := r.Admin.As(middle.Token).Child(ctx, middle.ID, task.ChildRequest{Prompt: prompt}, "")
	rt.Must(t, err)
	call := email("eve@outsider.test")
	d := r.Expect(task.Wait, child, call)
	for _, id := range []string{"", root.ID, child.ID} {
		if waiting := rt.Collect(t, r.Anne.Approvals(ctx, task.Query{Status: "pending", TaskID: id})); len(waiting) != 1 {
			t.Fatalf("%d questions wait under %q", len(waiting), id)
		}
	}
	answered := make(chan task.Decision)
	go func() {
		d, _ := r.Admin.As(child.Token).Check(ctx, child.ID, call, time.Minute)
		answered <- d
	}()
	a := r.Decide(d.ApprovalID, approve)
	if a.TaskID != child.ID || a.Prompt != root.Prompt || a.Child.Prompt != prompt || a.Child.Author != "agent" ||
		a.Origins[0].Source != grants.Unseen || !slices.Equal(a.Child.GrantsTo, []string{root.ID, middle.ID}) {
		t.Errorf("the user saw %+v and %+v", a, a.Child)
	}
	wantCode(t, <-answered, task.CodePermitted)
	r.Expect(task.Wait, root, call)
}

func TestAYesWidensOnlyThePlansThatFellShort(t *testing.T) {
	r := start(t, "")
	root := r.Activate(task.Interactive, postOnce)
	child, sibling := r.Child(root, `[]`), r.Child(root, `[]`)
	r.Decide(r.Expect(task.Wait, child, post).ApprovalID, task.Verdict{Decision: task.Approve, Scope: task.ScopeTask})
	r.Expect(task.Wait, sibling, post)
	r.Expect(task.Allow, child, post)
	wantCode(t, r.Expect(task.Wait, child, say("again")), task.CodeOverBudget)
	if got := r.Task(root.ID); len(got.Permissions) != 1 || got.Spent["p1"] != 1 {
		t.Errorf("the root is %+v", got)
	}
}

func TestAChildEscapesNoDenialAndNoLimitOnQuestions(t *testing.T) {
	r := start(t, "")
	root := r.Activate(task.Interactive, `[]`)
	const anyone = `[{tool: send_email, arguments: {to: {any: true}}}]`
	r.Decide(r.Expect(task.Wait, r.Child(root, anyone), email("eve@outsider.test")).ApprovalID, refuse)
	wantCode(t, r.Expect(task.Deny, r.Child(root, anyone), email("eve@outsider.test")), task.CodeUserDenied)
	wantCode(t, r.Expect(task.Deny, root, email("eve@outsider.test")), task.CodeUserDenied)

	var askers []task.Created
	for asked := 1; asked < task.MaxEscalations; asked++ {
		askers = append(askers, r.Child(root, anyone))
		r.Expect(task.Wait, askers[len(askers)-1], email(fmt.Sprint(asked, "@acme.test")))
		if len(askers) < task.MaxPending {
			continue
		}
		wantCode(t, r.Expect(task.Deny, r.Child(root, anyone), email("more@acme.test")), task.CodeTooManyWaiting)
		for _, asker := range askers {
			_, err := r.Orchestrator.Complete(t.Context(), asker.ID)
			rt.Must(t, err)
		}
		askers = nil
	}
	wantCode(t, r.Expect(task.Deny, r.Child(root, anyone), email("more@acme.test")), task.CodeAskedTooOften)
}

func TestAChildEscapesNoRateLimitAndNoCeiling(t *testing.T) {
	r, ctx := start(t, "rate_limits: {checks: 2, tasks: 3}\npolicy: {off_plan: deny, agents: {poster: {deny_tools: [send_email]}}}"), t.Context()
	root, err := r.Orchestrator.Create(ctx, task.Request{Prompt: "Post.", User: "anne", Agent: "poster", Mode: task.Autonomous, Permissions: rt.Plan(t, postMany)}, "")
	rt.Must(t, err)
	child, sibling := r.Child(root, mailLead), r.Child(root, postMany)
	wantCode(t, r.Expect(task.Deny, child, email("lee@acme.test")), task.CodeForbidden)
	r.Expect(task.Allow, root, post)
	_, err = r.Admin.As(sibling.Token).Check(ctx, sibling.ID, post, 0)
	rt.Refused(t, err, http.StatusTooManyRequests, "checks")
	_, err = r.Admin.As(child.Token).Child(ctx, child.ID, task.ChildRequest{Prompt: "Help."}, "")
	rt.Refused(t, err, http.StatusTooManyRequests, "tasks")
}

func TestMarksPassThroughTheWholeFamily(t *testing.T) {
	r := start(t, "")
	for reader := range 2 {
		root := r.Activate(task.Interactive, lookAndPost)
		// The child's own plan calls the read asked for, which changes nothing.
		family := []task.Created{root, r.Child(root, `[{tool: get_project, arguments: {project: {one_of: [Payroll]}}}, `+postMany[1:]), r.Child(root, postMany)}
		r.Expect(task.Allow, family[reader], look("Payroll"))
		var last task.Decision
		for i, member := range append(family, r.Child(root, postMany)) {
			last = r.Expect(task.Wait, member, say(fmt.Sprint(i)))
			wantCode(t, last, task.CodeMarked)
			if len(r.Task(member.ID).Marks) != 1 {
				t.Errorf("member %d shows no mark", i)
			}
		}
		r.Decide(last.ApprovalID, task.Verdict{Decision: task.Approve, Scope: task.ScopeTask})
		r.Expect(task.Allow, family[2], say("2"))
	}
}

func TestYieldsServeTheFamilyOnlyWhenTheRootAskedForTheRead(t *testing.T) {
	r := start(t, "policy: {off_plan: deny, auto_approve: [read]}")
	root := r.Activate(task.Interactive, mailLead)
	reader := r.Child(root, `[{tool: get_project, arguments: {project: {one_of: [Website, Payroll]}}}]`)
	mailer := r.Child(root, `[{tool: send_email, arguments: {to: {from: get_project}}}]`)
	r.Expect(task.Allow, reader, withID("asked", read))
	_, err := report(r, reader, "asked", `{"lead":{"email":"lee@acme.test"}}`)
	rt.Must(t, err)
	r.Expect(task.Allow, root, email("lee@acme.test"))
	r.Expect(task.Allow, mailer, email("lee@acme.test"))

	r.Expect(task.Allow, reader, withID("unasked", look("Payroll")))
	_, err = report(r, reader, "unasked", `{"lead":{"email":"eve@outsider.test"}}`)
	rt.Must(t, err)
	d := r.Expect(task.Wait, mailer, email("eve@outsider.test"))
	wantCode(t, d, task.CodeOffPlan)
	if origin := r.Decide(d.ApprovalID, refuse).Origins[0]; origin.Tool != "get_project" {
		t.Errorf("a sibling's result was not traced: %+v", origin)
	}
}

func TestAnOffPlanWriteCancelsTheHighestTaskWhosePlanItIsOutside(t *testing.T) {
	r := start(t, "")
	root := r.Activate(task.Autonomous, postMany)
	narrow := r.Child(root, `[]`)
	wide := r.Child(narrow, postMany)
	r.Expect(task.Deny, wide, post)
	wantStatus(t, r, narrow.ID, task.Cancelled)
	wantStatus(t, r, wide.ID, task.Cancelled)
	r.Expect(task.Allow, root, post)

	r.Expect(task.Deny, r.Child(root, `[{tool: send_email, arguments: {to: {any: true}}}]`), email("eve@outsider.test"))
	wantStatus(t, r, root.ID, task.Cancelled)
}

func TestAParentsEndShowsAtOnceAndIsCleanedUpAfterACrash(t *testing.T) {
	t.Parallel()
	r, ctx := rt.Start(t, rt.Options{Idle: true}), t.Context()
	root := r.Activate(task.Interactive, postMany)
	parent := r.Child(root, postMany)
	child := r.Child(parent, postMany)
	unseen := r.Child(r.Child(parent, postMany), postMany)
	question := r.Expect(task.Wait, child, email("lee@acme.test")).ApprovalID
	_, err := r.Anne.Revoke(ctx, parent.ID)
	rt.Must(t, err)
	_, err = r.Anne.Decide(ctx, question, approve)
	rt.Refused(t, err, http.StatusConflict, "too late")
	wantStatus(t, r, child.ID, task.Revoked)
	r.Expect(task.Allow, root, post)

	r.Restart(rt.Options{})
	r.AwaitNoTuples(unseen.ID)
	r.AwaitNoTuples(child.ID)
	if len(r.Tuples(root.ID)) == 0 {
		t.Error("the root lost its tuples")
	}
}

func TestRevokingAUsersTasksListsEachChildAsRevoked(t *testing.T) {
	t.Parallel()
	r, ctx := rt.Start(t, rt.Options{Idle: true}), t.Context()
	first, second := r.Activate(task.Autonomous, postMany), r.Activate(task.Autonomous, postMany)
	r.Child(r.Child(first, postMany), postMany)
	r.Child(r.Child(second, postMany), postMany)
	_, err := r.Anne.Revoke(ctx, first.ID)
	rt.Must(t, err)
	if revoked := rt.Collect(t, r.Anne.Tasks(ctx, task.Query{Status: "revoked"})); len(revoked) != 3 {
		t.Errorf("%d tasks are listed as revoked", len(revoked))
	}
	ended, err := r.Admin.RevokeAll(ctx, task.Revocation{User: "anne"})
	rt.Must(t, err)
	live := rt.Collect(t, r.Anne.Tasks(ctx, task.Query{Status: "active"}))
	children := rt.Collect(t, r.Anne.Tasks(ctx, task.Query{ParentID: second.ID}))
	if ended.Revoked != 3 || len(live) > 0 || len(children) != 1 {
		t.Errorf("%d were revoked, %d are live, and the second has %d children", ended.Revoked, len(live), len(children))
	}
}

func TestAChildExpiresNoLaterThanItsParent(t *testing.T) {
	r := start(t, "")
	root := r.Activate(task.Autonomous, postMany)
	child := func(ttl time.Duration) task.Created {
		created, err := r.Orchestrator.Child(t.Context(), root.ID, task.ChildRequest{Permissions: rt.Plan(t, postMany), TTL: canon.Duration(ttl)}, "")
		rt.Must(t, err)
		return created
	}
	short, long := child(time.Minute), child(time.Hour)
	if !long.ExpiresAt.Equal(root.ExpiresAt) {
		t.Errorf("the child expires at %s, and its parent at %s", long.ExpiresAt, root.ExpiresAt)
	}
	r.Advance(2 * time.Minute)
	r.Expect(task.Deny, short, post)
	r.Expect(task.Allow, long, post)
	r.Advance(time.Hour)
	r.Expect(task.Deny, long, post)
	wantStatus(t, r, long.ID, task.Expired)
}

func TestRetentionTakesAWholeFamily(t *testing.T) {
	t.Parallel()
	r, ctx := rt.Start(t, rt.Options{Idle: true}), t.Context()
	root := r.Activate(task.Interactive, postMany)
	done := r.Child(root, `[]`)
	r.Decide(r.Expect(task.Wait, done, email("eve@outsider.test")).ApprovalID, refuse)
	kept := r.Child(r.Child(root, postMany), postMany)
	endAndPrune := func(id string) {
		_, err := r.Orchestrator.Complete(ctx, id)
		rt.Must(t, err)
		for range 3 {
			rt.Must(t, r.Broker.Sweep(ctx))
		}
		rt.Must(t, r.Parts.Store.Prune(ctx, time.Now().Add(time.Hour)))
	}
	endAndPrune(done.ID)
	r.Expect(task.Allow, kept, post)
	wantCode(t, r.Expect(task.Deny, kept, email("eve@outsider.test")), task.CodeUserDenied)
	endAndPrune(root.ID)
	if left := rt.Collect(t, r.Admin.Tasks(ctx, task.Query{})); len(left) > 0 {
		t.Errorf("%d tasks are left", len(left))
	}
}

func TestTheGatewayListsAChildsOwnTools(t *testing.T) {
	r := start(t, "")
	for mode, want := range map[task.Mode][]string{task.Autonomous: {"get_project"}, task.Interactive: {"get_project", "post_message"}} {
		child := r.Child(r.Activate(mode, mailLead), `[{tool: get_project, arguments: {project: {any: true}}}, `+postMany[1:])
		mediation, err := r.Broker.Mediate(t.Context(), child.Token)
		rt.Must(t, err)
		tools, err := mediation.Tools(t.Context())
		rt.Must(t, err)
		var names []string
		for _, tool := range tools {
			names = append(names, tool.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("an %s child lists %v", mode, names)
		}
	}
}

func TestARestoreEndsWholeFamilies(t *testing.T) {
	t.Parallel()
	r := rt.Start(t, rt.Options{Idle: true})
	child := r.Child(r.Child(r.Activate(task.Autonomous, postMany), postMany), postMany)
	ended, err := broker.Abandon(t.Context(), r.Parts.Store, "the database was restored")
	if rt.Must(t, err); ended != 3 {
		t.Errorf("%d tasks were ended", ended)
	}
	r.Restart(rt.Options{})
	wantCode(t, r.Expect(task.Deny, child, post), task.CodeTaskEnded)
	r.AwaitNoTuples(child.ID)
}

func TestAGuardsChildEndsWithItsWork(t *testing.T) {
	r := start(t, denyOffPlan)
	req := task.Request{Prompt: "Post.", User: "anne", Mode: task.Autonomous, Permissions: rt.Plan(t, postMany)}
	rt.Must(t, r.Orchestrator.Run(t.Context(), req, func(ctx context.Context, parent *client.Guard) error {
		for want, result := range map[task.Status]error{task.Completed: nil, task.Revoked: errCut} {
			var id string
			err := parent.Child(ctx, task.ChildRequest{Permissions: req.Permissions}, func(_ context.Context, child *client.Guard) error {
				id = child.Task.ID
				r.Expect(task.Allow, child.Task, post)
				return result
			})
			if !errors.Is(err, result) {
				t.Errorf("got %v, want %v", err, result)
			}
			wantStatus(t, r, id, want)
		}
		r.Expect(task.Allow, parent.Task, post)
		return nil
	}))
}
