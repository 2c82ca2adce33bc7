package config

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/internal/hookclient"
	"github.com/remit/remit/internal/hostsetup"
	"github.com/remit/remit/internal/shell"
)

// Hooks turns on the guarding of one person's coding agents on this machine.
type Hooks struct {
	// User is that person. The default is whoever runs the service.
	User string `json:"user"`
	// Commands may run in any workspace without a question.
	Commands canon.List[string] `json:"commands"`
	// Wait is how long a call waits for a verdict in the console.
	Wait canon.Duration `json:"wait"`
	// Idle is how long a service that was started on demand runs on without a request.
	Idle canon.Duration `json:"idle"`
}

// IdleLimit is Idle with its default.
func (h *Hooks) IdleLimit() time.Duration { return h.Idle.Or(4 * time.Hour) }

// commands writes the operator's commands as a check has them, so that quotes and spaces do not count.
func (h *Hooks) commands(home string) (normal []string) {
	for _, line := range h.Commands {
		for _, call := range shell.Calls(line, shell.Place{Folder: home, Home: home, Disk: os.DirFS("/")}) {
			normal = append(normal, call.Commands...)
		}
	}
	return normal
}

// Path gives the absolute path of the config's file.
func (c *Config) Path() string { return absolutePath(c.doc.Name) }

// HookFolder is the data folder, in which hooks find the service.
func (c *Config) HookFolder() hookclient.Folder { return hookclient.Folder(absolutePath(c.DataDir)) }

// hookFiles gives all else that decides whether a hook runs and who answers it. The socket lies in the data folder.
func (c *Config) hookFiles() []string {
	if c.Hooks == nil {
		return nil
	}
	// What cannot be found is empty, and is left out by the caller.
	program, _ := os.Executable()
	own := append(hostsetup.GuardedFiles(), program)
	if folder, err := hookclient.UserFolder(); err == nil {
		own = append(own, folder)
	}
	return own
}

// addHooks gives the rules what coding agents need, and makes the hooks' credential at its first use.
func (c *Config) addHooks(rules *broker.Rules) error {
	if c.Hooks == nil {
		return nil
	}
	tokenFile := c.HookFolder().TokenFile()
	token, err := os.ReadFile(tokenFile)
	if errors.Is(err, fs.ErrNotExist) {
		token = []byte(rand.Text())
		err = renameio.WriteFile(tokenFile, token, 0o600)
	}
	home, noHome := os.UserHomeDir()
	if err := cmp.Or(err, noHome); err != nil {
		return err
	}
	rules.Hooks = &broker.Hooks{Home: realPath(home), DataFolder: realPath(c.DataDir), Commands: c.Hooks.commands(home), Wait: time.Duration(c.Hooks.Wait)}
	return rules.Principals.Add(auth.Principal{Name: cmp.Or(c.Hooks.User, LocalUser()), Role: auth.Hook}, strings.TrimSpace(string(token)))
}
