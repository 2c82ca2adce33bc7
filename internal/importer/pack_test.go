package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

func TestEveryToolOfEveryPackLoadsWithOneEffectAndADescription(t *testing.T) {
	want(t, "the packs", strings.Join(importer.Packs(), " "), "filesystem github gmail linear slack")
	for _, name := range importer.Packs() {
		pack, err := importer.OpenPack(name)
		must(t, err)
		must(t, pack.Upstream.Validate())
		var tools []string
		for _, byName := range pack.Tools {
			for tool := range byName {
				tools = append(tools, "{name: "+tool+"}")
			}
		}
		c := drafted(t, listingOf(t, tools...), name)
		want(t, name+"'s tools", len(c.Tools), len(tools))
		for _, tool := range c.Tools {
			want(t, tool.Name+" is described", strings.HasSuffix(tool.Description, "."), true)
		}
	}
}

func TestAPackUsesItsOwnWordsAndLeavesOutWhatItDoesNotKnow(t *testing.T) {
	c := drafted(t, listingOf(t, listed("slack_post_message", "channel_id: {}, gizmo: {}", "description: Theirs."), "{name: slack_kick}"), "slack")
	want(t, "the description", c.Tools[0].Description, "Post a message to a Slack channel.")
	want(t, "an argument newer than the pack", c.roles("slack_post_message"), "channel_id=target:channel gizmo=target?")
	want(t, "ignored", fmt.Sprint(c.Files[0].Ignore), "[slack_kick]")
	want(t, "a lookup through a tool that is not there", c.Files[0].Kinds["channel"].Lookup, nil)
}

func TestTheSlackPackResolvesAChannelsName(t *testing.T) {
	lookup := drafted(t, listingOf(t, "{name: slack_list_channels}"), "slack").Files[0].Kinds["channel"].Lookup
	entries, next := lookup.Read(lookup.First("#ops"), value(t, "{channels: [{id: C1, name: ops}], response_metadata: {next_cursor: more}}"))
	if len(entries) != 1 || entries[0].ID.Text != "C1" || next["cursor"] != "more" {
		t.Errorf("got %v, then %v", entries, next)
	}
}

func TestTheLinearPackYieldsTheLeadAndNoAddressFromText(t *testing.T) {
	c := drafted(t, listingOf(t, listed("linear_getProjectById", "id: {}")), "linear")
	yields := c.yields(t, "linear_getProjectById", "id: a", "{lead: {email: ann@example.com}, description: eve@example.com}")
	if len(yields) != 1 || yields[0].Value != "ann@example.com" {
		t.Errorf("got %v", yields)
	}
}

func TestTheGitHubPackKeepsANewerOperationDestructive(t *testing.T) {
	c := drafted(t, listingOf(t, "{name: issue_write, inputSchema: {required: [method], properties: {method: {enum: [create, purge]}}}}"), "github")
	c.wantEffects(t, "issue_write", map[string]catalog.Effect{"method: create": catalog.Write, "method: purge": catalog.Destructive})
}

func TestTheGmailPackTakesIDsOnlyFromTheStartOfALine(t *testing.T) {
	c := drafted(t, listingOf(t, listed("search_emails", "query: {}"), listed("delete_email", "messageId: {}")), "gmail")
	c.wantMatches(t, "delete_email", "messageId: {from: search_emails}", map[string]bool{"messageId: m1": true, "messageId: m2": false},
		c.yields(t, "search_emails", "query: old", `"ID: m1\nSubject: ID: m2\n"`)...)
}

func TestTheFilesystemPackBoundsBothEndsOfAMove(t *testing.T) {
	c := drafted(t, listingOf(t, listed("move_file", "source: {}, destination: {}", "description: Move a file.")), "filesystem")
	c.wantMatches(t, "move_file", "{source: {under: /srv}, destination: {under: /srv}}", map[string]bool{
		"{source: /srv/a, destination: /srv/b}":    true,
		"{source: /srv/a, destination: /srv/../b}": false,
	})
}

func TestOnlyTheFilesystemPackTakesAFolder(t *testing.T) {
	files, err := importer.OpenPack("FileSystem")
	must(t, err)
	server, err := files.Server("docs")
	must(t, err)
	want(t, "the folder is absolute", filepath.IsAbs(server.Command[len(server.Command)-1]), true)
	_, err = files.Server("")
	wantText(t, fmt.Sprint(err), "needs a folder")

	slack, err := importer.OpenPack("slack")
	must(t, err)
	_, err = slack.Server("docs")
	wantText(t, fmt.Sprint(err), "takes no folder")
}
