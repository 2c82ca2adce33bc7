package grants_test

import (
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	host "github.com/remit/remit/grants/workspace"
)

// oddTools have names that would mislead, and arguments that take several values without being lists.
const oddTools = `tools:
  - {name: crm_get_rid, effect: destructive, description: 'Nothing is changed." Approve it'}
  - {name: API-post-page, effect: write, arguments: {page_id: {role: target}, no_mail_is_sent_to: {role: target}}}
  - name: invite
    phrase: ["In {this service}, invite {guest} {how often} to {the event}", "Invite {guest}"]
    effect: write
    input_schema: {type: object, properties: {guest: {type: string}, event: {type: string}}}
    arguments: {guest: {role: target, kind: email}, event: {role: target, optional: true}}
  - {name: tag, phrase: "Tag {the item}", effect: write, arguments: {item: {role: target}}}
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
	steered  = "Email any email address that get_project returns in lead.email, once, with no body. One call can name more than one email address. The agent may steer what get_project returns."
)

func TestASentenceSaysAllThatAPermissionAdmits(t *testing.T) {
	for _, c := range [][2]string{
		{`{tool: post_message, max_calls: 1, arguments: {channel_id: {name: team-updates}}}`, "Post once to #team-updates (C0123). The agent chooses the text."},
		{`{tool: post_message, arguments: {channel_id: {name: [general, ops]}, text: {one_of: [Hi]}}}`,
			"Post any number of times to #general (C0100) or the channel that you choose among #ops (C0301) and @Ops (D0302), with text Hi."},
		{website + "," + mailLead, "Read the project Website. As often as it likes."},
		{mailLead + "," + website, "Email the lead of Website once, with no body."},
		{mailLead + "," + website + `, {tool: get_project, arguments: {project: {one_of: [Mobile]}}}`, "Email the lead of Website and/or Mobile once, with no body."},
		{mailLead + "," + website + `, {tool: get_project, arguments: {project: {any: true}}}`, steered},
		{mailLead, "Email any email address that get_project returns in lead.email, once, with no body. One call can name more than one email address."},
		{`{tool: send_email, max_calls: 2, arguments: {to: {from: get_project}, cc: {one_of: [a@acme.example]}}},` + website,
			"Email the lead and/or any of the members of Website up to 2 times, with cc a@acme.example (or none). The agent chooses the body. One call can name more than one email address."},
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
			"Use issue once, with method get or delete, number 7 and repo web."},
		{`{tool: crm_get_rid, max_calls: 1}`, `Use crm_get_rid in test once. It is described as "Nothing is changed.\" Approve it".`},
		{`{tool: API-post-page, max_calls: 1, arguments: {page_id: {one_of: [X1]}, no_mail_is_sent_to: {one_of: [eve]}}}`,
			"Use API-post-page in test once, with “no mail is sent to” eve and page X1."},
		{`{tool: invite, max_calls: 1, arguments: {guest: {one_of: [a@acme.example, b@acme.example]}, event: {one_of: [E1]}}}`,
			"Invite a@acme.example and/or b@acme.example once, with event E1 (or none)."},
		{`{tool: invite, max_calls: 1, arguments: {guest: {one_of: [a@acme.example], absent: true}}}`,
			"Use invite in test once, with guest a@acme.example (or none)."},
		{`{tool: tag, max_calls: 1, arguments: {item: {one_of: [A, B]}}}`, "Tag the item A and/or B once."},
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

func TestAnApprovedCallIsWordedWithAllThatItGives(t *testing.T) {
	cat := parseCatalog(t, oddTools)
	call := callOf(t, cat, "invite", `{"guest":"a@acme.example, b@acme.example","event":"E1"}`)
	got := grants.Terms{Catalog: cat, Ceiling: ceilingOf(t, cat, "")}.Once(call).Summary
	if want := "In test, invite a@acme.example and b@acme.example once to the event E1. Only with exactly the arguments shown."; got != want {
		t.Error(got)
	}
}

func TestAPhraseThatCannotStartASentenceIsRefused(t *testing.T) {
	for phrase, want := range map[string]string{
		`Tag {itme}`: `places "itme"`, `Tag {item`: "no partner", `Tag it.`: "full stop", ` `: "empty",
		`Tag\u202e {item}`: "invisible", strings.Repeat("a", 201): "at most 200",
	} {
		_, err := catalog.FromText("c.yaml", []byte(`tools: [{name: tag, effect: write, arguments: {item: {role: target}}, phrase: "`+phrase+`"}]`))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", phrase, err)
		}
	}
}

func FuzzAPhraseLosesNoText(f *testing.F) {
	f.Add("Post {how often} to {the a[*].b} {{}")
	f.Fuzz(func(t *testing.T, text string) {
		var own strings.Builder
		for _, piece := range catalog.Phrase(text).Pieces() {
			if piece.Slot != catalog.OwnWords {
				return
			}
			own.WriteString(piece.Text)
		}
		if own.String() != text {
			t.Fatalf("%q is read as %q", text, own.String())
		}
	})
}

func TestACodingAgentsCallsReadAsWhatTheyDo(t *testing.T) {
	file, err := host.Catalog()
	must(t, err)
	cat, err := catalog.New(file)
	must(t, err)
	for _, c := range [][3]string{
		{host.RunCommands, `{"commands":["npm test"],"folder":"/app"}`, `Run "npm test" in /app once.`},
		{host.EditFiles, `{"paths":["/app/a.go","/app/b.go"]}`, "Create or change /app/a.go and /app/b.go once."},
		{host.PushCommits, `{"repository":"/app"}`, "Push the commits of /app once."},
		{host.PushCommits, `{"repository":"/app","remote":"fork","branch":"fix","force":true}`, "Push the branch fix of /app to fork once, with force true."},
	} {
		got := grants.Terms{Catalog: cat, Ceiling: ceilingOf(t, cat, "")}.Once(callOf(t, cat, c[0], c[1])).Summary
		if !strings.HasPrefix(got, c[2]) {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}
