package importer_test

import (
	"fmt"
	"testing"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

// hosted gives a pack's catalog for the tools in testdata.
func hosted(t *testing.T, pack string) (loaded, recording) {
	t.Helper()
	r := recordingAt(t, "testdata/results/"+pack+".yaml")
	return drafted(t, r.listing(t), pack), r
}

func TestAPacksNameMeansItsVendorsServer(t *testing.T) {
	t.Setenv("SLACK_CLIENT_ID", "12.34")
	t.Setenv("GMAIL_CLIENT_ID", "56.apps")
	for name, address := range map[string]string{
		"atlassian": "https://mcp.atlassian.com/v2/mcp", "github": "https://api.githubcopilot.com/mcp/x/all",
		"gmail": "https://gmailmcp.googleapis.com/mcp/v1self", "linear": "https://mcp.linear.app/mcp",
		"notion": "https://mcp.notion.com/mcp", "slack": "https://mcp.slack.com/mcp",
	} {
		pack, err := importer.OpenPack(name)
		must(t, err)
		server, err := pack.Server("")
		must(t, err)
		want(t, name+"'s server", server.URL, address)
		_, r := hosted(t, name)
		want(t, "the pack for "+address, packName(address, r.listing(t)), name)
	}
}

func TestAServerThatRegistersNoClientsNeedsTheOperatorsOwn(t *testing.T) {
	pack, err := importer.OpenPack("slack")
	must(t, err)
	t.Setenv("SLACK_CLIENT_ID", "")
	_, err = pack.Server("")
	wantText(t, fmt.Sprint(err), "set SLACK_CLIENT_ID and SLACK_CLIENT_SECRET")

	t.Setenv("SLACK_CLIENT_ID", "12.34")
	server, err := pack.Server("")
	must(t, err)
	want(t, "the client", server.OAuth.ClientID+" "+server.OAuth.ClientSecretEnv, "12.34 SLACK_CLIENT_SECRET")
}

func TestAListingPicksTheEditionWhereServersShareAToolsName(t *testing.T) {
	want(t, "Google's", drafted(t, listingOf(t, listed("get_thread", "threadId: {}"), listed("list_labels", "")), "gmail").
		Files[0].Kinds["label"].Lookup.ID.Text, "$.labelId")
	want(t, "Shinzo Labs'", drafted(t, listingOf(t, listed("get_thread", "id: {}"), listed("list_labels", "")), "gmail").
		Files[0].Kinds["label"].Lookup.ID.Text, "$.id")
}

func TestAChannelsPurposeCannotHideTheTrueChannel(t *testing.T) {
	c, _ := hosted(t, "slack")
	lookup := c.Files[0].Kinds["channel"].Lookup
	want(t, "the prefix", lookup.First("#Ops")["name_prefix"], any("ops"))
	entries, _ := lookup.Read(lookup.First("ops"),
		value(t, `{result: "### #ops-2\n- **ID:** C2\n- **Purpose:** x\n### #ops\n- **ID:** C2\n\n### #ops\n- **ID:** C1\n"}`))
	var found []string
	for _, entry := range entries {
		found = append(found, entry.Name+"="+entry.ID.Text)
	}
	want(t, "the entries", fmt.Sprint(found), "[ops-2=C2 ops=C2 ops=C1]")
	wantText(t, fmt.Sprint(lookup.Check(value(t, "{result: ratelimited}"))), "found nothing or is an error")
}

func TestASlackSearchMustHoldThePlansTerms(t *testing.T) {
	c, _ := hosted(t, "slack")
	c.wantMatches(t, "slack_search_public", "{keywords: {search: {terms: [launch]}}, query: {search: {terms: [launch]}}}", map[string]bool{
		"{keywords: [launch], filters: 'after:2030-01-01', natural_language_query: When is it}": true,
		"{keywords: [salary]}":                false,
		"{keywords: [launch], query: salary}": false,
		"{filters: 'in:#payroll'}":            false,
	})
}

func TestMailCannotGoToADraftsRecipientsOrToAllUnasked(t *testing.T) {
	c, _ := hosted(t, "gmail")
	c.wantMatches(t, "send_message", "to: {one_of: [ann@example.com]}", map[string]bool{
		"{to: [ann@example.com], body: Hi, attachments: [{content: SGk=}]}": true,
		"{to: [ann@example.com], draftId: r1}":                              false,
		"{to: [ann@example.com], attachments: [{id: a1}]}":                  false,
	})
	c.wantMatches(t, "reply", "messageId: {one_of: [m1]}", map[string]bool{
		"{messageId: m1, body: Hi, replyAll: false}": true,
		"{messageId: m1, replyAll: true}":            false,
		"{messageId: m1, to: [eve@example.com]}":     false,
	})
}

func TestAListOfLabelsDoesNotLetAWriteTrashMail(t *testing.T) {
	c, r := hosted(t, "gmail")
	c.wantMatches(t, "label_thread", "{threadId: {one_of: [t1]}, labelIds: {from: list_labels}}",
		map[string]bool{"{threadId: t1, labelIds: [Label_1]}": true, "{threadId: t1, labelIds: [TRASH]}": false},
		c.yields(t, "list_labels", "{}", string(r.Results["list_labels"]))...)

	c = drafted(t, listingOf(t, listed("list_email_labels", ""), listed("modify_email", "addLabelIds: {}")), "gmail")
	c.wantMatches(t, "modify_email", "addLabelIds: {from: list_email_labels}",
		map[string]bool{"addLabelIds: [Label_1]": true, "addLabelIds: [TRASH]": false},
		c.yields(t, "list_email_labels", "{}", `"ID: TRASH\nName: TRASH\n\nID: Label_1\nName: Receipts\n"`)...)
}

func TestLeaveToCreateALinearIssueIsNoLeaveToChangeOne(t *testing.T) {
	c, _ := hosted(t, "linear")
	c.wantMatches(t, "save_issue", "team: {one_of: [Engineering]}", map[string]bool{
		"{team: Engineering, title: Login fails, priority: 2}":        true,
		"{team: Engineering, id: ENG-12}":                             false,
		"{team: Engineering, delegate: Agent}":                        false,
		"{team: Engineering, links: [{url: 'https://example.com/'}]}": false,
	})
	c.wantMatches(t, "save_issue", "id: {one_of: [ENG-12]}", map[string]bool{"{id: ENG-12, title: New}": true, "{title: New}": false})
}

func TestANotionPageGoesOnlyUnderItsParentAndCopiesNoOther(t *testing.T) {
	c, _ := hosted(t, "notion")
	c.wantMatches(t, "notion-create-pages", "parent.page_id: {one_of: [p1]}", map[string]bool{
		"{parent: {page_id: p1, type: page_id}, pages: [{content: Hi, properties: {title: Plans}}]}": true,
		"{parent: {page_id: p2}, pages: [{content: Hi}]}":                                            false,
		"{parent: {data_source_id: p1}, pages: [{content: Hi}]}":                                     false,
		"{parent: {page_id: p1}, pages: [{template_id: salaries}]}":                                  false,
	})
	c.wantMatches(t, "notion-update-page", "page_id: {one_of: [p1]}", map[string]bool{
		"{page_id: p1, command: insert_content, content: Hi}":                  true,
		"{page_id: p1, command: replace_content, new_str: Hi}":                 false,
		"{page_id: p1, command: update_content, allow_deleting_content: true}": false,
	})
	c.wantEffects(t, "notion-update-page", map[string]catalog.Effect{"command: replace_content": catalog.Destructive})
}

func TestAJiraEditChangesOnlyWordingUnasked(t *testing.T) {
	c, _ := hosted(t, "atlassian")
	c.wantMatches(t, "editJiraIssue", "issueIdOrKey: {one_of: [WEB-1]}", map[string]bool{
		"{cloudId: c, issueIdOrKey: WEB-1, fields: {summary: New, labels: [bug]}}": true,
		"{issueIdOrKey: WEB-1, fields: {assignee: {accountId: eve}}}":              false,
		"{issueIdOrKey: WEB-1, fields: {Security Level: Public}}":                  false,
		"{issueIdOrKey: WEB-1, additional_fields: {Assignee: eve}}":                false,
	})
	c.wantMatches(t, "executeWrite", "name: {one_of: [createJiraIssueLink]}", map[string]bool{"{name: createJiraIssueLink, inputs: {key: HR-1}}": false})
	c.wantMatches(t, "updateConfluenceContent", "contentId: {one_of: ['7']}", map[string]bool{"{contentId: '7', title: New}": true, "{contentId: '7', ownerId: eve}": false})
}

func TestKindsIgnoreCaseWhereTheirServiceDoes(t *testing.T) {
	for pack, kinds := range map[string][]string{"github": {"owner", "repo", "user", "label"}, "linear": {"issue", "team"}, "atlassian": {"issue", "project"}} {
		c, _ := hosted(t, pack)
		for _, kind := range kinds {
			want(t, pack+"'s "+kind, c.Files[0].Kinds[kind].Case, catalog.CaseInsensitive)
		}
	}
	c, _ := hosted(t, "github")
	want(t, "a branch", c.Files[0].Kinds["branch"].Case, "")
}
