package console_test

import (
	"html"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/canon"
	rt "github.com/remit/remit/test/remittest"
)

func TestATasksPageSaysWhatThePolicyOfNowLetsItDo(t *testing.T) {
	o := start(t, "policy: {standing_tools: [list_channels]}")
	bare, anne := o.Activate(task.Interactive, "[]"), o.visitor("anne")
	anne.get("tasks/"+bare.ID).lacks(t, "granted nothing").wantText(t, "Use list_channels any number of times")

	created := o.Activate(task.Interactive, `[{tool: send_email, max_calls: 2, arguments: {to: {one_of: [lee@acme.example]}}}]`)
	page := "tasks/" + created.ID
	for policy, said := range map[string]string{
		"deny_tools: [send_email]":               "It cannot be used now. The operator's policy forbids send_email.",
		"deny_values: {email: lee@acme.example}": "It cannot be used now. The operator's policy forbids",
	} {
		o.reconfigure("policy: {" + policy + "}")
		anne.get(page).lacks(t, "2 of 2").wantText(t, said)
		o.Expect(task.Deny, created, rt.Call("", "send_email", `{"to":"lee@acme.example"}`))
	}
	o.reconfigure("policy: {auto_approve: [read]}")
	anne.get(page).lacks(t, "cannot be used").wantText(t, "2 of 2 left", "Look around")
}

func TestATimelineGivesNamesFollowUpsAndRepeatsNewestFirst(t *testing.T) {
	o := start(t, "")
	created := o.running()
	once := rt.Call("once", "post_message", `{"channel_id":"C0123"}`)
	o.Expect(task.Allow, created, once)
	o.Expect(task.Allow, created, once)
	o.followUp(created, "And keep it short", "[]")
	for range 3 {
		o.Expect(task.Wait, created, rt.Call("polled", "post_message", `{"channel_id":"C0100"}`))
	}
	anne := o.visitor("anne")
	page := anne.get("tasks/" + created.ID)
	page.wantText(t, "channel: #general (C0100)", "Allowed post_message channel: #team-updates (C0123)", "The user added to the request And keep it short",
		"Not a new call: the agent repeated an earlier post_message", "The same call was checked 1 more time.")
	if n := strings.Count(page.html, "<strong>Allowed</strong> <code>post_message"); n != 1 {
		t.Errorf("one post shows as %d", n)
	}
	if os.Getenv("REMIT_SCREENSHOTS") != "" {
		tab := o.tab("anne")
		tab.Visit(o.URL + "/console/tasks/" + created.ID)
		tab.Screenshot("timeline")
	}

	for range 200 {
		o.Expect(task.Allow, created, rt.Call("", "get_project", `{"project":"Website"}`))
	}
	_, err := o.Anne.Revoke(t.Context(), created.ID)
	rt.Must(t, err)
	newest := anne.get("tasks/"+created.ID).want(t, http.StatusOK, "The task ended: revoked").lacks(t, "The task was created")
	earlier := regexp.MustCompile(`href="/console/([^"]+)">Earlier entries`).FindStringSubmatch(newest.html)[1]
	anne.get(html.UnescapeString(earlier)).wantText(t, "The task was created", "request And keep it short", "The newest entries")
}

func TestADeniedPlanShowsWhatWasAskedFor(t *testing.T) {
	o := start(t, "")
	created := o.propose()
	o.Decide(created.ApprovalID, task.Verdict{Decision: task.Reject})
	o.visitor("anne").get("tasks/"+created.ID).wantText(t, "What it asked for, and did not get", "For “ post it to #team-updates ”", "Asked for approval of the plan Read")
}

func TestTheTimeLeftIsInHoursAndMinutes(t *testing.T) {
	o := start(t, "policy: {max_ttl: 8h}")
	created, err := o.Orchestrator.Create(t.Context(), task.Request{Prompt: prompt, User: "anne", Mode: task.Autonomous,
		TTL: canon.Duration(2*time.Hour + 10*time.Minute), Permissions: rt.Plan(t, plan)}, "")
	rt.Must(t, err)
	o.visitor("anne").get("tasks/"+created.ID).wantText(t, "2 h 10 min left")
	tab := o.tab("anne")
	tab.Visit(o.URL + "/console/tasks/" + created.ID)
	tab.Shows("2 h 10 min left")
}
