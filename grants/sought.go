package grants

import (
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// A search by target finds a call when one of the keys that it seeks is one of the call's.

// caseless starts the key of a value in which letter case does not count.
const caseless = "\x00"

// maxAliases bounds what one call adds to the index beyond its logged targets.
const maxAliases = 100

// SearchKeys gives the keys of a call's logged targets. A URL's has no scheme, and a text is also found by each address in it.
func SearchKeys(targets Targets) (keys []string) {
	for _, values := range targets {
		for _, v := range values {
			keys = append(keys, canon.URL.Key(v.Text))
			keys = append(keys, canon.AddressesIn(v.Text)...)
		}
	}
	return keys
}

// Aliases gives the keys of a call that only its catalog can tell: a value with those that it lies within, such
// as acme/web, and one in any letter case.
func (c *Call) Aliases() (keys []string) {
	for _, a := range c.Tool.Args {
		if a.Role != catalog.Target {
			continue
		}
		for _, v := range c.held[a].values {
			if v.scoped != v.Text {
				keys = append(keys, v.scoped)
			}
			if a.Kind != nil && a.Kind.IgnoresCase() {
				keys = append(keys, caseless+strings.ToLower(v.Text), caseless+strings.ToLower(v.scoped))
			}
		}
	}
	return keys[:min(len(keys), maxAliases)]
}

// Sought gives the keys for a value as a person writes it. Its kind is not known, so it is read as each kind of the catalog.
func Sought(cat *catalog.Catalog, text string) []string {
	values := []string{text, strings.TrimSpace(text)}
	text = strings.TrimSpace(text)
	for _, format := range []canon.Format{canon.Email, canon.URL, canon.Path} {
		values = append(values, format.Read(text).Values...)
	}
	kinds := map[*catalog.Kind]bool{}
	for _, tool := range cat.Tools {
		for _, a := range tool.Args {
			kinds[a.Kind] = true
		}
	}
	delete(kinds, nil)
	for kind := range kinds {
		values = append(values, kind.Read(text).Values...)
		for _, entry := range kind.Directory.Find(text) {
			values = append(values, entry.ID.Text)
		}
	}
	keys := []string{caseless + strings.ToLower(text)}
	for _, value := range values {
		keys = append(keys, canon.URL.Key(value))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
