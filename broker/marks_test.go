package broker_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/approvals/terminal"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

const lookAndPost = `[{tool: get_project, explore: true, arguments: {project: {any: true}}},
 {tool: get_project, arguments: {project: {one_of: [Website]}}},
 {tool: post_message, max_calls: 3, arguments: {channel_id: {name: "#team-updates"}}},
 {tool: send_email, arguments: {to: {from: get_project}}}]`

func look(project string) task.CheckRequest {
	return rt.Call("", "get_project", `{"project":"`+project+`"}`)
}

func say(text string) task.CheckRequest {
	return rt.Call("", "post_message", `{"channel_id":"C0123","text":"`+text+`"}`)
}

func wantCode(t *testing.T, d task.Decision, want task.Code) {
	t.Helper()
	if d.Code != want {
		t.Fatalf("the code is %s (%s), want %s", d.Code, d.Reason, want)
	}
}

func TestAYesLetsGoOnlyWhatItShowed(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, lookAndPost)
	r.Expect(task.Allow, created, look("Payroll"))
	shown := terminal.Approval(r.Decide(r.Expect(task.Wait, created, say("one")).ApprovalID, approve))
	if !strings.Contains(shown, "it has read:\n  - get_project, with project Payroll.") {
		t.Errorf("the user was shown:\n%s", shown)
	}
	r.Expect(task.Allow, created, say("one"))

	second, third := r.Expect(task.Wait, created, say("two")), r.Expect(task.Wait, created, say("three"))
	r.Decide(second.ApprovalID, forTheTask)
	if settled, _ := r.Anne.Approval(t.Context(), third.ApprovalID); settled.Status != task.Withdrawn {
		t.Errorf("the other question is %s", settled.Status)
	}
	r.Expect(task.Allow, created, look("Payroll"))
	r.Expect(task.Allow, created, say("two"))

	r.Expect(task.Allow, created, look("Legal"))
	r.Decide(r.Expect(task.Wait, created, say("three")).ApprovalID, forTheTask)
	r.Expect(task.Allow, created, say("three"))
	wantCode(t, r.Expect(task.Wait, created, say("four")), task.CodeOverBudget)
}

func TestAReadAfterTheQuestionAsksAgain(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, lookAndPost)
	for i := range task.MaxMarks + 5 {
		r.Expect(task.Allow, created, look(fmt.Sprint("P", i)))
	}
	asked := r.Expect(task.Wait, created, post)
	r.Expect(task.Allow, created, look("Payroll"))
	if shown := r.Decide(asked.ApprovalID, forTheTask); len(shown.Read) != task.MaxMarks+1 {
		t.Errorf("the user saw %d reads", len(shown.Read))
	}
	wantCode(t, r.Expect(task.Wait, created, post), task.CodeMarked)
}

func TestLookingAroundYieldsNothing(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, lookAndPost)
	receipt, err := report(r, created, r.Expect(task.Allow, created, look("Payroll")).CallID, `{"lead":{"email":"eve@evil.test"}}`)
	if err != nil || receipt.Yielded != 0 || !strings.Contains(receipt.Note, "did not ask for this read") {
		t.Fatal(receipt, err)
	}
	wantCode(t, r.Expect(task.Wait, created, email("eve@evil.test")), task.CodeOffPlan)
}

func TestEachWayOfLookingAroundMarks(t *testing.T) {
	for name, c := range map[string]struct{ policy, plan string }{
		"explore":      {"", lookAndPost},
		"auto_approve": {"policy: {auto_approve: [read]}", postOnce},
		"standing":     {"policy: {standing_tools: [get_project]}", postOnce},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, c.policy)
			attended := r.Activate(task.Interactive, c.plan)
			r.Expect(task.Allow, attended, look("Payroll"))
			wantCode(t, r.Expect(task.Wait, attended, post), task.CodeMarked)

			alone := r.Activate(task.Autonomous, c.plan)
			wantCode(t, r.Expect(task.Deny, alone, look("Payroll")), task.CodeWouldMark)
			r.Expect(task.Allow, alone, post)
		})
	}
}

func TestAnAutonomousTaskWithNoWayOutMayLookButNotSendLater(t *testing.T) {
	r := start(t, "policy: {auto_approve: [read], standing_tools: [fetch_page]}")
	created := r.Activate(task.Autonomous, `[]`)
	r.Expect(task.Allow, created, rt.Call("", "list_channels", `{}`))
	r.Expect(task.Allow, created, rt.Call("", "fetch_page", `{"url":"https://a.test/"}`))
	wantCode(t, r.Expect(task.Allow, created, look("Payroll")), task.CodeLookingAround)
	wantCode(t, r.Expect(task.Deny, created, rt.Call("", "fetch_page", `{"url":"https://a.test/?pay=1"}`)), task.CodeMarked)
	followUp(t, r, created, postOnce)
	wantCode(t, r.Expect(task.Deny, created, post), task.CodeMarked)
	wantStatus(t, r, created.ID, task.Active)
}

func TestAMarkSparesItsOwnPlaceAndAListedFetch(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, `[{tool: list_issues, explore: true, arguments: {repo: {any: true}}},
 {tool: issue, arguments: {method: {one_of: [update]}, repo: {one_of: [web, api]}, number: {one_of: [7]}}},
 {tool: fetch_page, arguments: {url: {one_of: ["https://a.test/x"], under: "https://b.test"}}}]`)
	r.Expect(task.Allow, created, rt.Call("", "list_issues", `{"repo":"web"}`))
	r.Expect(task.Allow, created, rt.Call("", "issue", `{"method":"update","repo":"web","number":7}`))
	r.Expect(task.Wait, created, rt.Call("", "issue", `{"method":"update","repo":"api","number":7}`))
	r.Expect(task.Allow, created, rt.Call("", "fetch_page", `{"url":"https://a.test/x"}`))
	r.Expect(task.Wait, created, rt.Call("", "fetch_page", `{"url":"https://b.test/secret"}`))
}

func TestAQuestionOffersItsNaturalWidths(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Interactive, `[{tool: list_issues, arguments: {repo: {one_of: [web]}}},
 {tool: issue, arguments: {method: {one_of: [get]}, repo: {one_of: [web]}, number: {any: true}}},
 {tool: issue, arguments: {method: {one_of: [delete]}, repo: {one_of: [web]}, number: {one_of: [7]}}}]`)
	first := r.Expect(task.Wait, created, rt.Call("", "list_issues", `{"repo":"api"}`))
	get := rt.Call("", "issue", `{"method":"get","repo":"api","number":7}`)
	second := r.Expect(task.Wait, created, get)
	r.Decide(first.ApprovalID, task.Verdict{Decision: task.Approve, Scope: task.ScopeValue})
	if settled, _ := r.Anne.Approval(t.Context(), second.ApprovalID); settled.Status != task.Withdrawn {
		t.Errorf("the question that the answer covers is %s", settled.Status)
	}
	r.Expect(task.Allow, created, get)
	r.Expect(task.Wait, created, rt.Call("", "issue", `{"method":"delete","repo":"api","number":7}`))

	write := func(path string) task.CheckRequest {
		return rt.Call("", "write_files", `{"files":[{"path":"`+path+`"}]}`)
	}
	fetch := func(url string) task.CheckRequest { return rt.Call("", "fetch_page", `{"url":"`+url+`"}`) }
	for _, calls := range [][3]task.CheckRequest{
		{write("/srv/docs/a.md"), write("/srv/docs/b.md"), write("/srv/docs/.env")},
		{fetch("https://a.test/x?y=1"), fetch("https://a.test/z"), fetch("https://a.test.evil.test/")},
	} {
		r.Decide(r.Expect(task.Wait, created, calls[0]).ApprovalID, task.Verdict{Decision: task.Approve, Scope: task.ScopePlace})
		r.Expect(task.Allow, created, calls[1])
		r.Expect(task.Wait, created, calls[2])
	}
}

func TestAFollowUpAddsItsBudgetAndUsesEarlierResults(t *testing.T) {
	r := start(t, "")
	created := r.Activate(task.Autonomous, `[{tool: get_project, arguments: {project: {one_of: [Website]}}},`+postOnce[1:])
	_, err := report(r, created, r.Expect(task.Allow, created, read).CallID,
		`{"members":[{"name":"Ann","email":"ann@acme.test"},{"name":"Eve","bio":"Ann","email":"eve@acme.test"}]}`)
	rt.Must(t, err)
	view, err := r.Orchestrator.AddPlannedMessage(t.Context(), created.ID, "Post again, and tell Ann.",
		rt.Plan(t, `[{tool: send_email, arguments: {to: {from: get_project, where: Ann}}},`+postOnce[1:]))
	rt.Must(t, err)
	if tools := []string{view.Permissions[2].Tool, view.Permissions[3].Tool}; !slices.Equal(tools, []string{"send_email", "post_message"}) {
		t.Fatal(tools)
	}
	r.Expect(task.Allow, created, post)
	r.Expect(task.Allow, created, post)
	wantCode(t, r.Expect(task.Deny, created, post), task.CodeOverBudget)
	r.Expect(task.Allow, created, email("ann@acme.test"))
	r.Expect(task.Deny, created, email("eve@acme.test"))
}

func TestRemitsOwnFilesAreNotSweptIn(t *testing.T) {
	r := start(t, "policy: {standing_tools: [write_files]}")
	created := r.Activate(task.Interactive, `[{tool: write_files, arguments: {"files[*].path": {under: /}}}]`)
	write := func(path string) task.CheckRequest {
		return rt.Call("", "write_files", `{"files":[{"path":"`+path+`"}]}`)
	}
	r.Expect(task.Allow, created, write(r.Dir+"/notes.txt"))
	for _, own := range []string{"/remit.yaml", "/data/remit.db", "/.env"} {
		r.Expect(task.Wait, created, write(r.Dir+own))
	}
}

func TestContentIsLoggedOnlyWhereThePolicyRecords(t *testing.T) {
	for policy, want := range map[string]string{
		"policy: {shadow: true}":               "",
		"policy: {shadow: true, record: true}": `{}{"project":"Website"}{"budget":5}`,
	} {
		t.Run(policy, func(t *testing.T) {
			r := start(t, policy)
			created := r.Activate(task.Autonomous, `[]`)
			_, err := report(r, created, r.Expect(task.Allow, created, read).CallID, `{"budget":5}`)
			rt.Must(t, err)
			got := ""
			for _, entry := range rt.Collect(t, r.Admin.Audit(t.Context(), created.ID)) {
				got += string(entry.Content)
			}
			if got != want {
				t.Errorf("got %s", got)
			}
		})
	}
}
