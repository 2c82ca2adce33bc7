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
	// isSubject is set for the thing that the tool is about, and not for the things that it refers to.
	isSubject bool
	// untrusted is set when a stranger can fill in the record's fields.
	untrusted bool
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// isOpen reports whether the schema says that the record is an object, and nothing of its fields.
func (r record) isOpen() bool {
	return len(r.schema.Properties()) == 0 && newArgument("", "", r.schema, false).hasType("object")
}

// records lists the objects that the tool's output schema describes.
func (t *tool) records() []record {
	if t.listed.OutputSchema == nil {
		return nil
	}
	output, err := catalog.CompileSchema(t.listed.OutputSchema)
	if err != nil {
		return nil
	}
	all := []record{{path: "$", kind: t.ownKind(), schema: output, isSubject: true, untrusted: strangerWords.HasAny(strings.Split(t.noun, "_"))}}
	if output.Items().Known() {
		all[0].path = "$[*]"
		all[0].schema = output.Items()
	}
	for i := 0; i < len(all) && len(all) < maxProperties; i++ {
		outer := all[i]
		for _, name := range outer.schema.Properties() {
			words := singulars(lexical.NameWords(name))
			inner := record{path: outer.path + "." + name, kind: kindNamed(words), schema: outer.schema.Property(name),
				untrusted: outer.untrusted || strangerWords.HasAny(words)}
			if items := inner.schema.Items(); items.Known() {
				inner.path += "[*]"
				inner.schema = items
			}
			if wrappers[strings.Join(words, "_")] || inner.kind == "" || spelled(inner.kind) == spelled(outer.kind) ||
				i == 0 && strings.HasSuffix(outer.kind, "_"+inner.kind) {
				inner.kind = outer.kind
				inner.isSubject = outer.isSubject && (!qualifiers[lastOf(words)] || lastOf(words) == "item")
			}
			described := len(inner.schema.Properties()) > 0 || inner.isSubject && (inner.isOpen() || strings.HasSuffix(inner.path, "[*]"))
			if plainKey.MatchString(name) && described && strings.Count(inner.path, ".") < maxNesting {
				all = append(all, inner)
			}
		}
	}
	return all
}

// draftYields yields the ids that some tool can use, and the email addresses of members. A tool
// with no output schema has no records, and so yields nothing.
func (t *tool) draftYields(records []record, used map[string]bool, idFields map[string]string) {
	for _, r := range records {
		t.draftOwners(r, used)
		own := resolveKind(r.kind, used)
		if r.isOpen() && r.isSubject && !r.untrusted && idFields[own] != "" && t.findsOrMakes() {
			t.addYield(own, r.path+"."+idFields[own], t.filteredFields(own))
		}
		for _, name := range r.schema.Properties() {
			field := newArgument(name, name, r.schema.Property(name), false)
			kind := ""
			switch {
			case !plainKey.MatchString(name) || field.hasType("object"):
			case field.name == "email" && !r.untrusted && (r.kind == "user" || memberWords[r.kind]):
				kind = string(canon.Email)
			case field.name == "id" || field.name == "identifier" || field.name == idFields[own]:
				kind = own
			case field.lastWord() == "id" || field.lastWord() == "ids":
				kind = kindNamed(field.words)
			}
			// An address is yielded even if no tool here takes one, because other catalogs may.
			if (used[kind] || kind == string(canon.Email)) && (r.isSubject || !r.untrusted) {
				t.addYield(kind, r.path+"."+name, r.vouchedFields())
			}
		}
	}
	if t.Yields != nil {
		t.yieldNote = "keep only fields that no stranger can set, under by too"
	}
}

// idFields gives, by kind, the field of a record that holds what the tools take: number for issue_number.
func (d *Draft) idFields() map[string]string {
	fields := map[string]string{}
	for _, t := range d.tools {
		for _, a := range t.args {
			switch {
			case a.Role != catalog.Target || a.KindName == "":
			case a.KindName == "branch":
				fields[a.KindName] = "name"
			case a.lastWord() == "number" || a.lastWord() == "iid":
				fields[a.KindName] = a.lastWord()
			case a.lastWord() == "id":
				fields[a.KindName] = cmp.Or(fields[a.KindName], "id")
			}
		}
	}
	return fields
}

// findsOrMakes reports whether the tool's result names things that its call did not.
func (t *tool) findsOrMakes() bool {
	return t.verb == "list" || t.verb == "search" || t.verb == "create"
}

// resolveKind drops leading words from a kind until some target has it. The records of
// getProjectIssues are thus taken as issues.
func resolveKind(kind string, used map[string]bool) string {
	for !used[kind] && strings.Contains(kind, "_") {
		_, kind, _ = strings.Cut(kind, "_")
		kind = idKind(kind)
	}
	return kind
}

func (t *tool) addYield(kind, path string, by []string) {
	if t.Yields == nil {
		t.Yields = map[string]canon.List[*catalog.Yield]{}
	}
	y := &catalog.Yield{Path: catalog.Path{Text: path}}
	for _, field := range by {
		y.By = append(y.By, catalog.Path{Text: field})
	}
	t.Yields[kind] = append(t.Yields[kind], y)
}

// lookup drafts a lookup from a tool that lists every thing of one kind with its name.
func (t *tool) lookup(records []record) (kind string, lookup *catalog.Lookup) {
	for _, r := range records {
		if fields := r.schema.Properties(); slices.Contains(fields, "id") && slices.Contains(fields, "name") {
			if lookup := t.lookupOf(r, records, "id", "name"); lookup != nil {
				return r.kind, lookup
			}
		}
	}
	return "", nil
}

// pagingWords end the names of the arguments that show that a list comes in parts.
var pagingWords = lexical.SetOf(`limit size results page first offset cursor token after count max top skip`)

// lookupOf gives a lookup through a list of records, or nil. A tool that pages in a way that
// Remit cannot follow gets none, because part of a list could hide a second match.
func (t *tool) lookupOf(r record, records []record, id, name string) *catalog.Lookup {
	isList := r.isSubject && strings.Count(r.path, "[*]") == 1
	if !isList || t.Effect != catalog.Read || t.find(func(a *argument) bool { return a.Required }) != nil {
		return nil
	}
	lookup := &catalog.Lookup{Tool: t.Name, Items: catalog.Path{Text: r.path}, ID: catalog.Path{Text: "$." + id},
		Name: canon.List[catalog.Path]{{Text: "$." + name}}}
	next := nextCursor(records)
	cursor := t.find(func(a *argument) bool { return a.lastWord() == "cursor" || strings.HasSuffix(a.name, "page_token") })
	page := t.find(func(a *argument) bool { return a.name == "page" && a.Default != nil && canon.Text(a.Default) == "1" })
	switch {
	case cursor != nil && next != "":
		lookup.Next.Text, lookup.Cursor = next, cursor.Path
	case page != nil:
		lookup.Page = page.Path
	case next != "" || t.find(func(a *argument) bool { return pagingWords[a.lastWord()] }) != nil:
		return nil
	}
	return lookup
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
