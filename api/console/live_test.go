package console_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/test/consoletest"
	rt "github.com/remit/remit/test/remittest"
)

// proxy keeps one address for a service that restarts on another port.
type proxy struct {
	*httptest.Server
	target atomic.Pointer[url.URL]
}

func newProxy(t *testing.T, target string) *proxy {
	p := &proxy{}
	p.point(t, target)
	p.Server = httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(p.target.Load()); r.Out.Host = r.In.Host },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	t.Cleanup(p.Close)
	return p
}

func (p *proxy) point(t *testing.T, target string) {
	u, err := url.Parse(target)
	rt.Must(t, err)
	p.target.Store(u)
}

func TestTheInboxReconnectsAfterARestartAndKeepsWhatWasTyped(t *testing.T) {
	o := startAlone(t, "")
	front, tab := newProxy(t, o.URL), consoletest.Open(t)
	created, withdrawn := o.propose(), o.ask("anne", "", "A job that is called off", plan)
	tab.SignIn(front.URL, rt.Token("anne"))
	tab.Click("[name=keep][value=p2]")
	tab.Click(".reason summary")
	tab.Click("[name=reason]")
	tab.Press("Not in ")

	o.Stop()
	tab.Shows("Connection lost")
	o.Restart(rt.Options{})
	o.ask("anne", "", "A job that came meanwhile", plan)
	_, err := o.Orchestrator.Revoke(t.Context(), withdrawn.ID)
	rt.Must(t, err)
	front.point(t, o.URL)
	tab.Shows("A job that came meanwhile")
	tab.Has("body.connected")
	tab.Lacks("Connection lost", "called off")

	tab.Press("public")
	tab.Click(approve)
	tab.Shows("Approved 2 of 3.")
	a, err := o.Anne.Approval(t.Context(), created.ApprovalID)
	if err != nil || a.Reason != "Not in public" {
		t.Errorf("got the reason %q, %v", a.Reason, err)
	}
}

func TestARequestThatSlidesUnderTheFingerTakesNoTap(t *testing.T) {
	o := start(t, "")
	first, second := o.propose(), o.propose()
	tab := o.tab("anne")
	tab.Aim(in(second, approve))
	tab.Until(`!new MutationObserver(() => window.taps ??= getComputedStyle(document.querySelector("` + in(second, approve) + `")).pointerEvents)
		.observe(document.getElementById("cards"), {childList: true})`)
	tab.Until(`(scrollTo(0, 0), true)`)
	o.Decide(first.ApprovalID, task.Verdict{Decision: task.Reject})
	tab.Until(`window.taps`)
	if taps := consoletest.Eval[string](tab, "window.taps"); taps != "none" {
		t.Errorf("the moved request's pointer-events is %s", taps)
	}
	tab.Click(approve)
	tab.Shows("Approved.")
	o.wantStatus(second, task.Active)
}

func TestATasksPageFollowsItsBudgetsAndRevokesIt(t *testing.T) {
	o := start(t, "")
	created, tab := o.running(), o.tab("anne")
	tab.Visit(o.URL + "/console/tasks/" + created.ID)
	tab.Shows("min left", "anne approved the plan", "Allowed get_project project: Website", "1 of 1 left")
	o.Expect(task.Allow, created, post)
	tab.Shows("0 of 1 left", "Allowed post_message")
	tab.Click(".danger")
	tab.Shows("anne revoked it")
	o.Expect(task.Deny, created, read)
}

func TestAnOpenInboxLeavesWhenItsSessionEnds(t *testing.T) {
	o := start(t, "")
	tab := o.tab("anne")
	other := tab.Sibling()
	other.Visit(o.URL + "/console/tasks")
	other.Click(".account button")
	other.Has(".page-sign-in")
	o.propose()
	tab.Has(".page-sign-in")
}

func TestAWaitingPlanIsRewordedWhenAnotherGrantWidensIt(t *testing.T) {
	o := start(t, "")
	created := o.running()
	o.Script("Mail them twice", `[{tool: send_email, max_calls: 2, arguments: {cc: {from: get_project, field: lead.email}}}]`)
	_, err := o.Orchestrator.AddMessage(t.Context(), created.ID, "Mail them twice")
	rt.Must(t, err)
	tab := o.tab("anne")
	tab.Shows("asks for more", "cc the lead of Website (or none)")
	tab.Click("[type=checkbox]")
	waiting := o.Expect(task.Wait, created, rt.Call("", "get_project", `{"project":"Payroll"}`))
	tab.Shows("This also widens send_email to whatever get_project returns.")
	o.Decide(waiting.ApprovalID, task.Verdict{Decision: task.Approve})
	tab.Shows("cc the lead of Website and/or Payroll (or none)")
	tab.Has("[type=checkbox]:not(:checked)")
}
