package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/remit/remit/grants/canon"
)

// Kind is a sort of value, such as a channel or an address.
type Kind struct {
	Format    canon.Format `json:"format,omitempty"`
	Directory Directory    `json:"directory,omitempty"`
	Lookup    *Lookup      `json:"lookup,omitzero"`
	// Type is the kind's type in the operator's OpenFGA model, if that has another name.
	Type string `json:"type,omitempty"`

	Name string `json:"-"`
	File *File  `json:"-"`
	// Scopes holds each list of arguments that a target of this kind lies within.
	Scopes [][]string `json:"-"`
}

// Is reports whether two kinds are one: kinds are local to their catalog,
// except those with a format.
func (k *Kind) Is(other *Kind) bool {
	return k == other || k.Name == other.Name && k.Format == other.Format && k.Format != canon.Exact
}

// Directory maps the names that people use to ids.
type Directory map[string]canon.Scalar

// Entry is one name of an id.
type Entry struct {
	Name string       `json:"name"`
	ID   canon.Scalar `json:"id"`
}

// FoldName is the form in which names compare: case and a leading # or @ do
// not count.
func FoldName(name string) string {
	return strings.ToLower(strings.TrimLeft(strings.TrimSpace(name), "#@"))
}

// Find gives the entries of a name, in a fixed order.
func (d Directory) Find(name string) []Entry {
	var found []Entry
	folded := FoldName(name)
	for listed, id := range d {
		if FoldName(listed) == folded {
			found = append(found, Entry{listed, id})
		}
	}
	slices.SortFunc(found, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// Path is an RFC 9535 JSONPath query.
type Path struct {
	Path *jsonpath.Path
	// Text is the query as it was written.
	Text string
}

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.Text), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) (err error) {
	p.Text = string(text)
	if p.Path, err = jsonpath.Parse(p.Text); err != nil {
		return fmt.Errorf("%.80q is not a JSONPath such as $.lead.email: %w", text, err)
	}
	return nil
}
