package grants

import (
	"io/fs"

	"github.com/remit/remit/grants/catalog"
)

// Lookups asks the servers for the names of kinds that have a look-up, as one user.
type Lookups interface {
	// Find gives the entries of a name.
	Find(kind *catalog.Kind, name string) ([]catalog.Entry, error)
	// NamesOf gives the names of an id. It gives none when the look-up can only search by name.
	NamesOf(kind *catalog.Kind, id string) ([]string, error)
}

// Environment is all that a task's values may be looked up in. Any part may be left out.
type Environment struct {
	Context Context
	Lookups Lookups
	// Disk is the root of the file system that Remit shares with local servers.
	Disk fs.FS
	// Own holds the real paths of Remit's own config, catalogs and data.
	Own []string
}

// Find resolves a name: in the context, then in the catalog's directory, then through the server.
func (e Environment) Find(kind *catalog.Kind, name string) ([]catalog.Entry, error) {
	if found := e.Context.Find(kind, name); len(found) > 0 {
		return found, nil
	}
	return e.lookUp(kind, name)
}

func (e Environment) lookUp(kind *catalog.Kind, name string) ([]catalog.Entry, error) {
	if kind.Lookup == nil || e.Lookups == nil {
		return nil, nil
	}
	return e.Lookups.Find(kind, name)
}

// vouchedNames gives the names that the catalog and its server have for an id.
func (e Environment) vouchedNames(kind *catalog.Kind, id string) ([]string, error) {
	names := kind.Directory.NamesOf(kind, id)
	if kind.Lookup == nil || e.Lookups == nil {
		return names, nil
	}
	listed, err := e.Lookups.NamesOf(kind, id)
	return append(names, listed...), err
}

// vouchedEntries gives the entries that the catalog and its server have for a name.
func (e Environment) vouchedEntries(kind *catalog.Kind, name string) ([]catalog.Entry, error) {
	listed, err := e.lookUp(kind, name)
	return append(kind.Directory.Find(name), listed...), err
}

// namesOf gives an id's names for a person to read: those at hand, or else the server's. A failed look-up gives none.
func (e Environment) namesOf(kind *catalog.Kind, id string) []string {
	names := e.Context.NamesOf(kind, id)
	if len(names) == 0 && kind != nil {
		names, _ = e.vouchedNames(kind, id)
	}
	return names
}
