package draft

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/document"
)

// Accept gives a catalog's text with some of its server's changes taken in. The
// operator's comments, descriptions and roles stay. New tools and arguments are
// drafted and marked, and an effect is raised if the new definition calls for it,
// never lowered.
func Accept(f *catalog.File, source []byte, listing *catalog.Listing, changes []catalog.Change) ([]byte, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(source, &doc); err != nil {
		return nil, err
	}
	root := doc.Content[0]
	tools := block(child(root, "tools", sequence()))
	if len(tools.Content) != len(f.Tools) {
		return nil, fmt.Errorf("%s: its tools are an alias; write them out first", f.Name)
	}
	entries := slices.Clone(tools.Content)
	fresh, err := New(listing, nil)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		at := slices.IndexFunc(f.Tools, func(t *catalog.Tool) bool { return t.UpstreamName == c.Tool })
		drafted := slices.IndexFunc(fresh.tools, func(t *tool) bool { return t.Name == c.Tool })
		switch {
		case drafted >= 0 && at >= 0:
			fresh.tools[drafted].update(entries[at], f.Tools[at])
		case drafted >= 0:
			tools.Content = append(tools.Content, fresh.tools[drafted].node())
		case at >= 0:
			tools.Content = slices.DeleteFunc(tools.Content, func(n *yaml.Node) bool { return n == entries[at] })
		}
		if i := slices.IndexFunc(fresh.LeftOut, func(o Omission) bool { return o.Tool == c.Tool }); i >= 0 {
			ignore(root, fresh.LeftOut[i])
		}
	}
	out, err := inFormatOf(f.Name, encode(&doc))
	if err == nil {
		_, err = parse(f.Name, out)
	}
	if err != nil {
		return nil, fmt.Errorf("the catalog would not load, so change it by hand: %w", err)
	}
	return out, nil
}

func inFormatOf(name string, text []byte) ([]byte, error) {
	if !strings.EqualFold(filepath.Ext(name), ".json") {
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
	if worst := catalog.Riskier(old.Effect, t.Effect); worst != old.Effect {
		put(entry, "effect", marked(text(string(worst)), fmt.Sprintf("it was %s before the server changed it", old.Effect)))
	}
	written := child(entry, "arguments", nodeOf(old.Arguments))
	arguments, kept := mapping(), map[string]*catalog.Argument{}
	for _, a := range old.Args {
		if !t.has(a.Path) {
			continue
		}
		kept[a.Path] = a
		if i := indexOf(written, a.Path); i >= 0 {
			arguments.Content = append(arguments.Content, written.Content[i-1], written.Content[i])
		} else {
			put(arguments, a.Path, nodeOf(a))
		}
	}
	before, _ := catalog.CompileSchema(old.InputSchema)
	for _, a := range t.args {
		// An argument that the operator knew of and gave no role stays refused.
		if !overlaps(a.Path, old.Args) && (a.Required || !placed(before, a.Path)) {
			a.doubt, a.Within = strings.TrimSuffix("this argument is new; "+a.doubt, "; "), nil
			put(arguments, a.Path, a.node())
		}
	}
	put(entry, "arguments", arguments)
	t.updateEffectBy(entry, old, kept)
	t.pin(entry)
}

// updateEffectBy keeps the operator's word on each operation, and adds new ones that destroy.
func (t *tool) updateEffectBy(entry *yaml.Node, old *catalog.Tool, kept map[string]*catalog.Argument) {
	drafted, doubt := t.EffectBy, ""
	t.EffectBy = nil
	for path, byValue := range drafted {
		for value, effect := range byValue {
			option := kept[path] == nil && !overlaps(path, old.Args) || kept[path] != nil && kept[path].Role == catalog.Option
			if option && effect == catalog.Destructive && old.EffectBy[path][value] == "" {
				t.setEffectBy(path, value, effect)
				doubt = "an operation that destroys has been added"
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
	} else if doubt != "" || len(t.EffectBy) != len(old.EffectBy) {
		put(entry, "effect_by", marked(nodeOf(t.EffectBy), doubt))
	}
}

func (t *tool) has(path string) bool { return placed(t.schema, path) }

// placed reports whether a schema has, or leaves room for, an argument's path.
func placed(schema catalog.Schema, path string) bool {
	if slices.Contains(schema.Properties(), path) {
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

// overlaps reports whether a path is, holds or lies in one of the arguments.
func overlaps(path string, args []*catalog.Argument) bool {
	inside := func(inner, outer string) bool {
		return strings.HasPrefix(inner+".", outer+".") || strings.HasPrefix(inner, outer+"[")
	}
	return slices.ContainsFunc(args, func(a *catalog.Argument) bool { return inside(path, a.Path) || inside(a.Path, path) })
}
