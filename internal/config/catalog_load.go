package config

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/workspace"
	"github.com/remit/remit/internal/importer"
	"github.com/remit/remit/internal/located"
	"github.com/remit/remit/internal/upstream"
)

// LoadCatalog reads the config's catalogs. A pack's first use asks its server for
// the schemas and saves the catalog in the data folder; from then on it is a
// catalog like any other, and the server's changes are drift.
func (c *Config) LoadCatalog(ctx context.Context) (*catalog.Catalog, error) {
	if len(c.Catalogs) == 0 && c.Hooks == nil {
		return nil, c.doc.Locate(located.At([]any{"catalogs"}, "list at least one catalog or pack"))
	}
	paths := make([]string, len(c.Catalogs))
	for i, entry := range c.Catalogs {
		var err error
		if !importer.IsPack(entry) {
			paths[i] = c.resolve(entry)
			continue
		}
		paths[i], err = c.packCatalog(ctx, entry)
		if err != nil {
			return nil, c.doc.Locate(located.At([]any{"catalogs", i}, "the pack %s: %s", entry, upstream.Explain(err)))
		}
	}
	listed, err := catalog.Load(paths...)
	if err != nil || c.Hooks == nil {
		return listed, err
	}
	builtIn, err := workspace.Catalog()
	if err != nil {
		return nil, err
	}
	return catalog.New(append(listed.Files, builtIn)...)
}

func (c *Config) packCatalog(ctx context.Context, entry string) (path string, err error) {
	name, folder, _ := strings.Cut(entry, ":")
	pack, err := importer.OpenPack(name)
	if err != nil {
		return "", err
	}
	name = strings.ToLower(name)
	if folder != "" {
		folder, err = filepath.Abs(c.resolve(folder))
		if err != nil {
			return "", err
		}
		// Another folder is another catalog: the old one must not stay within reach.
		name += fmt.Sprintf("-%.4x", sha256.Sum256([]byte(folder)))
	}
	path = filepath.Join(c.DataDir, "catalogs", name+".yaml")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	text, err := draftPack(ctx, pack, folder, filepath.Dir(path))
	if err != nil {
		return "", err
	}
	return path, renameio.WriteFile(path, text, 0o600)
}

func draftPack(ctx context.Context, pack *importer.Pack, folder, dir string) ([]byte, error) {
	server, err := pack.Server(folder)
	if err != nil {
		return nil, err
	}
	if server.SignsIn() { // `remit connect` drafts its tools.
		return (&importer.Draft{Upstream: server}).YAML()
	}
	listing, err := upstream.List(ctx, server, dir, "", upstream.Notices(os.Stderr))
	if err != nil {
		return nil, err
	}
	d, err := importer.New(listing, pack)
	if err != nil {
		return nil, err
	}
	d.Upstream = server
	return d.YAML()
}
