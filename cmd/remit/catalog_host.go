package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hostfile"
	"github.com/remit/remit/internal/importer"
	"github.com/remit/remit/internal/upstream"
)

// concurrentStarts bounds the servers that an import starts at once.
const concurrentStarts = 4

// hostImport drafts the catalogs of the servers in a host's settings.
type hostImport struct {
	// from is the settings' file, and folder is where the catalogs go.
	from, folder string
	// only, unless empty, names the servers to take.
	only []string
	// adviser may be nil.
	adviser *model.Config
	// isTaken reports whether another catalog has a tool's name.
	isTaken func(tool string) bool
}

// hostCatalog is one server's catalog.
type hostCatalog struct {
	hostfile.Server
	// file is its file's name, without the extension.
	file    string
	listing *catalog.Listing
	draft   *importer.Draft
	pack    string
	failure error
}

func (h hostImport) path(c *hostCatalog) string { return filepath.Join(h.folder, c.file+".yaml") }

// servers gives the chosen entries that can be imported, and says why not for the others.
func (h hostImport) servers() (chosen []*hostCatalog, err error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	servers, err := hostfile.Read(h.from, here)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, s := range servers {
		names = append(names, s.Name)
	}
	for _, name := range h.only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no server %.80q; choose from %s", h.from, name, strings.Join(names, ", "))
		}
	}
	for i, file := range importer.FileNames(names) {
		switch s := servers[i]; {
		case len(h.only) > 0 && !slices.Contains(h.only, s.Name):
		case s.Upstream == nil:
			note("%s: skipped, because %s.", s.Name, s.Skipped)
		default:
			if s.Upstream.Dir == "" {
				s.Upstream.Command = upstream.AbsoluteCommand(s.Upstream.Command, here)
			}
			chosen = append(chosen, &hostCatalog{Server: s, file: file})
		}
	}
	return chosen, nil
}

// draft asks each server for its tools. One that fails is reported and left out, and it is an error if all do.
func (h hostImport) draft(ctx context.Context, servers []*hostCatalog) (drafted []*hostCatalog, err error) {
	var starts errgroup.Group
	starts.SetLimit(concurrentStarts)
	for _, c := range servers {
		starts.Go(func() error { c.failure = c.list(ctx); return nil })
	}
	_ = starts.Wait() // Each keeps its own failure.
	drafts := map[string]*importer.Draft{}
	for _, c := range servers {
		c.draft = &importer.Draft{Upstream: c.Upstream}
		if c.failure == nil && c.listing != nil {
			c.draft, c.pack, c.failure = draftOwn(ctx, c.Upstream, c.listing, c.Hides, h.adviser)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if c.failure != nil {
			h.noteFailure(c)
			continue
		}
		drafts[c.file] = c.draft
		drafted = append(drafted, c)
	}
	if len(drafted) == 0 {
		return nil, fmt.Errorf("no server of %s could be imported, so nothing was written", h.from)
	}
	importer.SettleNames(drafts, h.isTaken)
	return drafted, nil
}

// list leaves the listing nil for a server that shows its tools only after a sign-in.
func (c *hostCatalog) list(ctx context.Context) (err error) {
	u, log := c.Upstream, upstream.Notices(os.Stderr).With("server", c.Name)
	if u.URL == "" {
		var runsTwice bool
		c.listing, runsTwice, err = upstream.ListTwice(ctx, u, ".", log)
		u.Shared = !runsTwice
		return explained(err)
	}
	c.listing, err = upstream.List(ctx, u, ".", "", log)
	if !upstream.NeedsSignIn(err) {
		return explained(err)
	}
	if u.OAuth == nil {
		u.OAuth = &catalog.OAuth{}
	}
	return nil
}

func (h hostImport) noteFailure(c *hostCatalog) {
	for line := range strings.Lines(fmt.Sprintf("%s: not imported: %v", c.Name, c.failure)) {
		note("%s", strings.TrimSuffix(line, "\n"))
	}
	note("  Once that is mended, add it with: remit catalog import --from %q --server %q --out %q", h.from, c.Name, h.folder)
}

// save drafts and writes the catalogs, and gives their paths. It overwrites none.
func (h hostImport) save(ctx context.Context, servers []*hostCatalog) (paths []string, err error) {
	for _, c := range servers {
		if err := requireAbsent(h.path(c)); err != nil {
			return nil, err
		}
	}
	drafted, err := h.draft(ctx, servers)
	if err != nil {
		return nil, err
	}
	texts := map[string][]byte{}
	for _, c := range drafted {
		texts[h.path(c)], err = c.draft.YAML()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
		paths = append(paths, h.path(c))
		c.describe()
	}
	err = os.MkdirAll(h.folder, 0o755)
	for path, text := range texts {
		err = errors.Join(err, os.WriteFile(path, text, 0o644))
	}
	return paths, err
}

// describe tells the operator what came of a server.
func (c *hostCatalog) describe() {
	tools, marked := c.draft.Count()
	switch {
	case c.listing == nil:
		note("%s: needs a sign-in. `remit connect` drafts its tools.", c.Name)
	case c.pack != "":
		note("%s: %d tools from the pack %s, %d left out. Lines to review: %d.", c.Name, tools, c.pack, len(c.draft.LeftOut), marked)
	default:
		note("%s: %d tools drafted, %d left out. Lines to review: %d.", c.Name, tools, len(c.draft.LeftOut), marked)
	}
	if c.draft.Prefix != "" {
		note("  Its tools' names start with %s, since another server has some of the same.", c.draft.Prefix)
	}
	if c.Upstream.Shared {
		note("  It cannot run twice, so all users will share one process and whatever that remembers.")
	}
	if len(c.Secrets) > 0 {
		note("  Not copied: %s. Remit reads these from %s, or else from the environment.",
			strings.Join(slices.Sorted(maps.Keys(c.Secrets)), ", "), c.Upstream.SecretsFrom.File)
	}
	for _, remark := range c.Notes {
		note("  %s.", remark)
	}
}

// importFromHost prints the catalog of a single server, and saves those of several.
func (c catalogImport) importFromHost(ctx context.Context, g *globals) error {
	if c.Pack != "" || c.Prefix != "" || c.Dir != "" || c.TokenEnv != "" || len(c.Env)+len(c.Header) > 0 {
		return fmt.Errorf("%s has each server's settings, so only --server, --out and --no-model go with it", c.From)
	}
	h := hostImport{from: c.From, folder: c.Out, only: c.Server, isTaken: takenNames(ctx, g)}
	if c.Model {
		h.adviser = configuredModel(g)
	}
	if h.folder == "" {
		h.folder = filepath.Join(filepath.Dir(g.Config), catalogsFolder)
	}
	servers, err := h.servers()
	if err != nil {
		return err
	}
	if c.Out == "" && len(servers) == 1 {
		return h.print(ctx, servers)
	}
	paths, err := h.save(ctx, servers)
	return show(g, map[string][]string{"catalogs": paths}, err, func(map[string][]string) string {
		return "Add these to `catalogs` in the config: " + strings.Join(paths, ", ")
	})
}

func (h hostImport) print(ctx context.Context, one []*hostCatalog) error {
	drafted, err := h.draft(ctx, one)
	if err != nil {
		return err
	}
	text, err := drafted[0].draft.YAML()
	if err != nil {
		return err
	}
	drafted[0].describe()
	_, err = os.Stdout.Write(text)
	return err
}

// takenNames gives a test for the tools that the config's catalogs have, if it has any that load.
func takenNames(ctx context.Context, g *globals) func(string) bool {
	cat := &catalog.Catalog{}
	if conf, err := config.Load(g.Config); err == nil {
		if loaded, err := conf.LoadCatalog(ctx); err == nil {
			cat = loaded
		}
	}
	return func(tool string) bool { return cat.Tool(tool) != nil }
}
