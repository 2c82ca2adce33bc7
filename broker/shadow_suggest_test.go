package broker_test

import (
	"encoding/json/v2"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/task"
	rt "github.com/remit/remit/test/remittest"
)

func shadowReport(t *testing.T, r *rt.Remit, role auth.Role) broker.ShadowReport {
	t.Helper()
	got, err := r.Broker.ShadowReport(t.Context(), auth.Principal{Name: "anne", Role: role})
	rt.Must(t, err)
	return got
}

// withLines gives a config in which each key of some lines has replaced the one of its name.
func withLines(t *testing.T, config, lines string) string {
	var old, added map[string]any
	rt.Must(t, yaml.Unmarshal([]byte(config), &old))
	rt.Must(t, yaml.Unmarshal([]byte(lines), &added))
	replaceKeys(old, added)
	policy, err := json.Marshal(old["policy"])
	rt.Must(t, err)
	return "policy: " + string(policy)
}

func replaceKeys(old, added map[string]any) {
	for key, value := range added {
		if inner, isBlock := old[key].(map[string]any); isBlock {
			replaceKeys(inner, value.(map[string]any))
		} else {
			old[key] = value
		}
	}
}

func TestSuggestedPolicyEndsTheQuestionsOfOneAgentOnly(t *testing.T) {
	const agent = `new: "bot" #1`
	const config = `policy: {shadow: true, standing_tools: ["search_*"], agents: {'` + agent + `': {standing_tools: []}, heir: {},
  wide: {standing_tools: ["*"], auto_approve: [read, write]}}}`
	r := start(t, config)
	// stops runs one task, and counts the plans and the calls that would have waited.
	stops := func(agent string) (plans, calls int) {
		before := shadowReport(t, r, auth.Admin)
		created, err := r.Orchestrator.Create(t.Context(), task.Request{Prompt: "Post.", User: "anne", Agent: agent, Permissions: rt.Plan(t, postMany)}, "")
		rt.Must(t, err)
		for range 2 {
			r.Expect(task.Allow, created, rt.Call("", "list_channels", `{}`))
		}
		r.Expect(task.Allow, created, email("eve@evil.example"))
		after := shadowReport(t, r, auth.Admin)
		return after.Plans - before.Plans, after.Calls - before.Calls
	}
	stops(agent)
	suggestions := shadowReport(t, r, auth.Admin).Suggestions
	if len(suggestions) != 2 || suggestions[0].Ends != 2 || suggestions[1].Ends != 1 || len(shadowReport(t, r, auth.Approver).Suggestions) > 0 {
		t.Fatalf("the suggestions are %+v", suggestions)
	}
	for i, want := range [][2]int{{1, 1}, {0, 3}} {
		rt.Must(t, r.Reconfigure(rt.Options{Config: withLines(t, config, suggestions[i].Lines)}))
		for name, want := range map[string][2]int{agent: want, "heir": {1, 3}, "wide": {1, 3}} {
			if plans, calls := stops(name); [2]int{plans, calls} != want {
				t.Errorf("%s has %d plans and %d calls stopped, want %v, after\n%s", name, plans, calls, want, suggestions[i].Lines)
			}
		}
	}
}

func TestASuggestedCatalogLineAllowsOneValueOfAnOption(t *testing.T) {
	r := start(t, shadowedOnly)
	pay := func(account string) task.Decision {
		created := r.Propose(task.Autonomous, `[{tool: send_money, arguments: {account: {one_of: [A1]}, amount: {max: 10}}}]`)
		return r.Expect(task.Allow, created, rt.Call("", "send_money", `{"account":"`+account+`","amount":5,"speed":"instant"}`))
	}
	pay("A1")
	pay("A2")
	suggestions := shadowReport(t, r, auth.Admin).Suggestions
	if len(suggestions) != 1 || suggestions[0].Ends != 1 {
		t.Fatalf("the suggestions are %+v", suggestions)
	}
	edited := strings.Replace(rt.Catalog, "speed: {role: option", "speed: {role: option, "+suggestions[0].Lines, 1)
	rt.Must(t, r.Reconfigure(rt.Options{Config: shadowedOnly, Catalog: edited}))
	if pay("A1").Would != "" || pay("A2").Would != task.Deny || len(shadowReport(t, r, auth.Admin).Suggestions) > 0 {
		t.Error("the line does not do what it says, or is suggested again")
	}
}

const shadowedOnly = "policy: {shadow: true}"

func TestNoLineIsSuggestedForACallThatReviewersWouldStillGet(t *testing.T) {
	for reviews, want := range map[string]int{"": 1, ", reviews: [{tools: [list_channels], by: [bob]}]": 0} {
		r := rt.Start(t, rt.Options{Config: "policy: {shadow: true" + reviews + "}"})
		r.Expect(task.Allow, r.Propose(task.Interactive, "[]"), rt.Call("", "list_channels", `{}`))
		if got := shadowReport(t, r, auth.Admin).Suggestions; len(got) != want {
			t.Errorf("with %q the suggestions are %+v", reviews, got)
		}
	}
}
