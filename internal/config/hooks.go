package config

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/grants/canon"
)

// Hooks turns on the guarding of one person's coding agents on this machine.
type Hooks struct {
	// User is that person. The default is whoever runs the service.
	User string `json:"user"`
	// Commands may run in any workspace without a question.
	Commands canon.List[string] `json:"commands"`
	// Wait is how long a call waits for a verdict in the console.
	Wait canon.Duration `json:"wait"`
}

// HookTokenFile is where the hooks' credential is kept.
func (c *Config) HookTokenFile() string { return filepath.Join(c.DataDir, "hook-token") }

// addHooks gives the rules what coding agents need, and makes the hooks' credential at its first use.
func (c *Config) addHooks(rules *broker.Rules) error {
	if c.Hooks == nil {
		return nil
	}
	token, err := os.ReadFile(c.HookTokenFile())
	if errors.Is(err, fs.ErrNotExist) {
		token = []byte(rand.Text())
		err = renameio.WriteFile(c.HookTokenFile(), token, 0o600)
	}
	home, noHome := os.UserHomeDir()
	if err := cmp.Or(err, noHome); err != nil {
		return err
	}
	rules.Hooks = &broker.Hooks{Home: realPath(home), DataFolder: realPath(c.DataDir), Commands: c.Hooks.Commands, Wait: time.Duration(c.Hooks.Wait)}
	return rules.Principals.Add(auth.Principal{Name: cmp.Or(c.Hooks.User, LocalUser()), Role: auth.Hook}, strings.TrimSpace(string(token)))
}
