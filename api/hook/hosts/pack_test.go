package hosts

import (
	"testing"

	"github.com/remit/remit/grants/workspace"
)

func TestEachPackNamesOnlyToolsOfTheCatalog(t *testing.T) {
	catalog, err := workspace.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	known := map[string]bool{"": true}
	for _, tool := range catalog.Tools {
		known[tool.Name] = true
	}
	for host := range byName {
		for name, tool := range packOf(host)().Tools {
			if !known[tool.Is] {
				t.Errorf("%s's %s is %s, which the catalog does not have", host, name, tool.Is)
			}
		}
	}
}
