package workspace

import (
	"bytes"
	_ "embed"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/document"
)

//go:embed catalog.yaml
var catalogText []byte

// Catalog gives a new copy of the catalog.
func Catalog() (*catalog.File, error) {
	doc, err := document.Read("workspace", bytes.NewReader(catalogText))
	if err != nil {
		return nil, err
	}
	file, err := catalog.Parse(doc)
	if err != nil {
		return nil, err
	}
	file.BuiltIn = true
	return file, nil
}

// Has reports whether a tool, which may be nil, is one of the catalog's.
func Has(tool *catalog.Tool) bool { return tool != nil && tool.File.BuiltIn }
