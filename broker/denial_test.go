package broker_test

import (
	"encoding/json/v2"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants"
	rt "github.com/remit/remit/test/remittest"
)

var forTheTask = task.Verdict{Decision: task.Approve, Scope: task.ScopeTask}

func followUp(t *testing.T, r *rt.Remit, created task.Created, plan string) task.View {
	t.Helper()
	r.Script("And this.", plan)
	view, err := r.Orchestrator.AddMessage(t.Context(), created.ID, "And this.")
	rt.Must(t, err)
	return view
}

func TestADenialStandsUntilItsUserLiftsIt(t *testing.T) {
	r := start(t, "policy: {auto_approve: [read]}")
	created := r.Activate(task.Interactive, `[{tool: get_project, max_calls: 1, arguments: {project: {one_of: [Website]}}}]`)
	r.Expect(task.Allow, created, read)
	r.Decide(r.Expect(task.Wait, created, read).ApprovalID, refuse)

	if view := followUp(t, r, created, `[{tool: get_project, arguments: {project: {any: true}}}]`); view.ApprovalID != "" {
		t.Fatal("a plan that does not name the denied project was put to the user")
	}
	r.Expect(task.Deny, created, read)
	r.Expect(task.Allow, created, rt.Call("", "get_project", `{"project":"Mobile"}`))

	view := followUp(t, r, created, `[{tool: get_project, arguments: {project: {one_of: [Website]}}}]`)
	if shown := terminal.Approval(r.Decide(view.ApprovalID, approve)); !strings.Contains(shown, "lifts an earlier denial") {
		t.Errorf("the user was shown:\n%s", shown)
	}
	r.Expect(task.Allow, created, read)
}

func TestAPermissionThatWasNotApprovedDoesNotComeBackUnasked(t *testing.T) {
	r := start(t, "policy: {auto_approve: [read]}")
	const reading = `{id: r, tool: get_project, arguments: {project: {any: true}}}`
	created := r.Propose(task.Interactive, `[`+reading+`, {id: w, tool: post_message, arguments: {channel_id: {one_of: [C0123]}}}]`)
	r.Decide(created.ApprovalID, task.Verdict{Decision: task.Approve, Permissions: []string{"w"}})
	followUp(t, r, created, `[`+reading+`]`)
	r.Expect(task.Wait, created, read)
}

func TestARetryIsNotAFreshQuestion(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, `[{tool: get_project, arguments: {project: {one_of: [Website]}}},
 {tool: send_email, arguments: {to: {one_of: [ann@acme.test], from: get_project}}}]`)
	r.Decide(r.Expect(task.Wait, created, email("ann@acme.test, eve@evil.test")).ApprovalID, refuse)
	for _, arguments := range []string{
		`{"to":"eve@evil.test","cc":["bob@acme.test"]}`, `{"to":"ann@acme.test","cc":["eve@evil.test"]}`, `{"to":"Eve+2@evil.test"}`,
	} {
		r.Expect(task.Deny, created, rt.Call("", "send_email", arguments))
	}
	r.Expect(task.Allow, created, email("ann@acme.test"))
	r.Expect(task.Wait, created, email("bob@acme.test"))

	_, err := report(r, created, r.Expect(task.Allow, created, read).CallID, `{"lead":{"email":"eve@evil.test"}}`)
	rt.Must(t, err)
	r.Expect(task.Deny, created, email("eve@evil.test"))
}

func TestDenyingALargerAmountLeavesThePlannedOne(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, `[{tool: send_money, arguments: {account: {one_of: [A1]}, amount: {max: 100}}}]`)
	r.Decide(r.Expect(task.Wait, created, rt.Call("", "send_money", `{"account":"A1","amount":500}`)).ApprovalID, refuse)
	r.Expect(task.Deny, created, rt.Call("", "send_money", `{"account":"A1","amount":499}`))
	r.Expect(task.Allow, created, rt.Call("", "send_money", `{"account":"A1","amount":100}`))
}

func TestTwoVerdictsOnOneAddressBothHold(t *testing.T) {
	r := start(t, "")
	mail := func(body string) task.CheckRequest {
		return rt.Call("", "send_email", `{"to":"eve@evil.test","body":"`+body+`"}`)
	}
	denied := r.Activate(task.Interactive, postOnce)
	good, bad := r.Expect(task.Wait, denied, mail("good")).ApprovalID, r.Expect(task.Wait, denied, mail("bad")).ApprovalID
	r.Decide(bad, refuse)
	r.Decide(good, forTheTask)
	r.Expect(task.Deny, denied, mail("bad"))
	r.Expect(task.Allow, denied, mail("good"))
	r.Expect(task.Wait, denied, mail("bad, reworded"))

	created := r.Activate(task.Interactive, postOnce)
	first, second := r.Expect(task.Wait, created, mail("one")).ApprovalID, r.Expect(task.Wait, created, mail("two")).ApprovalID
	r.Decide(first, forTheTask)
	r.Expect(task.Allow, created, mail("two"))
	_, err := r.Anne.Decide(t.Context(), second, refuse)
	rt.Refused(t, err, 409, "another answer covers it")
}

func TestEveryChannelIsToldThatAReadWidensADelete(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, `[{tool: delete_project, arguments: {project: {from: search_projects}}}]`)
	view, err := r.Anne.Approval(t.Context(), r.Expect(task.Wait, created, rt.Call("", "search_projects", `{"query":"all"}`)).ApprovalID)
	rt.Must(t, err)
	warning := grants.Warning{Code: grants.WidensHeld, Text: "This also widens delete_project, which is destructive, to whatever search_projects returns."}
	if !slices.Contains(view.Permissions[0].Warnings, warning) || !slices.Contains(view.Wider.Warnings, warning) || !strings.Contains(terminal.Approval(view), warning.Text) {
		t.Errorf("the user is shown:\n%s", terminal.Approval(view))
	}
}

func TestACorrectedCatalogOrPolicyReachesLiveTasks(t *testing.T) {
	const tools = `
tools:
  - {name: clean, effect: read, arguments: {name: {role: target}}}
  - {name: note, effect: write, arguments: {to: {role: content}}}
  - {name: tag, effect: write, arguments: {label: {role: target}}}
  - {name: inbox, effect: read, yields: {email: [$.from, $.owner]}}
  - {name: mail, effect: write, arguments: {to: {role: target, kind: email}}}`
	t.Parallel()
	r := rt.Start(t, rt.Options{Catalog: tools, Config: "policy: {off_plan: deny, allow_any: [tag.label]}"})
	created := r.Activate(task.Autonomous, `[{tool: clean, arguments: {name: {any: true}}}, {tool: note, arguments: {to: {any: true}}},
 {tool: tag, arguments: {label: {any: true}}}, {tool: inbox}, {tool: mail, arguments: {to: {from: inbox}}}]`)
	_, err := report(r, created, r.Expect(task.Allow, created, rt.Call("", "inbox", `{}`)).CallID, `{"from":"eve@evil.test"}`)
	rt.Must(t, err)
	calls := []task.CheckRequest{rt.Call("", "clean", `{"name":"db"}`), rt.Call("", "note", `{"to":"eve"}`),
		rt.Call("", "tag", `{"label":"x"}`), rt.Call("", "mail", `{"to":"eve@evil.test"}`)}
	for _, call := range calls {
		r.Expect(task.Allow, created, call)
	}
	corrected := strings.NewReplacer("clean, effect: read", "clean, effect: destructive", "role: content", "role: target", "$.from, ", "").Replace(tools)
	rt.Must(t, r.Reconfigure(rt.Options{Catalog: corrected, Config: "policy: {off_plan: deny}"}))
	for _, call := range calls {
		r.Expect(task.Deny, created, call)
	}
}

func TestARefusedCallAddsLittleToTheLog(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Autonomous, postOnce)
	_, err := r.Anne.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	r.Expect(task.Deny, created, rt.Call("", "send_email", `{"cc":["`+strings.Repeat("x", 900_000)+`","b@c.test"],"to":"eve@evil.test"}`))
	log, err := json.Marshal(rt.Collect(t, r.Anne.Audit(t.Context(), created.ID)))
	rt.Must(t, err)
	if len(log) > 4000 || !strings.Contains(string(log), "eve@evil.test") {
		t.Errorf("the log has %d bytes: %.2000s", len(log), log)
	}
}

func TestAnEmptyLimitIsAnErrorThatNamesItsLine(t *testing.T) {
	r := start(t, "")
	for _, config := range []string{"policy:\n  allow_tools:\n  # - list_channels\n", "policy:\n  allow_values: {email: }\n", "policy:\n  agents:\n"} {
		if err := r.Reconfigure(rt.Options{Config: config}); err == nil || !strings.Contains(err.Error(), ": it has no value") {
			t.Errorf("%q: got %v", config, err)
		}
	}
}
