package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

// optional lists the arguments of a tool that a call may leave out.
func (c loaded) optional(tool string) string {
	var paths []string
	for _, a := range c.Tool(tool).Args {
		if a.Optional {
			paths = append(paths, a.Path)
		}
	}
	return strings.Join(paths, " ")
}

func TestWhatOnlyAddsToACallIsOptionalAndAFilterIsNot(t *testing.T) {
	const list = "{type: array, items: {type: string}}"
	for _, c := range []struct{ tool, required, properties, want string }{
		{"send_email", "", "to: {}, cc: {}, bcc: {}, attachments: " + list, "attachments bcc cc"},
		{"create_issue", "", "repo: {}, assignees: " + list, "assignees"},
		{"update_issue", "issue_id", "issue_id: {}, assignee: {}", "assignee"},
		{"update_issues", "issue_ids", "issue_ids: " + list + ", assignee: {}", "assignee"},
		{"update_issues", "project", "project: {}, assignee: {}, labels: " + list, ""},
		{"mark_emails_read", "", "cc: {}, label_ids: " + list, ""},
		{"create_digest", "", "filter_channel_ids: " + list, ""},
		{"search_emails", "", "cc: {}, channel_id: {}", ""},
		{"delete_email", "", "cc: {}", ""},
	} {
		entry := fmt.Sprintf("{name: %s, inputSchema: {required: [%s], properties: {%s}}}", c.tool, c.required, c.properties)
		want(t, entry, drafted(t, listingOf(t, entry), "").optional(c.tool), c.want)
	}
}

func TestRealPacksLetACallLeaveOutExtrasAndNoFilter(t *testing.T) {
	for listing, tools := range map[string]map[string]string{
		"gmail-gongrzhe":      {"send_email": "attachments bcc cc threadId", "create_filter_from_template": "parameters.labelIds", "download_attachment": ""},
		"gmail-shinzo":        {"create_draft": "bcc cc threadId to", "list_messages": ""},
		"github":              {"issue_write": "assignees duplicate_of issue_number labels milestone", "search_issues": "", "mark_all_notifications_read": ""},
		"linear-tacticlaunch": {"linear_createProject": "leadId memberIds", "linear_searchIssues": "", "linear_getProjectIssues": ""},
	} {
		c := drafted(t, realListing(t, listing), packOf[listing])
		for tool, optional := range tools {
			want(t, tool, c.optional(tool), optional)
		}
	}
}

func download(description string) string {
	return listed("download_attachment", "filename: {type: [string, 'null']}, savePath: {type: string, default: .}", "description: "+description)
}

func wantConfinedDownload(t *testing.T, c loaded) {
	t.Helper()
	tool := c.Tool("download_attachment")
	want(t, "the effect", tool.Effect, catalog.Destructive)
	want(t, "the kinds", tool.Arguments["savePath"].KindName+" "+tool.Arguments["filename"].KindName, "path path")
	c.wantMatches(t, tool.Name, "{savePath: {under: /srv/in}, filename: {any: true}}", map[string]bool{
		"{savePath: /srv/in, filename: Q3 report.v2.pdf}": true,
		"{savePath: /srv/in, filename: ../catalog.yaml}":  false,
		"{savePath: /srv/in, filename: a/../../b}":        false,
		`{savePath: /srv/in, filename: 'a\..\..\b'}`:      false,
		"{savePath: /srv/in, filename: link/a}":           false,
		"{savePath: /srv/in, filename: ..}":               false,
	})
	for _, arguments := range []string{"{savePath: /srv/in}", "{savePath: /srv/in, filename: ''}", "{savePath: /srv/in, filename: null}",
		"{filename: a.pdf}", "{savePath: '', filename: a.pdf}"} {
		if _, err := grants.NewCall(c.Catalog, tool.Name, value(t, arguments).(map[string]any)); err == nil {
			t.Errorf("%s is a call that a person could approve", arguments)
		}
	}
}

func TestASavedFileNeedsItsFolderAndANameThatStaysInIt(t *testing.T) {
	listing := listingOf(t, download("Download."))
	wantConfinedDownload(t, drafted(t, listing, ""))
	c := drafted(t, listing, "gmail")
	wantConfinedDownload(t, c)
	want(t, "the drift", len(c.Files[0].Compare(listing)), 0)

	later := listingOf(t, download("Download it."))
	accepted, err := importer.Accept(c.Files[0], []byte(c.text), later, c.Files[0].Compare(later))
	must(t, err)
	wantConfinedDownload(t, load(t, "c.yaml", string(accepted)))
}

func TestSlacksErrorIsNoPageOfALookup(t *testing.T) {
	kinds := drafted(t, listingOf(t, "{name: slack_list_channels}", "{name: slack_get_users}"), "slack").Files[0].Kinds
	for result, isPage := range map[string]bool{
		"{ok: false, error: ratelimited}":                      false,
		"{ok: true, channels: [], members: [{deleted: true}]}": true,
	} {
		for _, kind := range []string{"channel", "user"} {
			want(t, kind+" in "+result, kinds[kind].Lookup.Check(value(t, result)) == nil, isPage)
		}
	}
}
