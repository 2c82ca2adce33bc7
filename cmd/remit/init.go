package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
)

var (
	//go:embed sample/remit.yaml
	sampleConfig []byte
	//go:embed sample/catalog.yaml
	sampleCatalog []byte
)

type initCommand struct{}

func (initCommand) Run(g *globals) error {
	catalog := filepath.Join(filepath.Dir(g.Config), "catalog.yaml")
	for _, path := range []string{g.Config, catalog} {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s is there already, so nothing was written", path)
		}
	}
	err := cmp.Or(os.MkdirAll(filepath.Dir(g.Config), 0o755), os.WriteFile(catalog, sampleCatalog, 0o644), os.WriteFile(g.Config, sampleConfig, 0o644))
	return show(g, map[string]string{"config": g.Config, "catalog": catalog}, err, func(map[string]string) string {
		return fmt.Sprintf("Wrote %s and %s.\nSet OPENAI_API_KEY or name another model in it, then run `remit doctor` and `remit serve`.", g.Config, catalog)
	})
}
