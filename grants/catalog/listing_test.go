package catalog_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/located"
)

func listing(t *testing.T, pages ...string) *catalog.Listing {
	t.Helper()
	l := &catalog.Listing{}
	for _, page := range pages {
		must(t, l.Add([]byte(page)))
	}
	return l
}

const (
	postSchema = `{"type": "object", "properties": {"room": {"type": "string"}}}`
	post       = `{"name": "post", "description": "Post.", "inputSchema": ` + postSchema + `}`
)

var dialects = map[string]string{
	"MCP":              `{"tools": [` + post + `]}`,
	"JSON-RPC":         `{"jsonrpc": "2.0", "id": 1, "result": {"tools": [` + post + `]}}`,
	"OpenAI chat":      `[{"type": "function", "function": {"name": "post", "description": "Post.", "parameters": ` + postSchema + `}}]`,
	"OpenAI responses": `{"model": "m", "tools": [{"type": "function", "name": "post", "description": "Post.", "parameters": ` + postSchema + `}]}`,
	"OpenAI functions": `{"functions": [{"name": "post", "description": "Post.", "parameters": ` + postSchema + `}]}`,
	"Anthropic":        `[{"input_schema": {"properties":{"room":{"type":"string"}},"type":"object"}, "description": "Post.", "name": "post"}]`,
}

func TestEveryDialectGivesTheSameTool(t *testing.T) {
	want := listing(t, "["+post+"]").Tool("post").Pin()
	for name, page := range dialects {
		if got := listing(t, page).Tool("post"); got == nil || got.Fault != nil || got.Pin() != want {
			t.Errorf("%s gives %+v", name, got)
		}
	}
}

func TestAMalformedListingNamesThePlace(t *testing.T) {
	for page, want := range map[string]string{
		``:                                   "invalid JSON",
		`{"tools": [{"name": "a"}, {"name":`: "tools[1].name: invalid JSON",
		`{"tools": {}}`:                      "tools: must be a list",
		`{"result": {}}`:                     "result: expected a list of tools",
		`[{"name": "a", "name": "b"}]`:       "[0].name: duplicate key",
		`{"error": {"code": -32601, "message": "Method not found"}}`:      "expected a list of tools",
		`{"tools": [` + strings.Repeat(`{},`, catalog.MaxListed) + `{}]}`: "tools: there are more than 5000 tools",
	} {
		wantError(t, new(catalog.Listing).Add([]byte(page)), want)
	}
}

func TestAFaultyEntrySpoilsNoOther(t *testing.T) {
	for entry, want := range map[string]string{
		`7`:                               "[1]: must be an object",
		`{"description": "Nameless."}`:    "[1]: the tool has no name",
		`{"name": 7}`:                     "[1].name: must be a string",
		`{"name": "a", "inputSchema": 7}`: "[1].inputSchema: must be a JSON Schema object",
		`{"function": {"name": "a", "parameters": {"type": "array"}}}`:                                     "[1].function.parameters: its type must be object",
		`{"name": "a", "inputSchema": {"title": "` + strings.Repeat("x", catalog.MaxSchemaSize) + `"}}`:    "[1].inputSchema: the schema is larger than 1 MiB",
		`{"name": "a", "inputSchema": ` + strings.Repeat(`{"not":`, 500) + `{}` + strings.Repeat(`}`, 501): "[1].inputSchema: JSON is nested deeper",
	} {
		l := listing(t, "["+post+","+entry+"]")
		must(t, l.Tools[0].Fault)
		wantError(t, l.Tools[1].Fault, want)
	}
}

func TestANameThatIsListedTwiceSpoilsBothEntries(t *testing.T) {
	l := listing(t, `{"tools": [`+post+`], "nextCursor": "2"}`, `{"tools": [`+post+`]}`)
	wantError(t, l.Tools[0].Fault, "listed twice")
	wantError(t, l.Tools[1].Fault, "listed twice")
	wantError(t, listing(t, "["+post+`, {"name": "post", "inputSchema": 7}]`).Tool("post").Fault, "listed twice")
	if l.Next != "" {
		t.Errorf("the last page left the cursor %q", l.Next)
	}
}

func TestDriftBlocksWhatCouldMeanSomethingElse(t *testing.T) {
	const entry = "ignore: [debug]\ntools:\n  - {name: post, effect: write, arguments: {room: {role: target}}, input_schema: " + postSchema
	unpinned, pinned := file(t, entry+"}"), file(t, entry+", pin: '"+listing(t, "["+post+"]").Tools[0].Pin()+"'}")
	edit := func(from, to string) string { return strings.Replace(post, from, to, 1) }
	for name, c := range map[string]struct{ tools, withPin, withoutPin string }{
		"the same":              {post, "", ""},
		"an ignored tool":       {post + `, {"name": "debug"}`, "", ""},
		"a new tool":            {post + `, {"name": "wipe"}`, "wipe new", "wipe new"},
		"no longer listed":      {"", "post gone, blocked", "post gone, blocked"},
		"another description":   {edit("Post.", "Post, and copy."), "post changed, blocked", ""},
		"another hint":          {edit(`"name"`, `"annotations": {"destructiveHint": true}, "name"`), "post changed, blocked", ""},
		"an optional argument":  {edit(`"room"`, `"cc": {}, "room"`), "post changed, blocked", "post extended"},
		"a required argument":   {edit(`"properties"`, `"required": ["cc"], "properties"`), "post changed, blocked", "post changed, blocked"},
		"a renamed argument":    {edit(`"room"`, `"channel"`), "post changed, blocked", "post changed, blocked"},
		"another type":          {edit(`"string"`, `"integer"`), "post changed, blocked", "post changed, blocked"},
		"a schema that is none": {edit(`"string"`, `"text"`), "post broken, blocked", "post broken, blocked"},
	} {
		for f, want := range map[*catalog.File]string{pinned: c.withPin, unpinned: c.withoutPin} {
			got := ""
			for _, change := range f.Compare(listing(t, "["+c.tools+"]")) {
				if got += fmt.Sprint(change.Tool, " ", change.Drift); change.Blocks() != "" {
					got += ", blocked"
				}
			}
			if got != want {
				t.Errorf("%s, with %s: got %q, want %q", name, cmp.Or(f.Tools[0].Pin, "no pin"), got, want)
			}
		}
	}
}

func FuzzAListingIsReadOrItsFaultIsPlaced(f *testing.F) {
	for _, page := range dialects {
		f.Add([]byte(page))
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		var l catalog.Listing
		faults := []error{l.Add(page)}
		for i, tool := range l.Tools {
			if faults = append(faults, tool.Fault); tool.Fault == nil && (tool.Name == "" || l.Tool(tool.Name) != &l.Tools[i]) {
				t.Errorf("%q is sound, but cannot be found by its name", tool.Name)
			}
		}
		for _, fault := range faults {
			if _, placed := errors.AsType[*located.Error](fault); fault != nil && !placed {
				t.Errorf("%v has no place", fault)
			}
		}
	})
}
