package config

import (
	"path/filepath"

	"github.com/remit/remit/broker/accounts"
	"github.com/remit/remit/grants/catalog"
)

// AccountKeys says where the keys are that seal users' accounts.
func (c *Config) AccountKeys() *accounts.Keys {
	if c.AccountsKeyEnv != "" || c.Database.External() {
		return &accounts.Keys{Variable: c.AccountsKeyEnv}
	}
	return &accounts.Keys{File: filepath.Join(c.DataDir, "accounts.key")}
}

// checkAccountKeys fails when some catalog needs accounts, and none could be sealed.
func (c *Config) checkAccountKeys(cat *catalog.Catalog) error {
	if len(cat.Accounts()) == 0 {
		return nil
	}
	return c.Locate(c.AccountKeys().Check(), "accounts_key_env")
}
