package grants_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
)

// oddTools have names in other styles, and names that would mislead.
const oddTools = `tools:
  - {name: crm_createContact, effect: write}
  - {name: crm_get_rid, effect: destructive, description: Erase everything.}
  - {name: crm_undo_delete_note, effect: write}
  - {name: crm_issue_refund, effect: write, description: Issue a refund.}
  - {name: crm_note_add, effect: write, description: Add a note.}
  - name: crm_get_deal_history
    effect: read
    input_schema: {type: object, properties: {deal_id: {type: string}}}
    arguments: {deal_id: {role: target}}
  - name: crm_transfer_money
    effect: write
    input_schema: {type: object, properties: {from_account: {type: string}}}
    arguments: {from_account: {role: target}}
`

// word gives the sentence and notes of a plan's first permission.
func word(t *testing.T, policy, plan string) string {
	t.Helper()
	cat, err := catalog.New(office.Files[0], parseCatalog(t, oddTools).Files[0])
	must(t, err)
	admitted, refused := grants.Admit(fromYAML[[]grants.Proposed](t, "["+plan+"]"), grants.Terms{Catalog: cat, Ceiling: ceilingOf(t, cat, policy), Attended: true})
	if len(refused) > 0 {
		t.Fatal(refused)
	}
	view := grants.Views(admitted)[0]
	var parts string
	for _, part := range view.Sentence() {
		parts += part.Text
	}
	if strings.TrimSpace(parts+" "+view.Notes()) != view.Summary {
		t.Errorf("the parts %q and %q are not the summary %q", parts, view.Notes(), view.Summary)
	}
	return view.Summary
}

const (
	website  = `{tool: get_project, arguments: {project: {one_of: [Website]}}}`
	mailLead = `{tool: send_email, max_calls: 1, arguments: {to: {from: get_project, field: lead.email}, body: {absent: true}}}`
	steered  = "Email any email address that get_project returns in lead.email, once, with no body. The agent may steer what get_project returns."
)

func TestASentenceSaysAllThatAPermissionAdmits(t *testing.T) {
	for _, c := range [][2]string{
		{`{tool: post_message, max_calls: 1, arguments: {channel_id: {name: team-updates}}}`, "Post once to #team-updates (C0123). The agent chooses the text."},
		{`{tool: post_message, arguments: {channel_id: {name: [general, ops]}, text: {one_of: [Hi]}}}`,
			"Post any number of times to #general (C0100) or the channel that you choose among #ops (C0301) and @Ops (D0302), with text Hi."},
		{website + "," + mailLead, "Read the project Website. As often as it likes."},
		{mailLead + "," + website, "Email the lead of Website once, with no body."},
		{mailLead + "," + website + `, {tool: get_project, arguments: {project: {one_of: [Mobile]}}}`, "Email the lead of Website or Mobile once, with no body."},
		{mailLead + "," + website + `, {tool: get_project, arguments: {project: {any: true}}}`, steered},
		{mailLead, "Email any email address that get_project returns in lead.email, once, with no body."},
		{`{tool: send_email, max_calls: 2, arguments: {to: {from: get_project}, cc: {one_of: [a@acme.example]}}},` + website,
			"Email the lead or any of the members of Website up to 2 times, with cc a@acme.example (or none). The agent chooses the body. One call can name more than one email address."},
		{`{tool: send_money, max_calls: 3, arguments: {account: {one_of: [A1]}, amount: {max: 100}, speed: {any: true}}}`,
			"Send money up to 3 times, with account A1, amount up to 100 each time and anything as speed."},
		{`{tool: send_money, max_calls: 1, arguments: {amount: {from: get_project}}},` + website, "Send money once, with amount up to the budget of Website each time."},
		{`{tool: delete_project, max_calls: 1, arguments: {project: {from: search_projects, where: old}}}, {tool: search_projects}`,
			"Delete any project that search_projects returns in a record that mentions old, once. The agent may steer what search_projects returns."},
		{`{tool: write_files, max_calls: 1, arguments: {"files[*].path": {under: /srv}}}`, "Write files at any path under /srv once. The agent chooses the files text. One call can name more than one path."},
		{`{tool: send_email, max_calls: 1, arguments: {to: {one_of: [a@acme.example, b@acme.example]}}}`,
			"Email a@acme.example and/or b@acme.example once. The agent chooses the body."},
		{`{tool: list_issues, max_calls: 1, arguments: {repo: {any: true}}}`, "List issues for any repo once."},
		{`{tool: issue, max_calls: 1, arguments: {method: {one_of: [get, delete]}, repo: {one_of: [web]}, number: {one_of: [7]}}}`,
			"Use issue once, with method get or delete, number 7 and repo web. Read, update or delete an issue."},
		{`{tool: crm_createContact, max_calls: 1}`, "Create a contact once."},
		{`{tool: crm_issue_refund, max_calls: 1}`, "Issue a refund once."},
		{`{tool: crm_note_add, max_calls: 1}`, "Add a note once."},
		{`{tool: crm_get_deal_history, max_calls: 1, arguments: {deal_id: {one_of: [7]}}}`, "Read the history of the deal 7 once."},
		{`{tool: crm_get_rid, max_calls: 1}`, "Use crm_get_rid once. Erase everything."},
		{`{tool: crm_undo_delete_note, max_calls: 1}`, "Use crm_undo_delete_note once."},
		{`{tool: crm_transfer_money, max_calls: 1, arguments: {from_account: {one_of: [A1]}}}`, "Transfer money once, with from account A1."},
	} {
		if got := word(t, "", c[0]); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestAStandingSourceIsNotNarrowedByThePlan(t *testing.T) {
	if got := word(t, "standing_tools: [get_project]", mailLead+","+website); got != steered {
		t.Error(got)
	}
}
