package config

import (
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
)

// ReadsVariable gives a test for the variables that the service takes secrets
// from: those that a key ending in _env names, and its upstreams'.
func (c *Config) ReadsVariable(ctx context.Context) (func(name string) bool, error) {
	cat, err := c.LoadCatalog(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := canon.Parse(c.doc.JSON)
	named := variablesIn(parsed)
	return func(name string) bool {
		return slices.Contains(named, name) ||
			slices.ContainsFunc(cat.Files, func(f *catalog.File) bool { return f.Upstream != nil && f.Upstream.Reads(name) })
	}, err
}

func variablesIn(v any) (names []string) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			names = append(names, variablesIn(item)...)
		}
	case map[string]any:
		for key, inner := range v {
			if name, isText := inner.(string); isText && strings.HasSuffix(key, "_env") {
				names = append(names, name)
			}
			names = append(names, variablesIn(inner)...)
		}
	}
	return names
}
