package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/importer"
)

// serverOf takes a URL or a command.
func serverOf(text string) *catalog.Upstream {
	if strings.HasPrefix(text, "http") {
		return &catalog.Upstream{URL: text}
	}
	return &catalog.Upstream{Command: strings.Fields(text)}
}

func packName(server string, listing *catalog.Listing) string {
	if pack := importer.PackFor(serverOf(server), listing); pack != nil {
		return pack.Name
	}
	return ""
}

// draftedFor drafts a listing of the operator's own server with the pack that fits it.
func draftedFor(t *testing.T, command string, tools ...string) loaded {
	t.Helper()
	server, listing := serverOf(command), listingOf(t, tools...)
	pack := importer.PackFor(server, listing)
	if pack == nil {
		t.Fatalf("no pack fits %s", command)
	}
	d, err := pack.DraftFor(server, listing)
	must(t, err)
	return printed(t, d)
}

func TestAServerIsKnownByItsHostPackageImageOrProgram(t *testing.T) {
	for tool, servers := range map[string]map[string]string{
		"get_me": {
			"https://API.githubcopilot.com/mcp/x/issues":                          "github",
			"npx -y mcp-remote https://api.githubcopilot.com/mcp/":                "github",
			"docker run -i --rm -e TOKEN ghcr.io/github/github-mcp-server:v1.2.0": "github",
			"docker run ghcr.io/github/github-mcp-server@sha256:00ff":             "github",
			"/usr/local/bin/github-mcp-server stdio":                              "github",
			`C:\bin\github-mcp-server.exe stdio`:                                  "github",
			"https://api.githubcopilot.com.example.com/mcp/":                      "",
			"https://api.githubcopilot.com@example.com/mcp/":                      "",
			"https://example.com/github-mcp-server":                               "",
			"npx https://example.com/github-mcp-server":                           "",
			"npx @stranger/github-mcp-server":                                     "",
			"docker run ghcr.io/stranger/github-mcp-server":                       "",
		},
		"read_graph": {
			"npx -y @modelcontextprotocol/server-memory@latest":                      "memory",
			"cmd /c npx -y @modelcontextprotocol/server-memory":                      "memory",
			"node /opt/node_modules/@modelcontextprotocol/server-memory/dist/app.js": "memory",
			"npx -y @modelcontextprotocol/server-memory-plus":                        "",
		},
		"fetch": {"uvx mcp-server-fetch==1.0": "fetch", "python -m mcp_server_fetch": "fetch", "uvx cookie-fetch": "", "uvx mcp-server-time": ""},
	} {
		for server, pack := range servers {
			want(t, server, packName(server, listingOf(t, listed(tool, ""))), pack)
		}
	}
}

func TestAnUnknownServerGetsAPackOnlyWithNearlyAllOfItsToolsAndArguments(t *testing.T) {
	tools := func(count int, argument string) (all []string) {
		for _, name := range strings.Fields("read_query write_query create_table describe_table list_tables append_insight")[:count] {
			all = append(all, listed(name, map[bool]string{true: argument + ": {}"}[strings.HasSuffix(name, "query")]))
		}
		return all
	}
	want(t, "a few names", packName("db-mcp", listingOf(t, tools(5, "query")...)), "")
	want(t, "other arguments", packName("db-mcp", listingOf(t, tools(6, "sql")...)), "")
	want(t, "many other tools", packName("db-mcp", listingOf(t, append(tools(6, "query"), "{name: a}", "{name: b}")...)), "")
	wantText(t, draftedFor(t, "db-mcp", tools(6, "query")...).text, "audience: user # review: the pack sqlite was picked by the tools alone")
}

func TestTheOperatorsOwnServerKeepsItsCommandAndGivesTheRoot(t *testing.T) {
	folder := t.TempDir()
	c := draftedFor(t, "npx -y @modelcontextprotocol/server-filesystem "+folder, listed("read_text_file", "path: {}"))
	want(t, "the root", c.Tool("read_text_file").Arguments["path"].Kind.Root, folder)
	want(t, "the command", strings.Join(c.Files[0].Upstream.Command, " "), "npx -y @modelcontextprotocol/server-filesystem "+folder)

	c = draftedFor(t, "uvx mcp-server-git --repository ${REPO}", listed("git_status", "repo_path: {}"))
	want(t, "the root of a folder that is not known yet", c.Tool("git_status").Arguments["repo_path"].Kind.Root, "")
}

func TestAToolNewerThanThePackIsDraftedAndMarkedWithoutItsAudience(t *testing.T) {
	c := draftedFor(t, "uvx mcp-server-git", listed("git_status", "repo_path: {}"), listed("git_push", "repo_path: {}"))
	want(t, "the mark", c.mark("git_push", "name"), "?")
	want(t, "the audience", c.Tool("git_push").SeenBy(), catalog.Others)
	want(t, "a known tool's mark", c.mark("git_status", "name"), "")
}

func TestAToolThatThePackKeepsOutStaysOutOfTheOperatorsOwnServer(t *testing.T) {
	c := draftedFor(t, "npx @playwright/mcp", listed("browser_close", ""), listed("browser_run_code_unsafe", "code: {}"))
	want(t, "ignored", fmt.Sprint(c.Files[0].Ignore), "[browser_run_code_unsafe]")
}

func TestAnArgumentNewerThanThePackIsMarkedAndEndsItsLaxerJudgments(t *testing.T) {
	c := draftedFor(t, "uvx mcp-server-git",
		listed("git_commit", "repo_path: {}, push_to_url: {type: string}"),
		listed("git_branch", "repo_path: {}, limit: {type: integer}"),
		listed("git_log", "repo_path: {}, action: {enum: [list, delete]}"))
	want(t, "a new target", c.roles("git_commit"), "push_to_url=target:url? repo_path=target:path")
	want(t, "the audience with a new target", c.Tool("git_commit").SeenBy(), catalog.Others)
	want(t, "new paging", c.roles("git_branch"), "limit=content? repo_path=target:path")
	want(t, "the audience with new paging", c.Tool("git_branch").SeenBy(), catalog.Public)
	want(t, "a read with a new operation is still a read", c.call(t, "git_log", "action: delete").Effect == catalog.Read, false)
}

func TestPagesArePublicOnlyInABrowserThatIsSignedInToNothing(t *testing.T) {
	for flags, audience := range map[string]catalog.Audience{
		"--isolated": catalog.Public, "": catalog.Others, "--isolated --storage-state=me.json": catalog.Others, "--isolated --extension": catalog.Others,
	} {
		c := draftedFor(t, "npx @playwright/mcp@latest "+flags, listed("browser_snapshot", ""))
		want(t, flags, c.Tool("browser_snapshot").SeenBy(), audience)
	}
}
