package main

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/importer"
)

var (
	// sampleConfig is a template, which takes the default model and the catalogs.
	//go:embed sample/remit.yaml.tmpl
	sampleConfig string
	//go:embed sample/catalog.yaml
	sampleCatalog []byte
)

// catalogsFolder, beside the config, takes the catalogs of a host's settings.
const catalogsFolder = "catalogs"

type initCommand struct {
	From  string `placeholder:"FILE" help:"Draft a catalog for each MCP server in the settings of Claude Code, Claude Desktop, Cursor, VS Code, Codex or Gemini CLI."`
	Model bool   `default:"true" negatable:"" help:"Show the servers' tools to the default model, if its key is set. Its answers stay marked."`
}

func (c initCommand) Run(ctx context.Context, g *globals) error {
	if err := requireAbsent(g.Config); err != nil {
		return err
	}
	if c.From != "" {
		return c.fromHost(ctx, g)
	}
	catalog := filepath.Join(filepath.Dir(g.Config), "catalog.yaml")
	if err := requireAbsent(catalog); err != nil {
		return err
	}
	err := writeConfig(g.Config, []string{catalog})
	if err == nil {
		err = os.WriteFile(catalog, sampleCatalog, 0o644)
	}
	return show(g, map[string]string{"config": g.Config, "catalog": catalog}, err, func(map[string]string) string {
		return fmt.Sprintf("Wrote %s and %s.\nSet %s or name another model in it, then run `remit doctor` and `remit serve`.",
			g.Config, catalog, model.Default().APIKeyEnv)
	})
}

func (c initCommand) fromHost(ctx context.Context, g *globals) error {
	h := hostImport{from: c.From, folder: filepath.Join(filepath.Dir(g.Config), catalogsFolder), isTaken: func(string) bool { return false }}
	if c.Model {
		h.adviser = new(model.Default())
	}
	servers, err := h.servers()
	if err != nil {
		return err
	}
	catalogs, err := h.save(ctx, servers)
	if err == nil {
		err = writeConfig(g.Config, catalogs)
	}
	next := "`remit run \"PROMPT\" -- your-agent`"
	if slices.ContainsFunc(servers, func(s *hostCatalog) bool { return s.Upstream.SignsIn() }) {
		next = "`remit connect` and " + next
	}
	return show(g, map[string]any{"config": g.Config, "catalogs": catalogs}, err, func(map[string]any) string {
		return fmt.Sprintf("Wrote %s, and a catalog in %s for %d of %d servers. Read their lines marked %q.\nSet %s or name another model, then run %s.",
			g.Config, h.folder, len(catalogs), len(servers), "# "+importer.Mark, model.Default().APIKeyEnv, next)
	})
}

func requireAbsent(path string) error {
	if exists(path) {
		return fmt.Errorf("%s is there already, so nothing was written", path)
	}
	return nil
}

// writeConfig writes a new config. The catalogs lie in its folder or below, and have plain names.
func writeConfig(path string, catalogs []string) error {
	var listed []string
	for _, catalog := range catalogs {
		relative, err := filepath.Rel(filepath.Dir(path), catalog)
		if err != nil {
			return err
		}
		listed = append(listed, relative)
	}
	settings := struct {
		model.Config
		Catalogs string
	}{model.Default(), strings.Join(listed, ", ")}
	var text bytes.Buffer
	if err := template.Must(template.New("config").Parse(sampleConfig)).Execute(&text, settings); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}
