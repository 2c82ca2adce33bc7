// Package catalog says what the tools are and which of their arguments matter.
// The operator owns a catalog; nothing that an agent or a model writes changes it.
package catalog

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/document"
	"github.com/remit/remit/internal/lexical"
	"github.com/remit/remit/internal/located"
)

// File is one catalog as it is written.
type File struct {
	Upstream *Upstream `json:"upstream,omitzero"`
	// Prefix goes before the name of every tool.
	Prefix string `json:"prefix,omitempty"`
	// Audience is that of each tool that gives none.
	Audience Audience         `json:"audience,omitempty"`
	Tools    []*Tool          `json:"tools"`
	Kinds    map[string]*Kind `json:"kinds,omitempty"`
	// Ignore names the upstream's tools that are left out on purpose, so that
	// they are not reported as new.
	Ignore []string `json:"ignore,omitempty"`

	// Name is the file's path, for messages.
	Name string `json:"-"`
	// BuiltIn is set for the catalog of a coding agent's own tools, which has no file.
	BuiltIn bool `json:"-"`

	doc *document.Document
}

// Service names the catalog for a person: its file's name, up to the first dot.
func (f *File) Service() string {
	name, _, _ := strings.Cut(filepath.Base(f.Name), ".")
	return name
}

// Catalog is every tool that Remit knows. It does not change once made.
type Catalog struct {
	Files []*File
	Tools []*Tool

	byName map[string]*Tool
}

// Load reads catalog files. An error names the file and the line.
func Load(paths ...string) (*Catalog, error) {
	files := make([]*File, len(paths))
	for i, path := range paths {
		doc, err := document.Open(path)
		if err != nil {
			return nil, err
		}
		files[i], err = Parse(doc)
		if err != nil {
			return nil, err
		}
	}
	return New(files...)
}

// FromText reads one catalog that is not in a file. The name is for messages.
func FromText(name string, text []byte) (*Catalog, error) {
	doc, err := document.Read(name, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	f, err := Parse(doc)
	if err != nil {
		return nil, err
	}
	return New(f)
}

// Parse decodes and checks one catalog.
func Parse(doc *document.Document) (*File, error) {
	f := &File{Name: doc.Name, doc: doc}
	if err := doc.Decode(f); err != nil {
		return nil, err
	}
	if err := doc.RequireValues(isGuard); err != nil {
		return nil, err
	}
	if err := f.prepare(); err != nil {
		return nil, doc.Locate(err)
	}
	return f, nil
}

// New joins parsed catalogs. No two tools may share a name.
func New(files ...*File) (*Catalog, error) {
	c := &Catalog{Files: files, byName: map[string]*Tool{}}
	for _, f := range files {
		for i, t := range f.Tools {
			if first := c.byName[t.Name]; first != nil {
				return nil, f.doc.Locate(located.At([]any{"tools", i, "name"},
					"the tool %s is already in %s; remove one, or give a catalog a prefix", t.Name, first.File.Name))
			}
			c.byName[t.Name] = t
		}
		c.Tools = append(c.Tools, f.Tools...)
	}
	if err := c.checkAccountNames(); err != nil {
		return nil, err
	}
	return c, nil
}

// Tool gives the tool of that name, or nil.
func (c *Catalog) Tool(name string) *Tool { return c.byName[name] }

// HasKind reports whether any catalog has a kind of that name.
func (c *Catalog) HasKind(name string) bool {
	return slices.ContainsFunc(c.Files, func(f *File) bool { return f.Kinds[name] != nil })
}

// KindsCalled gives every catalog's kinds that have a name, or a format of that name.
func (c *Catalog) KindsCalled(name string) (kinds []*Kind) {
	for _, f := range c.Files {
		for _, k := range f.Kinds {
			if k.Name == name || k.Format.IsNamed() && string(k.Format) == name {
				kinds = append(kinds, k)
			}
		}
	}
	return kinds
}

func (f *File) prepare() error {
	if f.Upstream != nil {
		if err := f.Upstream.Validate(); err != nil {
			return located.Within(err, "upstream")
		}
	}
	if len(f.Tools) == 0 && !f.Upstream.SignsIn() { // Such a server lists its tools only after a sign-in.
		return located.At([]any{"tools"}, "the catalog lists no tools")
	}
	if f.Kinds == nil {
		f.Kinds = map[string]*Kind{}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Kinds)) {
		k := f.kind(name)
		k.prepare(name, f)
		if err := k.validate(); err != nil {
			return located.Within(err, "kinds", name)
		}
	}
	effects := map[string]Effect{}
	for i, t := range f.Tools {
		if t == nil {
			return located.At([]any{"tools", i}, "the entry is empty")
		}
		if err := t.prepare(f); err != nil {
			return located.Within(err, "tools", i)
		}
		effects[t.UpstreamName] = t.Effect
	}
	for i, t := range f.Tools {
		for j, needed := range t.Needs {
			if effects[needed] == "" {
				return located.At([]any{"tools", i, "needs", j}, "%.80q is not a tool of this catalog", needed)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Kinds)) {
		if l := f.Kinds[name].Lookup; l != nil {
			if err := l.prepare(effects); err != nil {
				return located.Within(err, "kinds", name, "lookup")
			}
		}
	}
	return nil
}

// kind gives the named kind, declaring it on first use.
func (f *File) kind(name string) *Kind {
	if f.Kinds[name] == nil {
		f.Kinds[name] = &Kind{}
		f.Kinds[name].prepare(name, f)
	}
	return f.Kinds[name]
}

// guardKeys are the keys whose absence loosens a tool, so that one with no value must not pass for absent.
var guardKeys = []string{"kind", "format", "case", "within", "effect_by", "openfga", "user", "one_line", "root", "local", "below", "pin", "audience", "search", "relative_to", "sensitive"}

// isGuard reports whether a place in a catalog is one of [guardKeys], and not part of a schema or a name.
func isGuard(place jsontext.Pointer) bool {
	tokens := slices.Collect(place.Tokens())
	return len(tokens) > 2 && !slices.Contains([]string{"input_schema", "lookup", "directory"}, tokens[2]) &&
		slices.Contains(guardKeys, place.LastToken())
}

// choose parses one of a fixed set of words, in any letter case.
func choose[T ~string](into *T, text []byte, what string, choices ...T) error {
	words := lexical.Words(string(text))
	if len(words) != 1 || !slices.Contains(choices, T(words[0])) {
		return fmt.Errorf("%.40q is not %s; use one of %v", text, what, choices)
	}
	*into = T(words[0])
	return nil
}
