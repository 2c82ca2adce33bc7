package config

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/disk"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/grants/fga"
	"github.com/remit/remit/internal/located"
)

// Rules checks all of the config that needs no server, and gives the rules less their upstreams.
func (c *Config) Rules(ctx context.Context) (rules broker.Rules, err error) {
	rules.Catalog, err = c.LoadCatalog(ctx)
	if err != nil {
		return rules, err
	}
	if c.OpenFGA.URL == "" && len(fga.Mapped(rules.Catalog)) > 0 {
		return rules, c.doc.Locate(located.At([]any{"catalogs"}, "an argument is mapped to your own OpenFGA model, so openfga.url must name the server that has it"))
	}
	if err := c.checkAccountKeys(rules.Catalog); err != nil {
		return rules, err
	}
	rules.Ceilings, err = c.Ceilings(rules.Catalog)
	if err != nil {
		return rules, err
	}
	rules.Planner, err = c.Planner(rules.Catalog)
	if err != nil {
		return rules, err
	}
	rules.OIDC, rules.OwnFiles = c.OIDC, c.ownFiles(rules.Catalog)
	if c.OIDC != nil {
		if _, err := c.Secret(c.OIDC.ClientSecretEnv, "oidc", "client_secret_env"); err != nil {
			return rules, err
		}
	}
	rules.Principals, err = c.registry()
	if err != nil {
		return rules, err
	}
	if err := c.admitReviewers(rules.Principals); err != nil {
		return rules, err
	}
	err = c.addHooks(&rules)
	return rules, err
}

// ownFiles gives the real paths of all that decides what a task may do, or holds Remit's secrets.
func (c *Config) ownFiles(cat *catalog.Catalog) (own []string) {
	paths := []string{c.doc.Name, c.DataDir, c.AccountKeys().File, c.TLS.KeyFile, c.NATS.CredentialsFile, c.NATS.KeyFile}
	paths = append(paths, c.hookFiles()...)
	for _, file := range cat.Files {
		if !file.BuiltIn {
			paths = append(paths, file.Name)
		}
		if file.Upstream != nil && file.Upstream.SecretsFrom != nil {
			paths = append(paths, file.Upstream.SecretsFrom.File)
		}
	}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if path == "" || err != nil {
			continue
		}
		own = append(own, absolute, realPath(absolute))
	}
	return own
}

// realPath gives where a path leads, or the absolute path itself when that cannot be found out.
func realPath(path string) string {
	absolute := absolutePath(path)
	if place, err := disk.Follow(os.DirFS("/"), absolute); err == nil {
		return place.Real
	}
	return absolute
}

func absolutePath(path string) string {
	absolute, _ := filepath.Abs(path) // Without a working folder, no relative path could have been opened.
	return absolute
}

// Reread reads the config's file again. It is an error if something has changed that only a start can take up.
func (c *Config) Reread() (*Config, error) {
	next, err := Load(c.doc.Name)
	if err == nil && !slices.Equal(next.fixed(), c.fixed()) {
		return nil, errors.New("only catalogs, policy, model, principals, oidc and the certificate can change without a restart")
	}
	return next, err
}

// fixed lists what only a start reads. Listen is left out, since a flag may override it.
func (c *Config) fixed() []any {
	return []any{c.PublicURL, c.TLS.CertFile == "", c.DataDir, c.AccountsKeyEnv, c.Database, c.OpenFGA, c.NATS, c.RateLimits, c.Retention, c.ShutdownDelay, c.Hooks == nil}
}
