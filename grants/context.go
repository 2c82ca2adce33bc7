package grants

import (
	"encoding/json/jsontext"
	"slices"

	"github.com/remit/remit/grants/catalog"
)

// Context holds the facts that an orchestrator vouches for.
type Context struct {
	// Directory gives names and ids by kind. It is tried before the catalog's.
	Directory map[string]catalog.Directory `json:"directory,omitempty"`
	// Facts holds every other key, such as a workspace path or today's date.
	Facts map[string]jsontext.Value `json:",embed"`
}

// Find gives a name's entries in the context, or else in the kind's own directory.
func (c Context) Find(kind *catalog.Kind, name string) []catalog.Entry {
	if found := c.Directory[kind.Name].Find(name); len(found) > 0 {
		return found
	}
	return kind.Directory.Find(name)
}

// Names reports whether values of a kind can be given by name.
func (c Context) Names(kind *catalog.Kind) bool {
	return kind != nil && (kind.Lookup != nil || len(kind.Directory) > 0 || len(c.Directory[kind.Name]) > 0)
}

// NamesOf gives the names that the context and the kind's directory have for an id.
func (c Context) NamesOf(kind *catalog.Kind, id string) (names []string) {
	if kind == nil {
		return nil
	}
	names = append(c.Directory[kind.Name].NamesOf(kind, id), kind.Directory.NamesOf(kind, id)...)
	slices.Sort(names)
	return names
}
