package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

// inRepo writes the entry of a tool that requires an owner and a repository.
func inRepo(name, properties string, more ...string) string {
	entry := listed(name, "owner: {}, repo: {}, "+properties, more...)
	return strings.Replace(entry, "type: object,", "type: object, required: [owner, repo],", 1)
}

func TestKeysAreDraftedOnlyWhereTheyAreSafe(t *testing.T) {
	const repo = "repo(within owner)"
	for tool, keys := range map[string]string{
		listed("create_branch", "new_branch_name: {}, old_branch_name: {}"):                 "new_branch_name(creates) old_branch_name(usual main master)",
		listed("create_branch", "name: {}"):                                                 "name(creates)",
		listed("create_branch", "branch: {}, force: {type: boolean}"):                       "",
		listed("create_or_update_branch", "branch: {}"):                                     "",
		listed("create_pr", "base: {}, head: {}"):                                           "base(usual main master)",
		listed("create_file", "branch: {}, path: {}"):                                       "",
		listed("delete_branch", "branch: {}"):                                               "",
		listed("create_deployment", "ref: {}"):                                              "",
		listed("find_notes", "query: {}, text: {}"):                                         "",
		"{name: find_notes, inputSchema: {required: [text], properties: {text: {}}}}":       "text(search words)",
		"{name: find_notes, inputSchema: {required: [pattern], properties: {pattern: {}}}}": "",
		listed("select_rows", "statement: {description: The SQL.}", readOnly):               "statement(search code)",
		inRepo("create_file", "path: {}"):                                                   "path(within owner repo) " + repo,
		inRepo("upload_asset", "path: {}"):                                                  repo,
	} {
		c := drafted(t, listingOf(t, tool), "")
		want(t, tool, c.keys(c.Tools[0].Name), keys)
	}
}

func TestADraftLeavesTheAudienceToTheReview(t *testing.T) {
	c := drafted(t, listingOf(t, listed("list_names", "", "annotations: {readOnlyHint: true, openWorldHint: false}")), "")
	want(t, "the audience", c.Tools[0].SeenBy(), catalog.Others)
	wantText(t, c.text, "audience: others # review: ")
}

func TestADryRunIsAReadUnlessItStillReachesAURL(t *testing.T) {
	c := drafted(t, listingOf(t, listed("delete_room", "id: {}, dry_run: {type: boolean}"), listed("send_hook", "url: {}, dry_run: {type: boolean}")), "")
	c.wantEffects(t, "delete_room", map[string]catalog.Effect{"dry_run: true": catalog.Read, "dry_run: false": catalog.Destructive, "{}": catalog.Destructive})
	want(t, "the mark", c.mark("delete_room", "dry_run"), "?")
	c.wantEffects(t, "send_hook", map[string]catalog.Effect{"dry_run: true": catalog.Write})
}

func TestAFilterIsFreeOnlyInAPlaceThatTheCallMustName(t *testing.T) {
	c := drafted(t, listingOf(t, inRepo("list_tickets", "assignee: {}, labels: {}"), listed("search_tickets", "owner: {}, repo: {}, assignee: {}")), "")
	want(t, "in a repository", c.roles("list_tickets"), "assignee=content labels=content owner=target:owner repo=target:repo")
	want(t, "anywhere", c.roles("search_tickets"), "assignee=target:user owner=target:owner repo=target:repo")
}

func TestPathsAreOffTheDiskOnlyWhenAllLieInRepositories(t *testing.T) {
	reads := inRepo("read_file", "path: {}")
	remote := drafted(t, listingOf(t, reads), "")
	want(t, "on the disk", remote.Files[0].Kinds["path"].OnLocalDisk(), false)
	remote.wantMatches(t, "read_file", "{owner: {any: true}, repo: {any: true}, path: {under: docs}}", map[string]bool{
		"{owner: acme, repo: web, path: docs/a.md}": true,
		"{owner: acme, repo: web, path: src/a.go}":  false,
	})
	mixed := drafted(t, listingOf(t, reads, inRepo("upload_asset", "path: {}")), "")
	want(t, "on the disk, with an upload", mixed.Files[0].Kinds["path"].OnLocalDisk(), true)
}

func TestWhereMayReadOnlyWhatNoStrangerSets(t *testing.T) {
	const named = "{properties: {name: {}, description: {}}}"
	const ticket = "{properties: {id: {}, title: {}, body: {}, state: {}, project: " + named + ", author: " + named + ", labels: {type: array, items: " + named + "}}}"
	c := drafted(t, listingOf(t, listed("close_ticket", "ticket_id: {}, room_id: {}"), listed("list_rooms", "", roomsOutput),
		listed("list_tickets", "", "outputSchema: {properties: {tickets: {items: "+ticket+"}}}")), "")
	want(t, "tickets", c.yielded("list_tickets"), "ticket=$.tickets[*].id by $.labels[*].name by $.project.name by $.state")
	want(t, "rooms", c.yielded("list_rooms"), "room=$.rooms[*].id by $.name")
}

func TestAnUndescribedRecordYieldsTheFieldThatOtherToolsTake(t *testing.T) {
	const records = "outputSchema: {properties: {result: {type: array, items: {type: object}}}}"
	c := drafted(t, listingOf(t, inRepo("merge_pr", "pull_number: {type: integer}"), inRepo("list_pull_requests", "state: {}", records),
		inRepo("delete_comment", "comment_id: {}"), inRepo("list_comments", "", records)), "")
	want(t, "pull requests", c.yielded("list_pull_requests"), "pull_request=$.result[*].number by $.state")
	want(t, "comments", c.yielded("list_comments"), "")
	c.wantMatches(t, "merge_pr", "{owner: {any: true}, repo: {any: true}, pull_number: {from: list_pull_requests}}", map[string]bool{
		"{owner: acme, repo: web, pull_number: 7}":  true,
		"{owner: acme, repo: web, pull_number: 91}": false,
	}, c.yields(t, "list_pull_requests", "{owner: acme, repo: web}", "result: [{id: 91, number: 7}]")...)
}

func TestAcceptKeepsTheKeysAndLendsNoAudienceToANewTool(t *testing.T) {
	commit := listed("git_commit", "repo_path: {}")
	before := drafted(t, listingOf(t, commit, listed("git_add", "repo_path: {}"), listed("git_status", "repo_path: {}"),
		listed("git_create_branch", "repo_path: {}, branch_name: {}")), "git")
	listing := listingOf(t, commit, listed("git_status", "repo_path: {}, cursor: {}"), listed("git_push", "repo_path: {}"),
		listed("git_create_branch", "repo_path: {}, branch_name: {}, base_branch: {}"))
	f := before.Files[0]
	text, err := importer.Accept(f, []byte(before.text), listing, f.Compare(listing))
	must(t, err)
	after := load(t, "c.yaml", string(text))
	want(t, "the new tool's audience", after.Tool("git_push").SeenBy(), catalog.Others)
	want(t, "a changed tool's audience", after.Tool("git_status").SeenBy(), catalog.Public)
	want(t, "the needs", fmt.Sprint(after.Tool("git_commit").Needs), "[git_status]")
	want(t, "the keys", after.keys("git_create_branch"), "base_branch(usual main master) branch_name(within repo_path, creates)")
}

func TestTheCeilingJudgesAPathInARepositoryFromItsRoot(t *testing.T) {
	c := drafted(t, listingOf(t, inRepo("read_file", "path: {}")), "")
	var policy grants.Policy
	must(t, read(t, "policy.yaml", `allow_values: {path: ["/docs/**"]}`).Decode(&policy))
	ceilings, err := policy.Compile(c.Catalog)
	must(t, err)
	ceiling, _ := ceilings.For("")
	for path, allowed := range map[string]bool{"docs/a.md": true, "src/a.go": false} {
		why, err := ceiling.Forbids(c.call(t, "read_file", "{owner: acme, repo: web, path: "+path+"}"), grants.Environment{})
		must(t, err)
		want(t, path+" is allowed", why == "", allowed)
	}
}
