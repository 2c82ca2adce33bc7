package importer_test

import (
	"testing"

	"github.com/remit/remit/grants/catalog"
)

func TestAReadThatGoesBelowAFolderIsMarked(t *testing.T) {
	for name, reach := range map[string]catalog.Reach{
		"search_code": catalog.ReachesAll, "get_tree": catalog.ReachesNames, "list_directory": catalog.ReachesNothing,
	} {
		c := drafted(t, listingOf(t, `{name: `+name+`, inputSchema: {type: object, properties: {path: {type: string}}, required: [path]}}`), "")
		want(t, name, c.Tool(name).Arguments["path"].Reach(catalog.Read), reach)
	}
}
