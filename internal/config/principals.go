package config

import (
	"cmp"
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/internal/document"
	"github.com/remit/remit/internal/located"
)

// Principal is a caller as the config lists it.
type Principal struct {
	Name     string    `json:"name"`
	Role     auth.Role `json:"role"`
	TokenEnv string    `json:"token_env"`
	// TokenFile is read again on a reload, which a variable cannot be.
	TokenFile string   `json:"token_file"`
	Agents    []string `json:"agents"`
}

// Credential is a caller with its token, which is empty when that cannot be read.
type Credential struct {
	Name  string    `json:"name"`
	Role  auth.Role `json:"role"`
	Token string    `json:"token"`

	agents []string
}

func (c *Config) validatePrincipals() error {
	for i, p := range c.Principals {
		if p.Name == "" || p.Role == "" || (p.TokenEnv == "") == (p.TokenFile == "") {
			return located.At([]any{"principals", i}, "a principal needs a name, a role, and a token_env or a token_file")
		}
		if p.Agents != nil && (p.Role != auth.Orchestrator || len(p.Agents) == 0) {
			return located.At([]any{"principals", i, "agents"}, "must list the agents that an orchestrator may start")
		}
	}
	return nil
}

// TokenFile is where the tokens are kept when the config lists no principals.
func (c *Config) TokenFile() string { return filepath.Join(c.DataDir, "tokens.json") }

// Credentials gives the configured principals, or else those that the first start made.
func (c *Config) Credentials() ([]Credential, error) {
	var all []Credential
	for i, p := range c.Principals {
		token, _ := c.token(p, i) // A command needs only its own.
		all = append(all, Credential{p.Name, p.Role, token, p.Agents})
	}
	if all != nil {
		return all, nil
	}
	doc, err := document.Open(c.TokenFile())
	if err == nil {
		err = doc.Decode(&all)
	}
	return all, err
}

func (c *Config) token(p Principal, i int) (string, error) {
	if p.TokenFile == "" {
		return c.Secret(p.TokenEnv, "principals", i, "token_env")
	}
	data, err := os.ReadFile(c.resolve(p.TokenFile))
	return strings.Trim(string(data), "\ufeff \t\r\n"), c.Locate(err, "principals", i, "token_file")
}

func (c *Config) registry() (*auth.Registry, error) {
	all, err := c.Credentials()
	if errors.Is(err, fs.ErrNotExist) {
		// The approver is whoever runs the service.
		all, err = c.issue([]Credential{{Name: "orchestrator", Role: auth.Orchestrator}, {Name: LocalUser(), Role: auth.Approver},
			{Name: "observer", Role: auth.Observer}, {Name: "admin", Role: auth.Admin}})
	}
	if err != nil {
		return nil, err
	}
	registry := &auth.Registry{}
	for i, one := range all {
		err := registry.Add(auth.Principal{Name: one.Name, Role: one.Role, Agents: one.agents}, one.Token)
		switch {
		case err == nil:
		case len(c.Principals) == 0:
			return nil, &fs.PathError{Op: "read", Path: c.TokenFile(), Err: err}
		default:
			_, unread := c.token(c.Principals[i], i)
			return nil, cmp.Or(unread, c.doc.Locate(located.Within(err, "principals", i)))
		}
	}
	return registry, nil
}

// RotateTokens gives each principal in the file of tokens a new one.
func (c *Config) RotateTokens() error {
	all, err := c.Credentials()
	if err == nil {
		_, err = c.issue(all)
	}
	return err
}

func (c *Config) issue(all []Credential) ([]Credential, error) {
	for i := range all {
		all[i].Token = rand.Text()
	}
	data, err := json.Marshal(all, jsontext.WithIndent("  "))
	if err != nil {
		return nil, err
	}
	return all, renameio.WriteFile(c.TokenFile(), append(data, '\n'), 0o600)
}

// LocalUser names whoever runs this program.
func LocalUser() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return cmp.Or(os.Getenv("USER"), "user")
}
