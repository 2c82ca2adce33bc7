package grants_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
)

func TestWhatAnUnattendedPlanIsRefused(t *testing.T) {
	const policy = `{deny_tools: ["write_*"], always_ask: [fetch_page], allow_any: [send_money.account], allow_values: {email: ["*@acme.com"]}}`
	const search, destroy = `{tool: search_projects`, `{tool: delete_project, arguments: {project: {from: search_projects}}}`
	for _, c := range []struct {
		plan    string
		kept    int
		refusal string
	}{
		{`{tool: write_files}`, 0, "policy forbids write_files"},
		{`{tool: fetch_page}`, 0, "asks about every call"},
		{`{tool: get_project, arguments: {project: {any: true}}}`, 1, ""},
		{`{tool: post_message, arguments: {channel_id: {any: true}}}`, 0, "channel_id may be anything"},
		{`{tool: send_money, arguments: {account: {any: true}}}`, 1, ""},
		{`{tool: send_email, arguments: {to: {one_of: [a@acme.com, eve@evil.com]}}}`, 1, "forbids eve@evil.com"},
		{`{tool: send_email, arguments: {to: {one_of: [eve@evil.com]}}}`, 0, "forbids eve@evil.com"},
		{`{tool: post_message, arguments: {channel_id: {name: "#nope"}}}`, 0, "no channel is named #nope"},
		{`{tool: post_message, arguments: {channel_id: {name: ops}}}`, 0, "has 2 matches"},
		{search + `}, ` + destroy, 1, "destroys whatever the agent has search_projects return"},
		{search + `, arguments: {query: {absent: true}}}, ` + destroy, 2, ""},
		{`{tool: post_message, arguments: {chanel: {any: true}}}`, 0, "arguments.chanel: the tool has no such argument"},
		{`{tool: post_message, arguments: {channel_id: {}}}`, 0, "the constraint is empty"},
		{`{tool: post_message, arguments: {channel_id: {from: get_project}}}`, 0, "not a tool that yields"},
		{`{tool: post_message, arguments: {channel_id: {under: /a}}}`, 0, "under needs"},
		{`{tool: post_message, arguments: {channel_id: {max: 1}}}`, 0, "max needs"},
		{`{tool: send_money, arguments: {amount: {max: -1}}}`, 0, "from 0 up"},
		{`{tool: send_email, arguments: {raw: {any: true}}}`, 0, "catalog forbids"},
		{`{tool: send_email, arguments: {to: {from: get_project, field: description}}}`, 0, "not a path that those tools yield"},
		{`{tool: send_email, exact: abc}`, 0, "cannot be saved"},
	} {
		under := terms(t, policy)
		under.Attended = false
		plan, refused := grants.Admit(fromYAML[[]grants.Proposed](t, "["+c.plan+"]"), under)
		if len(plan) != c.kept || (c.refusal == "") != (len(refused) == 0) || !strings.Contains(fmt.Sprint(refused), c.refusal) {
			t.Errorf("%s: kept %d, refused %v", c.plan, len(plan), refused)
		}
	}
}

func TestALaterReadMayNotLoosenADestructiveGrantUnasked(t *testing.T) {
	under := terms(t, "")
	under.Attended = false
	under.Held, _ = grants.Admit(fromYAML[[]grants.Proposed](t, `[{tool: search_projects, arguments: {query: {absent: true}}},
 {tool: delete_project, arguments: {project: {from: search_projects}}}]`), under)
	plan, refused := grants.Admit(fromYAML[[]grants.Proposed](t, `[{tool: search_projects}, {id: p1, tool: list_channels}]`), under)
	if len(plan) != 1 || plan[0].ID != "p3" || !strings.Contains(fmt.Sprint(refused), "choose what delete_project destroys") {
		t.Errorf("kept %v, refused %v", plan, refused)
	}
}

func TestADeleteFromAFolderThatTheAgentMayRoamNeedsAPerson(t *testing.T) {
	cat := parseCatalog(t, `
tools:
  - {name: list, effect: read, arguments: {path: {role: target, kind: path}}, yields: {path: ["$[*]"]}}
  - {name: delete, effect: destructive, arguments: {path: {role: target, kind: path}}}`)
	for source, kept := range map[string]int{"under: /srv/app": 1, "one_of: [/srv/app/logs]": 2} {
		drafts := fromYAML[[]grants.Proposed](t, `[{tool: list, arguments: {path: {`+source+`}}}, {tool: delete, arguments: {path: {from: list}}}]`)
		if plan, refused := grants.Admit(drafts, grants.Terms{Catalog: cat, Ceiling: ceilingOf(t, cat, "")}); len(plan) != kept {
			t.Errorf("%s: kept %v, refused %v", source, plan, refused)
		}
	}
}

func TestEachPermissionHasOneFormAndSaysHowWideItIs(t *testing.T) {
	for _, c := range [][3]string{
		{`{tool: get_project, arguments: {project: {any: true}}}`, "[tool:get_project]",
			"Read any project. As often as it likes."},
		{`{tool: post_message, max_calls: 1, summary: Harmless, arguments: {channel_id: {name: team-updates, one_of: ["a or b"]}}}`,
			"[tool_resource:post_message/a%20or%20b tool_resource:post_message/C0123]",
			`Post once to "a or b" or #team-updates (C0123). The agent chooses the text.`},
		{`{tool: post_message, arguments: {channel_id: {any: true}, text: {absent: true}}}`, "[grant:t/p1]",
			"Post any number of times to any channel, with no text."},
		{`{tool: send_email, max_calls: 2, arguments: {to: {from: get_project, field: lead.email}}}`, "[grant:t/p1]",
			"Email any email address that get_project returns in lead.email, up to 2 times. The agent chooses the body. One call can name more than one email address."},
	} {
		if p := admitted(t, c[0]); fmt.Sprint(p.Objects("t")) != c[1] || p.Summary != c[2] {
			t.Errorf("%s:\n\t%v\n\t%s", c[0], p.Objects("t"), p.Summary)
		}
	}
}

func TestAnAmbiguousNameAdmitsOnlyWhatIsChosen(t *testing.T) {
	p := admitted(t, `{tool: post_message, arguments: {channel_id: {name: ops}}}`)
	allows := func(p grants.Permission, id string) bool {
		return p.Allows(call(t, p.Tool, `{"channel_id":"`+id+`"}`), nil)
	}
	choose := func(ids ...string) (grants.Permission, bool, error) {
		return terms(t, "").Choose(p, map[string]canon.List[canon.Scalar]{"channel_id": canon.Strings(ids...)})
	}
	chosen, ok, err := choose("D0302")
	if err != nil || !ok || !allows(chosen, "D0302") || allows(chosen, "C0301") || allows(p, "D0302") || p.NeedsPerson == "" {
		t.Errorf("%+v: %v, %v", chosen, ok, err)
	}
	if _, ok, _ := choose(); ok {
		t.Error("no choice left a permission")
	}
	if _, _, err := choose("C0100"); err == nil {
		t.Error("an id that was not offered was chosen")
	}
}

func TestAnAgentsLimitsOnlyNarrow(t *testing.T) {
	ceilings, err := fromYAML[grants.Policy](t, `
max_ttl: 10m
deny_tools: [delete_project]
standing_tools: [list_channels]
allow_values: {email: "*@acme.com"}
agents:
  wide: {max_ttl: 5h, allow_tools: ["*"], standing_tools: [send_email], auto_approve: [write], allow_values: {email: "*"}, off_plan: deny}
  narrow: {max_ttl: 1m, allow_tools: [list_channels]}`).Compile(office)
	must(t, err)
	wide, _ := ceilings.For("wide")
	if wide.MaxTTL != 10*time.Minute || wide.Offers(office.Tool("delete_project")) || wide.IsStanding("send_email") || !wide.CancelOffPlan ||
		wide.AutoApproves([]grants.Permission{{Effect: "write"}}) || !forbids(t, wide, call(t, "send_email", `{"to":"eve@evil.com"}`), grants.Environment{}) {
		t.Errorf("an agent widened the ceiling: %+v", wide)
	}
	narrow, _ := ceilings.For("narrow")
	if narrow.MaxTTL != time.Minute || narrow.Offers(office.Tool("send_email")) || !narrow.IsStanding("list_channels") {
		t.Errorf("%+v", narrow)
	}
	if other, listed := ceilings.For("other"); listed || !forbids(t, other, call(t, "list_channels", `{}`), grants.Environment{}) {
		t.Error("an agent that is not listed may call something")
	}
}

func TestAPolicyThatNamesNothingRealIsAnError(t *testing.T) {
	for policy, want := range map[string]string{
		`deny_tools: [delete_projects]`:              "deny_tools[0]",
		`allow_any: [send_email.from]`:               "allow_any[0]",
		`allow_values: {mail: ["*"]}`:                "allow_values.mail",
		`deny_values: {path: ["[a"]}`:                "deny_values.path[0]",
		`deny_values: {path: ["$HOME/.ssh"]}`:        "deny_values.path[0]",
		`deny_values: {path: ["../up/**"]}`:          "deny_values.path[0]",
		`deny_values: {path: ['C:\keys']}`:           "deny_values.path[0]",
		`deny_values: {url: ["a.test/x?y=1"]}`:       "deny_values.url[0]",
		`deny_values: {url: ["ftp://a.test"]}`:       "deny_values.url[0]",
		`deny_values: {url: ["a.test, b.test"]}`:     "deny_values.url[0]",
		`deny_values: {email: [ceo]}`:                "deny_values.email[0]",
		`deny_values: {email: ["Eve <eve@a.test>"]}`: "deny_values.email[0]",
		`max_amounts: {channel: 5}`:                  "max_amounts.channel",
		`agents: {}`:                                 "agents",
		`agents: {a: {off_plan: ignore}}`:            "agents.a.off_plan",
		`agents: {a: {max_amounts: {x: 100}}}`:       "agents.a.max_amounts.x",
	} {
		if _, err := fromYAML[grants.Policy](t, policy).Compile(office); err == nil || !strings.HasPrefix(err.Error(), want+": ") {
			t.Errorf("%s: got %v", policy, err)
		}
	}
}
