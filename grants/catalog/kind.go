package catalog

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/located"
)

// Kind is a sort of value, such as a channel or an address.
type Kind struct {
	Format canon.Format `json:"format,omitempty"`
	// Case says whether the service tells values apart by their letter case. It does, unless the catalog says.
	Case      Case      `json:"case,omitempty"`
	Directory Directory `json:"directory,omitempty"`
	Lookup    *Lookup   `json:"lookup,omitzero"`
	// Root is the folder that the server resolves a relative path from.
	Root string `json:"root,omitempty"`
	// Local says whether paths are on Remit's own disk. See [Kind.OnLocalDisk].
	Local *bool `json:"local,omitzero"`
	// Type is the kind's type in the operator's OpenFGA model, if that has another name.
	Type string `json:"type,omitempty"`

	Name string `json:"-"`
	File *File  `json:"-"`
	// Scopes holds each list of arguments that a target of this kind lies within.
	Scopes [][]string `json:"-"`

	// formatGiven tells `format: exact` from an entry that gives no format.
	formatGiven bool
	// inCaseSensitiveScope is set when a target of this kind lies within one in which letter case counts.
	inCaseSensitiveScope bool
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (k *Kind) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	type fields Kind
	const notGiven canon.Format = "not given"
	k.Format = notGiven
	err := json.UnmarshalDecode(dec, (*fields)(k))
	k.formatGiven = k.Format != notGiven
	if !k.formatGiven {
		k.Format = canon.Exact
	}
	return err
}

// prepare gives a kind that is named after a format that format, unless its entry names another.
func (k *Kind) prepare(name string, f *File) {
	k.Name, k.File = name, f
	if format := canon.Format(name); k.Format == canon.Exact && format.IsNamed() && !k.formatGiven {
		k.Format = format
	}
}

func (k *Kind) validate() error {
	switch {
	case k.Format != canon.Path && (k.Root != "" || k.Local != nil):
		return errors.New("root and local are for a kind with the format path")
	case k.IgnoresCase() && (k.Format == canon.Path || k.Format == canon.URL):
		return located.At([]any{"case"}, "insensitive is for ids, and not for a kind with the format %s", k.Format)
	case k.Root != "" && !path.IsAbs(k.Root):
		return located.At([]any{"root"}, "must be an absolute path, such as /srv/docs")
	case k.Root != "":
		k.Root = path.Clean(k.Root)
	}
	return nil
}

// OnLocalDisk reports whether the kind's values are paths on Remit's own disk, so that
// Remit can follow their links. Unless the catalog says, they are, except on a server
// that runs on another machine.
func (k *Kind) OnLocalDisk() bool {
	switch {
	case k == nil || k.Format != canon.Path:
		return false
	case k.Local != nil:
		return *k.Local
	case k.File.Upstream == nil || k.File.Upstream.URL == "":
		return true
	}
	return k.File.Upstream.mayBeLocal()
}

// Read reads a text as a value of the kind, which may be nil.
func (k *Kind) Read(text string) canon.Reading {
	switch {
	case k == nil:
		return canon.Exact.Read(text)
	case k.Format != canon.Path:
		return k.Format.Read(text)
	}
	reading := canon.ReadPath(text, k.Root)
	if !reading.Sound || k.OnLocalDisk() {
		return reading
	}
	// Another machine's service may have no use for an absolute path, and may tell a//b from a/b.
	unrooted := canon.ReadPath(text, "")
	if slices.Contains(strings.Split(text, "/"), "..") {
		reading.Sent = unrooted.Sent
	} else {
		reading.Sent = text
	}
	if !unrooted.Sound || strings.HasPrefix(unrooted.Values[0]+"/", "../") {
		return canon.Ambiguous(text)
	}
	return reading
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

// NamesOf gives the names of an id of a kind, in no fixed order.
func (d Directory) NamesOf(kind *Kind, id string) (names []string) {
	id = kind.FoldID(id)
	for name, listed := range d {
		if kind.FoldID(listed.Text) == id || listed.Bare && listed.AsNumber().Text == id {
			names = append(names, name)
		}
	}
	return names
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
	p.Path, err = jsonpath.Parse(p.Text)
	if err != nil {
		return fmt.Errorf("%.80q is not a JSONPath such as $.lead.email: %w", text, err)
	}
	return nil
}
