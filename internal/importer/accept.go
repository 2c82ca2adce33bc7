package importer

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

// Accept gives a catalog's text with the given changes of its server applied. The operator's
// comments, descriptions and roles stay. New tools and arguments are drafted and marked for
// review. An effect is raised if the new definition calls for that, and is never lowered.
func Accept(f *catalog.File, source []byte, listing *catalog.Listing, changes []catalog.Change) ([]byte, error) {
	doc, tools, err := openTools(f, source)
	if err != nil {
		return nil, err
	}
	fresh, err := New(listing, nil)
	if err != nil {
		return nil, err
	}
	fresh.merge(doc.Content[0], tools, f, changes)
	return rewritten(f.Name, doc)
}

// rewritten gives the text of a changed catalog, provided that it loads.
func rewritten(name string, doc *yaml.Node) ([]byte, error) {
	out, err := inFormatOf(name, encode(doc))
	if err == nil {
		_, err = catalog.FromText(name, out)
	}
	if err != nil {
		return nil, fmt.Errorf("the catalog would not load, so change it by hand: %w", err)
	}
	return out, nil
}

// openTools gives a catalog's document, and the node of its list of tools.
func openTools(f *catalog.File, source []byte) (doc, tools *yaml.Node, err error) {
	doc, err = parseNodes(f.Name, source)
	if err != nil {
		return nil, nil, err
	}
	tools = block(child(doc.Content[0], "tools", sequence()))
	if len(tools.Content) != len(f.Tools) {
		return nil, nil, fmt.Errorf("%s: its tools are an alias; write them out first", f.Name)
	}
	return doc, tools, nil
}

// merge applies the draft's changed tools to a catalog. Root is the catalog's YAML node, and
// tools is the node of its list of tools.
func (d *Draft) merge(root, tools *yaml.Node, f *catalog.File, changes []catalog.Change) {
	changed, drafted := map[string]bool{}, map[string]*tool{}
	for _, c := range changes {
		changed[c.Tool] = true
	}
	for _, t := range d.tools {
		drafted[t.Name] = t
	}
	var entries []*yaml.Node
	for i, old := range f.Tools {
		t := drafted[old.UpstreamName]
		if changed[old.UpstreamName] && t == nil {
			continue
		}
		if changed[old.UpstreamName] {
			t.update(tools.Content[i], old)
		}
		entries = append(entries, tools.Content[i])
		delete(drafted, old.UpstreamName)
	}
	for _, t := range d.tools {
		if changed[t.Name] && drafted[t.Name] != nil {
			t.nameNote = noteAsNew("tool", t.nameNote)
			if f.Audience != "" && f.Audience != catalog.Others {
				t.Audience = catalog.Others // The operator judged the catalog's audience without this tool.
			}
			entries = append(entries, t.node())
		}
	}
	tools.Content = entries
	dropGoneNeeds(entries)
	for _, o := range d.LeftOut {
		if changed[o.Tool] {
			addIgnored(root, o)
		}
	}
}

// dropGoneNeeds takes the tools that have no entry out of the other tools' needs.
func dropGoneNeeds(entries []*yaml.Node) {
	present := map[string]bool{}
	for _, entry := range entries {
		at := indexOf(entry, "name")
		if at < 0 {
			return // The name comes through an alias, so it cannot be told from one that is gone.
		}
		present[entry.Content[at].Value] = true
	}
	for _, entry := range entries {
		if at := indexOf(entry, "needs"); at >= 0 {
			needs := entry.Content[at]
			needs.Content = slices.DeleteFunc(needs.Content, func(name *yaml.Node) bool { return !present[name.Value] })
		}
	}
}

// noteAsNew gives the review note for a tool or an argument that the operator has not seen.
func noteAsNew(what, note string) string {
	return strings.TrimSuffix("this "+what+" is new; "+note, "; ")
}

// parseNodes reads a catalog into YAML nodes. A JSON catalog does not go through the YAML
// parser, because that refuses some of JSON's escapes.
func parseNodes(name string, source []byte) (*yaml.Node, error) {
	doc := &yaml.Node{Kind: yaml.DocumentNode}
	if !document.IsJSON(name) {
		return doc, yaml.Unmarshal(source, doc)
	}
	if _, err := canon.Parse(source); err != nil {
		return nil, err
	}
	doc.Content = append(doc.Content, block(nodeOf(jsontext.Value(source))))
	return doc, nil
}

// inFormatOf converts YAML text to JSON when the file's name says that it holds JSON.
func inFormatOf(name string, text []byte) ([]byte, error) {
	if !document.IsJSON(name) {
		return text, nil
	}
	doc, err := document.Read("the result", bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	err = doc.JSON.Indent(jsontext.WithIndent("  "))
	return append(doc.JSON, '\n'), err
}

// update brings the operator's entry for a tool up to its new definition.
func (t *tool) update(entry *yaml.Node, old *catalog.Tool) {
	block(entry)
	worst := t.effectFor(old)
	if worst != old.Effect {
		put(entry, "effect", marked(text(string(worst)), fmt.Sprintf("it was %s, and the server's new definition reads as %s", old.Effect, worst)))
	}
	kept := map[string]*catalog.Argument{}
	for _, a := range old.Args {
		if allowsPath(t.schema, a.Path) {
			kept[a.Path] = a
		}
	}
	added := t.newArguments(old)
	updatePhrases(entry, old, kept, worst != old.Effect)
	if len(added) > 0 || len(kept) < len(old.Args) {
		rewriteArguments(entry, old, kept, added)
	}
	t.updateEffectBy(entry, old, kept)
	t.writePin(entry)
}

// effectFor gives the effect that a changed tool needs. A new operation raises the effect of the
// whole tool when its argument is not an option, because effect_by applies only to options.
func (t *tool) effectFor(old *catalog.Tool) catalog.Effect {
	worst := catalog.Riskier(old.Effect, t.Effect)
	for path, byValue := range t.EffectBy {
		a := old.Arguments[path]
		if a == nil || a.Role == catalog.Option || a.Role == catalog.Forbidden || len(a.Enum) == 0 {
			continue
		}
		for value, effect := range byValue {
			if !slices.ContainsFunc(a.Enum, func(known canon.Scalar) bool { return known.Text == value }) {
				worst = catalog.Riskier(worst, effect)
			}
		}
	}
	return worst
}

// newArguments gives the drafted arguments to add to the catalog. An optional argument that the
// operator has seen and gave no role is not added, so calls that send it are still refused.
func (t *tool) newArguments(old *catalog.Tool) (added []*argument) {
	before, _ := catalog.CompileSchema(old.InputSchema)
	bounded := slices.DeleteFunc(slices.Clone(old.Args), func(a *catalog.Argument) bool { return a.Role == catalog.Content })
	isNoTarget := func(path string) bool {
		return old.Arguments[path] == nil || old.Arguments[path].Role != catalog.Target
	}
	for _, a := range t.args {
		unseen := !allowsPath(before, a.Path)
		lacksRole := !overlaps(a.Path, old.Args) && (a.Required || unseen)
		// A new target inside a content argument needs a role of its own, or it could take any value.
		hidesInContent := unseen && a.Role != catalog.Content && old.Arguments[a.Path] == nil && !overlaps(a.Path, bounded)
		if lacksRole || hidesInContent {
			a.note = noteAsNew("argument", a.note)
			if slices.ContainsFunc(a.Within, isNoTarget) {
				a.Within = nil
			}
			added = append(added, a)
		}
	}
	return added
}

func rewriteArguments(entry *yaml.Node, old *catalog.Tool, kept map[string]*catalog.Argument, added []*argument) {
	written := child(entry, "arguments", nodeOf(old.Arguments))
	arguments := mapping()
	for i := 0; i < len(written.Content); i += 2 {
		if kept[written.Content[i].Value] != nil {
			arguments.Content = append(arguments.Content, written.Content[i:i+2]...)
		}
	}
	for _, a := range old.Args {
		if kept[a.Path] != nil && indexOf(arguments, a.Path) < 0 {
			add(arguments, a.Path, nodeOf(a)) // The argument came from a YAML merge key, so it has no node to keep.
		}
	}
	for _, a := range added {
		add(arguments, a.Path, a.node())
	}
	put(entry, "arguments", arguments)
}

// updateEffectBy keeps the effect that the operator gave each operation, and adds the new
// operations that are destructive.
func (t *tool) updateEffectBy(entry *yaml.Node, old *catalog.Tool, kept map[string]*catalog.Argument) {
	drafted := t.EffectBy
	note := ""
	t.EffectBy = nil
	for path, byValue := range drafted {
		for value, effect := range byValue {
			option := kept[path] == nil && !overlaps(path, old.Args) || kept[path] != nil && kept[path].Role == catalog.Option
			if option && effect == catalog.Destructive && old.EffectBy[path][value] == "" {
				t.setEffectBy(path, value, effect)
				note = "an operation that destroys has been added"
			}
		}
	}
	for path, byValue := range old.EffectBy {
		for value, effect := range byValue {
			if kept[path] != nil {
				t.setEffectBy(path, value, effect)
			}
		}
	}
	if t.EffectBy == nil {
		remove(entry, "effect_by")
	} else if note != "" || len(t.EffectBy) != len(old.EffectBy) {
		put(entry, "effect_by", marked(nodeOf(t.EffectBy), note))
	}
}

// allowsPath reports whether a schema has, or leaves room for, an argument's path.
func allowsPath(schema catalog.Schema, path string) bool {
	if schema.Property(path).Known() {
		return true
	}
	for i, step := range strings.Split(path, ".") {
		name := strings.ReplaceAll(step, "[*]", "")
		if names := schema.Properties(); (len(names) > 0 || i == 0) && !slices.Contains(names, name) {
			return false
		}
		schema = schema.Property(name)
		for range strings.Count(step, "[*]") {
			schema = schema.Items()
		}
	}
	return true
}

// overlaps reports whether a path equals, contains or lies inside the path of one of the arguments.
func overlaps(path string, args []*catalog.Argument) bool {
	inside := func(inner, outer string) bool {
		return strings.HasPrefix(inner+".", outer+".") || strings.HasPrefix(inner, outer+"[")
	}
	return slices.ContainsFunc(args, func(a *catalog.Argument) bool { return inside(path, a.Path) || inside(a.Path, path) })
}
