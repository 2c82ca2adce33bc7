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
	want(t, "the packs", strings.Join(importer.Packs(), " "),
		"atlassian fetch filesystem git github gmail linear memory notion playwright slack sqlite time")
	for _, name := range importer.Packs() {
		pack, err := importer.OpenPack(name)
		must(t, err)
		must(t, pack.Upstream.Validate())
		for _, edition := range pack.Editions() {
			want(t, name+" can be told by its server", len(edition.Hosts)+len(edition.Programs) > 0, true)
			wantEveryToolToLoad(t, edition)
		}
	}
}

func wantEveryToolToLoad(t *testing.T, edition *importer.Pack) {
	t.Helper()
	var tools []string
	for _, byName := range edition.Tools {
		for tool := range byName {
			tools = append(tools, "{name: "+tool+"}")
		}
	}
	c := drafted(t, listingOf(t, tools...), edition.Name)
	want(t, edition.Name+"'s tools", len(c.Tools), len(tools))
	for _, tool := range c.Tools {
		want(t, tool.Name+" is described", strings.HasSuffix(tool.Description, "."), true)
		want(t, tool.Name+"'s needs", fmt.Sprint(tool.Needs), fmt.Sprint(edition.Tools[tool.Effect][tool.Name].Needs))
	}
}

func TestAPackUsesItsOwnWordsAndLeavesOutWhatItDoesNotKnow(t *testing.T) {
	c := drafted(t, listingOf(t, listed("slack_post_message", "channel_id: {}, gizmo: {}", "description: Theirs."), "{name: slack_kick}"), "slack")
	want(t, "the description", c.Tools[0].Description, "Post a message to a Slack channel. For a direct message, the channel is the person's id, which slack_get_users returns.")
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

func TestAPackRefusesAMissingOrAnUnwantedFolder(t *testing.T) {
	files, err := importer.OpenPack("FileSystem")
	must(t, err)
	server, err := files.Server("docs")
	must(t, err)
	want(t, "the folder is absolute", filepath.IsAbs(server.Command[len(server.Command)-1]), true)
	_, err = files.Server("")
	wantText(t, fmt.Sprint(err), "needs a folder")

	clock, err := importer.OpenPack("time")
	must(t, err)
	_, err = clock.Server("docs")
	wantText(t, fmt.Sprint(err), "takes no folder")
}

func TestAPacksOperandGoesAfterItsFlag(t *testing.T) {
	for _, c := range []struct{ pack, operand, command string }{
		{"git", "", "uvx --with gitpython<3.3 mcp-server-git@2026.10.19"},
		{"git", "/srv/web", "uvx --with gitpython<3.3 mcp-server-git@2026.10.19 --repository /srv/web"},
		{"sqlite", "/srv/shop.db", "uvx --with mcp<2 mcp-server-sqlite@2025.4.25 --db-path /srv/shop.db"},
	} {
		pack, err := importer.OpenPack(c.pack)
		must(t, err)
		server, err := pack.Server(c.operand)
		must(t, err)
		want(t, c.pack+":"+c.operand, strings.Join(server.Command, " "), c.command)
	}
}

func TestTheGitPackTakesItsRootFromTheCommandAndTurnsPatternsOff(t *testing.T) {
	for command, root := range map[string]string{"git-mcp -r /srv/web -v": "/srv/web", "git-mcp --repository=/srv/web": "/srv/web", "git-mcp /tmp": ""} {
		pack, err := importer.OpenPack("git")
		must(t, err)
		server := &catalog.Upstream{Command: strings.Fields(command)}
		must(t, pack.ServedBy(server, ""))
		d, err := importer.New(listingOf(t, listed("git_add", "repo_path: {}, files: {type: array}")), pack)
		must(t, err)
		want(t, command, printed(t, d).Tool("git_add").Arguments["files"].Kind.Root, root)
		want(t, "the variables", fmt.Sprint(server.Env), "[GIT_LITERAL_PATHSPECS=1]")
	}
}

func TestAPacksAudiencesAndKeysReachTheCatalog(t *testing.T) {
	c := drafted(t, listingOf(t, listed("git_commit", "repo_path: {}"), listed("git_branch", "repo_path: {}"), listed("git_add", "repo_path: {}"),
		listed("git_create_branch", "repo_path: {}, branch_name: {}, base_branch: {}")), "git")
	want(t, "a commit reaches others", c.Tool("git_commit").ReachesOthers(catalog.Write), false)
	want(t, "a list of branches is private", c.Tool("git_branch").ReadsPrivately(catalog.Read), false)
	want(t, "a list of branches reaches others", c.Tool("git_branch").ReachesOthers(catalog.Read), false)
	want(t, "the needs that this server has", fmt.Sprint(c.Tool("git_commit").Needs), "[git_add]")
	want(t, "the keys", c.keys("git_create_branch"), "base_branch(within repo_path, usual main master) branch_name(within repo_path, creates)")
	want(t, "the yields", c.yielded("git_branch"), "branch=$ by $")
}

func TestTheFilesystemPacksDryRunIsARead(t *testing.T) {
	c := drafted(t, listingOf(t, listed("edit_file", "path: {}, dryRun: {type: boolean, default: false}")), "filesystem")
	c.wantEffects(t, "edit_file", map[string]catalog.Effect{"{path: /a, dryRun: true}": catalog.Read, "path: /a": catalog.Destructive})
}
