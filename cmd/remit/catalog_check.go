package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/display"
	"github.com/remit/remit/internal/document"
	"github.com/remit/remit/internal/importer"
)

type catalogCheck struct {
	Files []string `arg:"" optional:"" name:"catalog" help:"The catalogs (default: those of the config)."`
	listingSource
	Accept bool     `help:"Write the changes into the catalog, marked for review."`
	Only   []string `placeholder:"TOOL" help:"Look at these tools alone, by the server's names for them."`
}

// catalogReport is how one catalog stands.
type catalogReport struct {
	Catalog string `json:"catalog"`
	Tools   int    `json:"tools"`
	// Compared is false for a catalog with no upstream, or when Error is set.
	Compared bool             `json:"compared"`
	Changes  []catalog.Change `json:"changes"`
	Accepted bool             `json:"accepted"`
	Error    string           `json:"error,omitempty"`

	// looked holds the names in --only that the catalog or its server has.
	looked []string
}

func (c catalogCheck) Run(ctx context.Context, g *globals) error {
	cat, err := c.load(ctx, g)
	if err != nil {
		return err
	}
	if c.From != "" && len(cat.Files) > 1 {
		return errors.New("--from is compared with one catalog; name it")
	}
	accounts := accountsOf(func() (*config.Config, error) { return config.Load(g.Config) })
	defer accounts.close()
	var status error
	unknown := slices.Clone(c.Only)
	for _, f := range cat.Files {
		report := catalogReport{Catalog: f.Name, Tools: len(f.Tools)}
		if err := c.check(ctx, f, accounts, &report); err != nil {
			report.Error = err.Error()
		}
		unknown = slices.DeleteFunc(unknown, func(name string) bool { return slices.Contains(report.looked, name) })
		if report.Error != "" || len(report.Changes) > 0 && !report.Accepted {
			status = exitStatus(1)
		}
		if err := show(g, report, nil, catalogReport.String); err != nil {
			return err
		}
	}
	if len(unknown) > 0 {
		return fmt.Errorf("--only: no server that was compared has a tool named %.80q", unknown[0])
	}
	return status
}

func (c catalogCheck) load(ctx context.Context, g *globals) (*catalog.Catalog, error) {
	if len(c.Files) > 0 {
		return catalog.Load(c.Files...)
	}
	conf, err := config.Load(g.Config)
	if err != nil {
		return nil, err
	}
	return conf.LoadCatalog(ctx)
}

func (c catalogCheck) check(ctx context.Context, f *catalog.File, accounts *storedAccounts, report *catalogReport) (err error) {
	var listing *catalog.Listing
	if c.From != "" {
		listing, _, err = c.read(ctx)
	} else if f.Upstream != nil {
		listing, err = c.listCatalog(ctx, f, accounts)
	}
	if listing == nil {
		return err
	}
	report.Compared = true
	for _, name := range c.Only {
		if listing.Tool(name) != nil || slices.ContainsFunc(f.Tools, func(t *catalog.Tool) bool { return t.UpstreamName == name }) {
			report.looked = append(report.looked, name)
		}
	}
	report.Changes = slices.DeleteFunc(f.Compare(listing), func(change catalog.Change) bool {
		return c.Only != nil && !slices.Contains(c.Only, change.Tool)
	})
	if c.Accept && len(report.Changes) > 0 {
		err = accept(f, listing, report.Changes)
		report.Accepted = err == nil
	}
	return err
}

func accept(f *catalog.File, listing *catalog.Listing, changes []catalog.Change) error {
	return editCatalog(f, true, func(source []byte) ([]byte, error) { return importer.Accept(f, source, listing, changes) })
}

// editCatalog passes a catalog's text through edit, and saves the outcome if it is told to.
func editCatalog(f *catalog.File, save bool, edit func([]byte) ([]byte, error)) error {
	path, err := filepath.EvalSymlinks(f.Name)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := document.Text(file)
	if err == nil {
		text, err = edit(text)
	}
	if err != nil || !save {
		return err
	}
	return renameio.WriteFile(path, text, 0o600) // It keeps the mode that the file has.
}

func (r catalogReport) String() string {
	lines := []string{fmt.Sprintf("%s: %d tools", r.Catalog, r.Tools)}
	for _, change := range r.Changes {
		lines = append(lines, fmt.Sprintf("  %-8s %s: %s", change.Drift, display.Clip(change.Tool, 128), change.Detail))
	}
	switch {
	case r.Error != "":
		lines = append(lines, strings.Split("  error: "+r.Error, "\n")...)
	case r.Accepted:
		lines = append(lines, fmt.Sprintf("Accepted. Read these tools' entries (in YAML, look for %q), then restart the service.", "# "+importer.Mark))
	case len(r.Changes) > 0:
		lines = append(lines, "New and changed tools are not callable. Take the changes with --accept, or list a new tool under `ignore`.")
	case r.Compared:
		lines[0] += ", and no drift"
	default:
		lines[0] += ", and no upstream to compare them with"
	}
	for i, line := range lines {
		lines[i] = display.Visible(line)
	}
	return strings.Join(lines, "\n")
}
