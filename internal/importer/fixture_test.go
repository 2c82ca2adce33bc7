package importer_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
	"github.com/remit/remit/internal/importer"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, name, text string) *document.Document {
	t.Helper()
	doc, err := document.Read(name, strings.NewReader(text))
	must(t, err)
	return doc
}

// listingOf takes the entries of a listing, in YAML.
func listingOf(t testing.TB, tools ...string) *catalog.Listing {
	t.Helper()
	l := &catalog.Listing{}
	must(t, l.Add(read(t, "tools.yaml", "["+strings.Join(tools, ",\n")+"]").JSON))
	return l
}

// listed writes a listing's entry from the properties of its schema.
func listed(name, properties string, more ...string) string {
	return fmt.Sprintf("{name: %s, inputSchema: {type: object, properties: {%s}}, %s}", name, properties, strings.Join(more, ", "))
}

// loaded is a catalog as the operator reads it and as the service loads it.
type loaded struct {
	*catalog.Catalog
	text string
}

func load(t testing.TB, name, text string) loaded {
	t.Helper()
	f, err := catalog.Parse(read(t, name, text))
	must(t, err)
	cat, err := catalog.New(f)
	must(t, err)
	return loaded{cat, text}
}

func printed(t testing.TB, d *importer.Draft) loaded {
	t.Helper()
	text, err := d.YAML()
	must(t, err)
	return load(t, "c.yaml", string(text))
}

// drafted takes "" for no pack.
func drafted(t testing.TB, listing *catalog.Listing, pack string) loaded {
	t.Helper()
	return printed(t, newDraft(t, listing, pack))
}

func newDraft(t testing.TB, listing *catalog.Listing, name string) *importer.Draft {
	t.Helper()
	var pack *importer.Pack
	if name != "" {
		var err error
		pack, err = importer.OpenPack(name)
		must(t, err)
	}
	d, err := importer.New(listing, pack)
	must(t, err)
	return d
}

// mark gives "?" when the line of a tool's key is marked for review.
func (c loaded) mark(tool, key string) string {
	_, entry, _ := strings.Cut(c.text, "- name: "+tool)
	entry, _, _ = strings.Cut(entry, "- name: ")
	entry, _, _ = strings.Cut(entry, "\nkinds:")
	for line := range strings.Lines("name:" + entry) {
		if name, _, _ := strings.Cut(line, ":"); strings.Trim(name, ` '"`) == key && strings.Contains(line, "# "+importer.Mark) {
			return "?"
		}
	}
	return ""
}

func (c loaded) effect(tool string) string {
	return string(c.Tool(tool).Effect) + c.mark(tool, "effect")
}

// roles gives each argument as path=role, then :kind if it has one and ? if it is marked.
func (c loaded) roles(tool string) string {
	var roles []string
	for _, a := range c.Tool(tool).Args {
		roles = append(roles, strings.TrimSuffix(fmt.Sprintf("%s=%s:%s", a.Path, a.Role, a.KindName), ":")+c.mark(tool, a.Path))
	}
	return strings.Join(roles, " ")
}

func value(t testing.TB, text string) any {
	t.Helper()
	v, err := canon.Parse(read(t, "value.yaml", text).JSON)
	must(t, err)
	return v
}

func (c loaded) call(t testing.TB, tool, arguments string) *grants.Call {
	t.Helper()
	call, err := grants.NewCall(c.Catalog, tool, value(t, arguments).(map[string]any))
	must(t, err)
	return call
}

func (c loaded) yields(t testing.TB, tool, arguments, result string) []grants.Yielded {
	t.Helper()
	call := c.call(t, tool, arguments)
	yields, err := grants.Extract(call.Tool, call.Yielding(nil), value(t, result))
	must(t, err)
	return yields
}

// wantMatches holds calls against one permission with the service's own matcher.
func (c loaded) wantMatches(t *testing.T, tool, constraints string, calls map[string]bool, yields ...grants.Yielded) {
	t.Helper()
	proposed := grants.Proposed{Tool: tool}
	must(t, read(t, "permission.yaml", constraints).Decode(&proposed.Arguments))
	ceilings, err := grants.Policy{}.Compile(c.Catalog)
	must(t, err)
	ceiling, _ := ceilings.For("")
	plan, refused := grants.Admit([]grants.Proposed{proposed}, grants.Terms{Catalog: c.Catalog, Ceiling: ceiling, Attended: true})
	if len(refused) > 0 {
		t.Fatal(refused)
	}
	p := plan[0]
	for arguments, want := range calls {
		call, err := grants.NewCall(c.Catalog, tool, value(t, arguments).(map[string]any))
		if got := err == nil && p.Allows(call, yields); got != want {
			t.Errorf("%s %s under %s: allowed is %v (%v)", tool, arguments, constraints, got, err)
		}
	}
}

func (c loaded) wantEffects(t *testing.T, tool string, calls map[string]catalog.Effect) {
	t.Helper()
	for arguments, effect := range calls {
		want(t, tool+" "+arguments, c.call(t, tool, arguments).Effect, effect)
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// keys gives each argument that has within, creates, usual or search, with those keys.
func (c loaded) keys(tool string) string {
	var all []string
	for _, a := range c.Tool(tool).Args {
		var keys []string
		if a.Within != nil {
			keys = append(keys, "within "+strings.Join(a.Within, " "))
		}
		if a.Creates {
			keys = append(keys, "creates")
		}
		if a.Usual != nil {
			usual := "usual"
			for _, v := range a.Usual {
				usual += " " + v.Text
			}
			keys = append(keys, usual)
		}
		if a.Search != "" {
			keys = append(keys, "search "+string(a.Search))
		}
		if keys != nil {
			all = append(all, a.Path+"("+strings.Join(keys, ", ")+")")
		}
	}
	return strings.Join(all, " ")
}

// yielded gives each of a tool's yields as kind=path, then the fields under its by.
func (c loaded) yielded(tool string) string {
	var all []string
	yields := c.Tool(tool).Yields
	for _, kind := range slices.Sorted(maps.Keys(yields)) {
		for _, y := range yields[kind] {
			all = append(all, kind+"="+y.Field())
			for _, field := range y.By {
				all = append(all, "by "+field.Text)
			}
		}
	}
	return strings.Join(all, " ")
}
