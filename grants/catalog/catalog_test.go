package catalog_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError takes "" for no error.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func parse(text string) (*catalog.File, error) {
	doc, err := document.Read("c.yaml", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return catalog.Parse(doc)
}

func file(t *testing.T, text string) *catalog.File {
	t.Helper()
	f, err := parse(text)
	must(t, err)
	return f
}

func object(t *testing.T, text string) map[string]any {
	t.Helper()
	v, err := canon.Parse([]byte(text))
	must(t, err)
	return v.(map[string]any)
}

// sound is a catalog of six lines. What a test adds starts on line 7.
const sound = `tools:
  - {name: list_rooms, effect: read}
  - name: post
    effect: write
    input_schema: {properties: {room: {type: string}, team: {type: string}, files: {items: {properties: {path: {}}}}}}
    description: Post a note.
`

var faults = map[string]struct{ text, want string }{
	"no tools":           {"prefix: a_\n", "c.yaml:1: tools: the catalog lists no tools"},
	"empty entry":        {sound + "  -\n", "c.yaml:7: tools[2]: the entry is empty"},
	"unknown key":        {sound + "    efect: read\n", "c.yaml:7: tools[1].efect: unknown field"},
	"no effect":          {sound + "  - name: ping\n", "c.yaml:7: tools[2]: ping has no effect"},
	"unknown effect":     {sound + "  - {name: ping, effect: safe}\n", `c.yaml:7: tools[2].effect: "safe" is not an effect`},
	"name with a space":  {sound + "  - {name: a b, effect: read}\n", `c.yaml:7: tools[2].name: "a b" is not a tool name`},
	"unknown role":       {sound + "    arguments:\n      room: {role: where}\n", `c.yaml:8: tools[1].arguments.room.role: "where" is not a role`},
	"no role":            {sound + "    arguments:\n      room: {kind: room}\n", "c.yaml:8: tools[1].arguments.room: the argument has no role"},
	"misspelt argument":  {sound + "    arguments:\n      rom: {role: target}\n", `c.yaml:8: tools[1].arguments.rom: input_schema has no property "rom"`},
	"misspelt part":      {sound + "    arguments:\n      files[*].pth: {role: target}\n", `c.yaml:8: tools[1].arguments.files[*].pth: input_schema has no property "pth"`},
	"part of a target":   {sound + "    arguments:\n      files: {role: target}\n      files[*].path: {role: target}\n", "c.yaml:9: tools[1].arguments.files[*].path: it lies inside files"},
	"required, no role":  {sound + "  - {name: ping, effect: read, input_schema: {required: [host]}}\n", `c.yaml:7: tools[2].arguments: ping requires "host"`},
	"within, no kind":    {sound + "    arguments:\n      room: {role: target, within: [team]}\n", "c.yaml:8: tools[1].arguments.room.within: only a target with a kind"},
	"within content":     {sound + "    arguments:\n      room: {role: target, kind: room, within: [team]}\n      team: {role: content}\n", `c.yaml:8: tools[1].arguments.room.within: "team" must be another target`},
	"effect_by a target": {sound + "    arguments: {room: {role: target}}\n    effect_by: {room: {all: destructive}}\n", "c.yaml:8: tools[1].effect_by.room"},
	"effect_by nothing":  {sound + "    arguments: {room: {role: option}}\n    effect_by: {room: {all: }}\n", "c.yaml:8: tools[1].effect_by.room.all"},
	"bad yield path":     {sound + "    yields: {room: rooms.id}\n", "c.yaml:7: tools[1].yields.room"},
	"loose pattern":      {sound + "    yields: {room: {pattern: 'ID: (.+)'}}\n", "c.yaml:7: tools[1].yields.room[0]: a pattern must start with ^"},
	"address by pattern": {sound + "    yields: {email: {pattern: '^To: (.+)'}}\n", "c.yaml:7: tools[1].yields.email[0]: a pattern may yield ids, never addresses"},
	"bad schema":         {sound + "  - {name: ping, effect: read,\n     input_schema: {type: thing}}\n", "c.yaml:8: tools[2].input_schema.type"},
	"outside schema":     {sound + "  - {name: ping, effect: read, input_schema: {$ref: other.json}}\n", "is outside the schema, and is not loaded"},
	"unknown format":     {sound + "kinds:\n  room: {format: phone}\n", "c.yaml:8: kinds.room.format"},
	"partial lookup":     {sound + "kinds:\n  room: {lookup: {tool: list_rooms}}\n", "c.yaml:8: kinds.room.lookup: a lookup needs"},
	"lookup by a write":  {sound + "kinds:\n  room: {lookup: {tool: post, items: $, name: $.n, id: $.i}}\n", "c.yaml:8: kinds.room.lookup.tool: post is not a read"},
	"half a cursor":      {sound + "kinds:\n  room: {lookup: {tool: list_rooms, items: $, name: $.n, id: $.i, cursor: c}}\n", "c.yaml:8: kinds.room.lookup: paging by cursor needs both"},
	"two servers":        {sound + "upstream: {command: [a], url: 'http://localhost'}\n", "c.yaml:7: upstream: give either a command or a url"},
	"not an HTTP URL":    {sound + "upstream: {url: 'localhost:80'}\n", "c.yaml:7: upstream.url: must be an http or https URL"},
	"user in a command":  {sound + "upstream: {command: [a, '{user}']}\n", "c.yaml:7: upstream.command"},
}

func TestAFaultNamesItsFileAndLine(t *testing.T) {
	file(t, sound)
	for name, c := range faults {
		t.Run(name, func(t *testing.T) {
			_, err := parse(c.text)
			wantError(t, err, c.want)
		})
	}
}

func TestTwoCatalogsShareANameOnlyWithAPrefix(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"a.yaml": sound, "b.yaml": sound, "c.json": `{"prefix": "c_", "tools": [{"name": "post", "effect": "read"}]}`} {
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
	_, err := catalog.Load("a.yaml", "b.yaml")
	wantError(t, err, "b.yaml:2: tools[0].name: the tool list_rooms is already in a.yaml")

	cat, err := catalog.Load("a.yaml", "c.json")
	must(t, err)
	if cat.Tool("post").Effect != catalog.Write || cat.Tool("c_post").UpstreamName != "post" {
		t.Errorf("post is %+v and c_post is %+v", cat.Tool("post"), cat.Tool("c_post"))
	}
}

func TestOnlyKindsWithAFormatCrossCatalogs(t *testing.T) {
	const text = "tools: [{name: find, effect: read, yields: {room: $.id, email: $.email}}]"
	source, other := file(t, text).Tools[0], file(t, text)
	if !source.Supplies(source.File.Kinds["room"]) || source.Supplies(other.Kinds["room"]) || !source.Supplies(other.Kinds["email"]) {
		t.Error("a room must stay in its catalog, and an address must not")
	}
}

func TestASchemaThatWouldTakeTooLongIsRefused(t *testing.T) {
	each := func(count int, format string) (text string) {
		for i := range count {
			text += fmt.Sprintf(format, i, i+1)
		}
		return text
	}
	doubling := each(40, `"d%[1]d": {"allOf": [{"$ref": "#/$defs/d%[2]d"}, {"$ref": "#/$defs/d%[2]d"}]}, `)
	for schema, want := range map[string]string{
		`{"properties": {"a": {"items": {"$ref": "#/$defs/d0"}}}, "$defs": {` + doubling + `"d40": {}}}`: "more than 500 branches",
		`{"properties": {` + each(2000, `"p%d_%d": {}, `) + `"last": {}}}`:                               "more than 2000 parts",
		`{"properties": {"a": {"$ref": "#/properties/a"}}}`:                                              "infinite loop",
		`{"properties": {"children": {"items": {"$ref": "#"}}}}`:                                         "",
	} {
		_, err := catalog.CompileSchema([]byte(schema))
		wantError(t, err, want)
	}
}

func TestAnArgumentIsDescribedThroughReferencesAndBranches(t *testing.T) {
	tool := file(t, `tools:
  - name: paint
    effect: write
    arguments: {"walls[*].colour": {role: option}, a.b: {role: target}, coats: {role: amount}}
    input_schema:
      $defs: {wall: {required: [colour], properties: {colour: {enum: [red, blue], default: red}}}}
      required: [walls]
      properties:
        walls: {anyOf: [{type: array, items: {$ref: "#/$defs/wall"}}, {type: "null"}]}
        a.b: {type: string}
        coats: {type: integer, default: many}
`).Tools[0]
	if a := tool.Arguments["walls[*].colour"]; !a.List || !a.Required || len(a.Enum) != 2 || a.Default != "red" {
		t.Errorf("the colour is %+v", a)
	}
	if tool.Shape.Fields["a.b"] == nil {
		t.Error("a property with a dot in its name was read as a path")
	}
	if got := tool.Arguments["coats"].Default; got != nil {
		t.Errorf("a default that the schema refuses was kept: %v", got)
	}
}

func TestArgumentsAreHeldToTheSchemaAndToOneLine(t *testing.T) {
	tool := file(t, `tools:
  - name: send
    effect: write
    arguments: {subject: {role: content, one_line: true}, to: {role: target}, code: {role: content}}
    input_schema: {properties: {subject: {type: string}, to: {pattern: "^(?!root)\\w+$"}, code: {pattern: "^(?=a)(a+)+$"}}}
`).Tools[0]
	for arguments, want := range map[string]string{
		`{"subject": "Hello", "to": "ann"}`:            "",
		`{"subject": 7}`:                               "subject: expected string",
		`{"subject": "Hello\r\nBcc: eve"}`:             "subject: it must be one line",
		`{"to": "root"}`:                               "to: does not match pattern",
		`{"code": "` + strings.Repeat("a", 60) + `!"}`: "takes too long",
	} {
		wantError(t, tool.Validate(object(t, arguments)), want)
	}
}

func TestAnOptionPicksTheEffect(t *testing.T) {
	tool := file(t, `tools:
  - name: label
    effect: write
    effect_by: {method: {get: read, delete: destructive}}
    arguments: {method: {role: option}}
`).Tools[0]
	for values, want := range map[string]catalog.Effect{"": catalog.Write, "get": catalog.Read, "GET": catalog.Write,
		"rename": catalog.Write, "Delete": catalog.Destructive, "get delete": catalog.Destructive} {
		if got := tool.EffectWith(func(string) []string { return strings.Fields(values) }); got != want {
			t.Errorf("%q is %s, want %s", values, got, want)
		}
	}
}

func TestANameIsFoundWhateverItsCaseOrSigil(t *testing.T) {
	rooms := file(t, sound+`kinds: {room: {directory: {"#Ops": 0123, ops: C2, sales: C3}}}`).Kinds["room"].Directory
	if found := rooms.Find("@OPS"); len(found) != 2 || found[0].ID.Text != "0123" || found[1].ID.Text != "C2" {
		t.Errorf("found %v", found)
	}
}

func TestALookupPagesUntilTheEnd(t *testing.T) {
	for paging, want := range map[string][]string{
		"next: $.next, cursor: after": {`{"q":"in:ops"}`, `{"after":"n","q":"in:ops"}`},
		"page: page":                  {`{"page":1,"q":"in:ops"}`, `{"page":2,"q":"in:ops"}`},
	} {
		lookup := file(t, sound+`kinds: {room: {lookup: {tool: list_rooms, arguments: {q: "in:{name}"}, items: "$.rooms[*]",
  name: [$.name, $.alias], id: $.id, `+paging+"}}}").Kinds["room"].Lookup
		first := lookup.First("#Ops")
		entries, second := lookup.Read(first, object(t, `{"rooms": [{"id": 1, "name": "ops", "alias": "oncall"}, {"name": "no id"}], "next": "n"}`))
		_, third := lookup.Read(second, object(t, `{"rooms": [], "next": ""}`))
		if asked := []string{string(canon.Encode(first)), string(canon.Encode(second))}; !slices.Equal(asked, want) || third != nil {
			t.Errorf("%s: asked %v, then %v", paging, asked, third)
		}
		if len(entries) != 2 || entries[1].Name != "oncall" || entries[1].ID.Text != "1" {
			t.Errorf("%s: the entries are %v", paging, entries)
		}
	}
}

func TestNoTwoUsersShareACredential(t *testing.T) {
	u := file(t, sound+`upstream: {url: "http://localhost/{user}", token_env: "TOKEN_{USER}"}`).Upstream
	seen := map[string]bool{}
	for _, user := range []string{"ann", "Ann", "a.b", "a_b", "a/b", "a%2Fb"} {
		filled, err := u.For(user)
		must(t, err)
		if seen[filled.URL] || seen[filled.TokenEnv] || !u.Reads(filled.TokenEnv) {
			t.Errorf("%s gets %+v", user, filled)
		}
		seen[filled.URL], seen[filled.TokenEnv] = true, true
	}
	_, err := u.For("..")
	wantError(t, err, "cannot name one")
}

func FuzzACatalogLoadsOrNamesItsFile(f *testing.F) {
	f.Add(sound)
	for _, c := range faults {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parse(text)
		if err != nil {
			wantError(t, err, "c.yaml:")
			return
		}
		for _, tool := range parsed.Tools {
			if tool.Effect == "" || len(tool.Args) != len(tool.Arguments) || !tool.OfferedSchema().IsValid() {
				t.Errorf("%+v is not ready for use", tool)
			}
		}
	})
}
