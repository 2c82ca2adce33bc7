package broker_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const (
	twoReviewers = "policy: {approval_timeout: 1m, reviews: [{tools: [send_money], above: {money: 1000}, by: [anne, bob, o.brien], count: 2}]}"
	oneReviewer  = "policy: {reviews: [{tools: [send_money], by: [bob]}]}"
	payFreely    = `[{tool: send_money, arguments: {account: {one_of: [A1]}, amount: {max: 100000}}}]`
)

func pay(amount int) task.CheckRequest {
	return rt.Call("", "send_money", fmt.Sprintf(`{"account":"A1","amount":%d}`, amount))
}

func answer(t *testing.T, r *rt.Remit, name, id string, verdict task.Verdict) error {
	_, err := r.Client(name).Decide(t.Context(), id, verdict)
	return err
}

// agree asks for the widest scope, which a review must never give.
func agree(t *testing.T, r *rt.Remit, name, id string) task.ApprovalView {
	t.Helper()
	a, err := r.Client(name).Decide(t.Context(), id, task.Verdict{Decision: task.Approve, Scope: task.ScopeTask})
	rt.Must(t, err)
	return a
}

// waits gives the id of the approval that a call waits for, with that code.
func waits(t *testing.T, d task.Decision, code task.Code) string {
	t.Helper()
	wantCode(t, d, code)
	return d.ApprovalID
}

func TestAReviewAllowsThatCallOnceAndSurvivesARestart(t *testing.T) {
	r := start(t, twoReviewers)
	created := r.Activate(task.Autonomous, payFreely)
	r.Expect(task.Allow, created, pay(1000))
	id := waits(t, r.Expect(task.Wait, created, pay(1001)), task.CodeReview)
	agree(t, r, "bob", id)
	r.Restart(rt.Options{Config: twoReviewers})
	if a := agree(t, r, "o.brien", id); a.Status != task.Approved || a.Verdict.Scope != task.ScopeOnce {
		t.Fatalf("got %+v", a)
	}
	r.Expect(task.Wait, created, pay(1002))
	wantReason(t, r.Expect(task.Allow, created, withID("c1", pay(1001))), "reviewed by bob and o.brien")
	r.Restart(rt.Options{Config: twoReviewers})
	again := r.Expect(task.Wait, created, pay(1001)).ApprovalID
	if !r.Expect(task.Allow, created, withID("c1", pay(1001))).Repeat || again == id || r.Expect(task.Wait, created, pay(1001)).ApprovalID != again {
		t.Error("a repeat must neither run again nor touch the next review")
	}
}

func TestAReviewComesAfterTheUserAndWidensNothing(t *testing.T) {
	r := start(t, oneReviewer)
	wantCode(t, r.Expect(task.Deny, r.Activate(task.Autonomous, postMany), pay(5)), task.CodeOffPlan)

	created := r.Activate(task.Interactive, postMany)
	question := waits(t, r.Expect(task.Wait, created, pay(5)), task.CodeOffPlan)
	rt.Refused(t, answer(t, r, "bob", question, approve), http.StatusNotFound, "no approval")
	r.Decide(question, task.Verdict{Decision: task.Approve, Scope: task.ScopeTask})
	for range 2 {
		agree(t, r, "bob", waits(t, r.Expect(task.Wait, created, pay(5)), task.CodeReview))
		r.Expect(task.Allow, created, pay(5))
	}

	once := r.Activate(task.Autonomous, `[{tool: send_money, max_calls: 1, arguments: {account: {one_of: [A1]}, amount: {max: 10}}}]`)
	agree(t, r, "bob", r.Expect(task.Wait, once, pay(5)).ApprovalID)
	agree(t, r, "bob", r.Expect(task.Wait, once, pay(6)).ApprovalID)
	r.Expect(task.Allow, once, pay(5))
	wantCode(t, r.Expect(task.Deny, once, pay(6)), task.CodeOverBudget)
}

func TestOneWaitingCheckOutlastsTheUserAndTheReviewers(t *testing.T) {
	r := start(t, oneReviewer)
	created := r.Activate(task.Interactive, postMany)
	question := r.Expect(task.Wait, created, pay(5)).ApprovalID
	decided := make(chan task.Decision)
	go func() {
		d, _ := r.Orchestrator.Check(t.Context(), created.ID, pay(5), time.Minute) // An error leaves no allow.
		decided <- d
	}()
	r.Decide(question, approve)
	var waiting []task.ApprovalView
	rt.Eventually(t, "bob is asked", func() bool {
		waiting = rt.Collect(t, r.Bob.Approvals(t.Context(), task.Query{}))
		return len(waiting) == 1
	})
	agree(t, r, "bob", waiting[0].ID)
	wantCode(t, <-decided, task.CodePermitted)
}

func TestNoPartOfThePolicySparesAReview(t *testing.T) {
	r := start(t, "policy: {standing_tools: [send_money], auto_approve: [read], reviews: [{tools: [send_money, get_project], by: [bob]}]}")
	created := r.Activate(task.Interactive, "[]")
	for _, call := range []task.CheckRequest{pay(5), read} {
		agree(t, r, "bob", waits(t, r.Expect(task.Wait, created, call), task.CodeReview))
		r.Expect(task.Allow, created, call)
	}
	wantCode(t, r.Expect(task.Wait, created, pay(5)), task.CodeMarked)
}

func TestAThresholdFailsClosed(t *testing.T) {
	t.Parallel()
	const catalog = `tools:
  - name: pay
    effect: write
    input_schema: {type: object, properties: {sums: {}, tip: {}}}
    arguments: {sums: {role: amount, kind: money}, tip: {role: amount, kind: money, optional: true}}`
	r := rt.Start(t, rt.Options{Catalog: catalog, Config: "policy: {standing_tools: [pay], reviews: [{above: {money: 100}, by: [bob]}]}"})
	for arguments, want := range map[string]task.Answer{
		`{"sums":100}`: task.Allow, `{"sums":[50,49],"tip":1}`: task.Allow,
		`{"sums":100.01}`: task.Wait, `{"sums":[60,60]}`: task.Wait, `{"sums":60,"tip":60}`: task.Wait, `{"sums":[500,-450]}`: task.Wait,
		`{}`: task.Wait, `{"tip":1}`: task.Wait, `{"sums":null}`: task.Wait, `{"sums":[]}`: task.Wait, `{"sums":"all"}`: task.Wait, `{"sums":1e3}`: task.Wait,
	} {
		r.Expect(want, r.Activate(task.Autonomous, "[]"), rt.Call("", "pay", arguments))
	}
}

func TestAnAgentsRuleAddsToThePolicysAndAllMustBeMet(t *testing.T) {
	r := start(t, "policy: {reviews: [{tools: [send_money], by: [bob]}], agents: {clerk: {reviews: [{tools: ['send_*'], by: [admin]}]}}}")
	created, err := r.Orchestrator.Create(t.Context(), task.Request{Prompt: "Pay.", User: "anne", Agent: "clerk", Mode: task.Autonomous, Permissions: rt.Plan(t, payFreely)}, "")
	rt.Must(t, err)
	id := r.Expect(task.Wait, created, pay(5)).ApprovalID
	agree(t, r, "admin", id)
	r.Expect(task.Wait, created, pay(5))
	agree(t, r, "bob", id)
	r.Expect(task.Allow, created, pay(5))
}

func TestAChildsReviewIsItsOwnAndADenialIsTheFamilys(t *testing.T) {
	r := start(t, oneReviewer)
	root := r.Activate(task.Autonomous, payFreely)
	child, err := r.Admin.As(root.Token).Child(t.Context(), root.ID, task.ChildRequest{Permissions: rt.Plan(t, payFreely)}, "")
	rt.Must(t, err)
	agree(t, r, "bob", waits(t, r.Expect(task.Wait, child, pay(5)), task.CodeReview))
	r.Expect(task.Wait, root, pay(5))
	r.Expect(task.Allow, child, pay(5))
	rt.Must(t, answer(t, r, "bob", r.Expect(task.Wait, child, pay(5)).ApprovalID, refuse))
	wantCode(t, r.Expect(task.Deny, root, pay(5)), task.CodeReviewDenied)
}

func TestNobodyReviewsTheirOwnTaskOrCountsTwice(t *testing.T) {
	r := start(t, "oidc: {issuer: 'http://127.0.0.1:1', client_id: remit}\npolicy: {reviews: [{tools: [send_money], by: ['group:finance', admin], count: 2}]}")
	created, err := r.Admin.Create(t.Context(), task.Request{Prompt: "Pay.", User: "anne", Mode: task.Autonomous, Permissions: rt.Plan(t, payFreely)}, "")
	rt.Must(t, err)
	id := r.Expect(task.Wait, created, pay(5)).ApprovalID
	member := func(name string) auth.Principal {
		return auth.Principal{Name: name, Role: auth.Approver, Groups: []string{"staff", "finance"}}
	}
	rt.Refused(t, answer(t, r, "admin", id, approve), http.StatusForbidden, "started this task")
	for _, name := range []string{"anne", "ANNE", "Admin"} {
		if _, err := r.Broker.Decide(t.Context(), member(name), id, approve); err == nil {
			t.Errorf("%s reviewed their own task", name)
		}
	}
	for _, name := range []string{"Carol", "carol", "dan"} {
		r.Expect(task.Wait, created, pay(5))
		page, err := r.Broker.Approvals(t.Context(), member(name), task.Query{})
		if err != nil || len(page.Items) != 1 {
			t.Fatalf("%s lists %v, %v", name, page, err)
		}
		_, err = r.Broker.Decide(t.Context(), member(name), id, approve)
		rt.Must(t, err)
	}
	wantReason(t, r.Expect(task.Allow, created, pay(5)), "reviewed by Carol and dan")
}

func TestAReviewThatCannotBeHadIsDenied(t *testing.T) {
	r := start(t, "policy: {reviews: [{tools: [post_message], by: [anne, bob], count: 2}, {tools: [send_money], by: [bob]}]}")
	wantCode(t, r.Expect(task.Deny, r.Activate(task.Autonomous, postMany), post), task.CodeTooFewReviewers)
	created := r.Activate(task.Autonomous, payFreely)
	for i := range task.MaxPending {
		r.Expect(task.Wait, created, pay(i))
	}
	wantCode(t, r.Expect(task.Deny, created, pay(99)), task.CodeTooManyReviews)
}

func TestAReloadChangesWhoMustAgree(t *testing.T) {
	r := start(t, oneReviewer)
	reload := func(rule string) {
		rt.Must(t, r.Reconfigure(rt.Options{Config: "policy: {reviews: [" + rule + "]}"}))
	}
	created := r.Activate(task.Autonomous, payFreely)
	agreed, waiting := r.Expect(task.Wait, created, pay(1)).ApprovalID, r.Expect(task.Wait, created, pay(2)).ApprovalID
	agree(t, r, "bob", agreed)

	reload("{tools: [send_money], by: [o.brien, admin], count: 2}")
	rt.Refused(t, answer(t, r, "bob", waiting, approve), http.StatusNotFound, "no approval")
	listed := rt.Collect(t, r.Client("o.brien").Approvals(t.Context(), task.Query{}))
	if !slices.ContainsFunc(listed, func(a task.ApprovalView) bool { return a.ID == waiting }) {
		t.Errorf("the new reviewer lists %+v", listed)
	}
	second := r.Expect(task.Wait, created, pay(1)).ApprovalID
	agree(t, r, "o.brien", waiting)
	r.Expect(task.Wait, created, pay(2))

	reload("{tools: [send_money], by: [o.brien]}")
	r.Expect(task.Allow, created, pay(2))
	reload("")
	r.Expect(task.Allow, created, pay(1))
	if a, err := r.Anne.Approval(t.Context(), second); err != nil || a.Status != task.Withdrawn {
		t.Errorf("got %s, %v", a.Status, err)
	}
}

func TestARuleThatCannotBeKeptIsRefused(t *testing.T) {
	r := start(t, "")
	for rule, cause := range map[string]string{
		"{tools: [send_monee], by: [bob]}":                        "matches nothing",
		"{by: [bob]}":                                             "must list the tools",
		"{tools: [send_money]}":                                   "must list the reviewers",
		"{tools: [send_money], by: ['group:']}":                   "must list the reviewers",
		"{tools: [send_money], above: {}, by: [bob], count: 0}":   "must be 1 or more",
		"{tools: [send_money], above: {euro: 5}, by: [bob]}":      "role amount",
		"{tools: [send_money], above: {money: -5}, by: [bob]}":    "from 0 up",
		"{tools: [post_message], above: {money: 5}, by: [bob]}":   "post_message takes no such amount",
		"{tools: [send_money], by: [bob, Bob], count: 2}":         "fewer different people",
		"{tools: [send_money], by: [bob, observer], count: 2}":    `"observer" is not a principal with the role`,
		"{tools: [send_money], by: [bob, 'group:fin'], count: 1}": "needs a sign-in provider",
	} {
		for _, policy := range []string{"policy: {reviews: [%s]}", "policy: {agents: {clerk: {reviews: [%s]}}}"} {
			err := r.Reconfigure(rt.Options{Config: fmt.Sprintf(policy, rule)})
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %v, want %q", rule, err, cause)
			}
		}
	}
}

func TestShadowModeReportsAReviewAndAsksNobody(t *testing.T) {
	r := start(t, "policy: {shadow: true, reviews: [{tools: [send_money], by: [bob]}]}")
	d := r.Expect(task.Allow, r.Activate(task.Autonomous, payFreely), pay(5))
	if wantCode(t, d, task.CodeReview); d.Would != task.Wait || len(rt.Collect(t, r.Admin.Approvals(t.Context(), task.Query{}))) > 0 {
		t.Errorf("got %+v", d)
	}
}
