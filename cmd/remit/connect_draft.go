package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/remit/remit/broker/task"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent/model"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hostfile"
	"github.com/remit/remit/internal/importer"
)

// draftEmptyCatalogs fills each connected account's catalog that has no tools yet, because its
// server lists them only after a sign-in.
func draftEmptyCatalogs(ctx context.Context, conf *config.Config, connected []task.Account) error {
	accounts := localAccounts(conf)
	defer accounts.close()
	var failures []error
	for _, account := range connected {
		cat, err := conf.LoadCatalog(ctx) // It has the tools of the catalog that was drafted last.
		if err != nil {
			return err
		}
		for _, f := range cat.Accounts() {
			if f.Account() != account.Name || len(f.Tools) > 0 {
				continue
			}
			listing, err := listingSource{User: account.User}.listCatalog(ctx, f, accounts)
			if err == nil {
				err = draftTools(ctx, f, listing, cat, &conf.Model)
			}
			if err != nil {
				failures = append(failures, fmt.Errorf("the tools of %s were not drafted: %w", f.Name, err))
				continue
			}
			note("Drafted the tools of %s. Read the lines marked %q. A service that is running needs a reload.", f.Name, "# "+importer.Mark)
		}
	}
	return errors.Join(failures...)
}

// draftTools writes a listing's tools into a catalog that has none.
func draftTools(ctx context.Context, f *catalog.File, listing *catalog.Listing, all *catalog.Catalog, adviser *model.Config) error {
	if !isBare(f) {
		return accept(f, listing, f.Compare(listing))
	}
	var entry hostfile.Server
	var err error
	if f.Upstream.SecretsFrom != nil {
		entry, err = hostfile.Find(*f.Upstream.SecretsFrom)
	}
	if err != nil {
		return err
	}
	d, _, err := draftOwn(ctx, f.Upstream, listing, entry.Hides, adviser)
	if err != nil {
		return err
	}
	d.Prefix = f.Prefix
	importer.SettleNames(map[string]*importer.Draft{f.Account(): d}, func(tool string) bool { return all.Tool(tool) != nil })
	text, err := d.YAML()
	if err != nil {
		return err
	}
	path, err := filepath.EvalSymlinks(f.Name)
	if err != nil {
		return err
	}
	summarize(d)
	return renameio.WriteFile(path, text, 0o600) // It keeps the mode that the file has.
}

// isBare reports whether a whole draft, with its kinds and look-ups, can replace a catalog and lose no setting.
func isBare(f *catalog.File) bool {
	return f.Audience == "" && len(f.Kinds) == 0 && len(f.Ignore) == 0 && !strings.EqualFold(filepath.Ext(f.Name), ".json")
}

// noteEmptyCatalogs says why a task will lack some server's tools. The config may be nil.
func noteEmptyCatalogs(ctx context.Context, conf *config.Config) {
	if conf == nil {
		return
	}
	cat, err := conf.LoadCatalog(ctx)
	if err != nil {
		return // The service reports it.
	}
	for _, f := range cat.Accounts() {
		if len(f.Tools) == 0 {
			note("%s has no tools until you sign in to its server: run `remit connect`.", f.Name)
		}
	}
}
