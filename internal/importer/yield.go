package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/lexical"
)

// record is an object in a tool's result.
type record struct {
	path, kind string
	schema     catalog.Schema
	// own is set for what the tool is about, as against what that refers to.
	own bool
	// outside is set where a stranger can fill in the fields.
	outside bool
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// records lists the objects that the tool's output schema describes.
func (t *tool) records() []record {
	if t.listed.OutputSchema == nil {
		return nil
	}
	output, err := catalog.CompileSchema(t.listed.OutputSchema)
	if err != nil {
		return nil
	}
	all := []record{{path: "$", kind: t.ownKind(), schema: output, own: true, outside: strangers.HasAny(strings.Split(t.noun, "_"))}}
	if output.Items().Known() {
		all[0].path, all[0].schema = "$[*]", output.Items()
	}
	for i := 0; i < len(all) && len(all) < maxPlaces; i++ {
		outer := all[i]
		for _, name := range outer.schema.Properties() {
			words := singulars(lexical.NameWords(name))
			inner := record{outer.path + "." + name, kindNamed(words), outer.schema.Property(name), false, outer.outside || strangers.HasAny(words)}
			if items := inner.schema.Items(); items.Known() {
				inner.path, inner.schema = inner.path+"[*]", items
			}
			if wrappers[strings.Join(words, "_")] || inner.kind == "" || inner.kind == outer.kind {
				inner.kind, inner.own = outer.kind, outer.own && !qualifiers[lastOf(words)] || outer.own && lastOf(words) == "item"
			}
			if plainKey.MatchString(name) && len(inner.schema.Properties()) > 0 && strings.Count(inner.path, ".") < maxNesting {
				all = append(all, inner)
			}
		}
	}
	return all
}

// draftYields takes ids that some tool can use, and members' addresses. With no
// output schema nothing is known, so nothing is yielded.
func (t *tool) draftYields(records []record, used map[string]bool) {
	for _, r := range records {
		for _, name := range r.schema.Properties() {
			field, kind := newArgument(name, name, r.schema.Property(name), false), ""
			switch {
			case !plainKey.MatchString(name) || field.is("object"):
			case field.name == "email" && !r.outside && (r.kind == "user" || memberWords[r.kind]):
				kind = string(canon.Email)
			case field.name == "id" || field.name == "identifier":
				kind = resolveKind(r.kind, used)
			case field.last() == "id" || field.last() == "ids":
				kind = kindNamed(field.words)
			}
			// Addresses are of use to other catalogs too.
			if (used[kind] || kind == string(canon.Email)) && (r.own || !r.outside) {
				t.addYield(kind, r.path+"."+name)
			}
		}
	}
	if t.Yields != nil {
		t.yieldDoubt = "keep only fields that no stranger can set"
	}
}

// resolveKind reads the records of getProjectIssues as issues.
func resolveKind(kind string, used map[string]bool) string {
	for !used[kind] && strings.Contains(kind, "_") {
		_, kind, _ = strings.Cut(kind, "_")
		kind = plainKind(kind)
	}
	return kind
}

func (t *tool) addYield(kind, path string) {
	if t.Yields == nil {
		t.Yields = map[string]canon.List[*catalog.Yield]{}
	}
	t.Yields[kind] = append(t.Yields[kind], &catalog.Yield{Path: catalog.Path{Text: path}})
}

// lookup offers the tool as a directory when it lists every thing of one kind
// with its name. One that may stop at a limit would hide a second match.
func (t *tool) lookup(records []record) (kind string, lookup *catalog.Lookup) {
	if t.Effect != catalog.Read || slices.ContainsFunc(t.args, func(a *argument) bool { return a.Required }) {
		return "", nil
	}
	for _, r := range records {
		fields := r.schema.Properties()
		if !r.own || strings.Count(r.path, "[*]") != 1 || !slices.Contains(fields, "id") || !slices.Contains(fields, "name") {
			continue
		}
		lookup = &catalog.Lookup{Tool: t.Name, Items: catalog.Path{Text: r.path}, ID: catalog.Path{Text: "$.id"},
			Name: canon.List[catalog.Path]{{Text: "$.name"}}}
		paged := false
		for _, a := range t.args {
			paged = paged || slices.Contains([]string{"limit", "size", "results", "page", "first", "offset", "cursor", "token", "after"}, a.last())
			if a.last() == "cursor" || a.name == "page_token" {
				lookup.Next.Text = nextCursor(records)
				lookup.Cursor = a.Path
			}
		}
		if !paged || lookup.Next.Text != "" {
			return r.kind, lookup
		}
	}
	return "", nil
}

func nextCursor(records []record) (path string) {
	for _, r := range records {
		for _, name := range r.schema.Properties() {
			if words := lexical.NameWords(name); !strings.Contains(r.path, "[") && plainKey.MatchString(name) && len(words) > 1 && words[0] == "next" {
				path = cmp.Or(path, fmt.Sprintf("%s.%s", r.path, name))
			}
		}
	}
	return path
}
