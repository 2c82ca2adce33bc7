package service

import (
	"context"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// LoadCatalog reads the config's catalogs.
func (c *Config) LoadCatalog(_ context.Context) (*catalog.Catalog, error) {
	if len(c.Catalogs) == 0 {
		return nil, c.doc.Locate(canon.At([]any{"catalogs"}, "list at least one catalog"))
	}
	paths := make([]string, len(c.Catalogs))
	for i, path := range c.Catalogs {
		paths[i] = c.resolve(path)
	}
	return catalog.Load(paths...)
}
