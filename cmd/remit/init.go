package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"text/template"

	"github.com/remit/remit/intent/model"
)

var (
	// sampleConfig is a template, which takes the default model.
	//go:embed sample/remit.yaml.tmpl
	sampleConfig string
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
	err := writeSamples(g.Config, catalog)
	return show(g, map[string]string{"config": g.Config, "catalog": catalog}, err, func(map[string]string) string {
		return fmt.Sprintf("Wrote %s and %s.\nSet %s or name another model in it, then run `remit doctor` and `remit serve`.",
			g.Config, catalog, model.Default().APIKeyEnv)
	})
}

func writeSamples(configPath, catalogPath string) error {
	var conf bytes.Buffer
	if err := template.Must(template.New("config").Parse(sampleConfig)).Execute(&conf, model.Default()); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(configPath), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(catalogPath, sampleCatalog, 0o644); err != nil {
		return err
	}
	return os.WriteFile(configPath, conf.Bytes(), 0o644)
}
