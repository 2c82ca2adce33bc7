package service

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/renameio/v2"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/document"
)

// Principal is a caller as the config lists it.
type Principal struct {
	Name     string    `json:"name"`
	Role     auth.Role `json:"role"`
	TokenEnv string    `json:"token_env"`
	Agents   []string  `json:"agents"`
}

// Credential is a caller with its token, which is empty when its variable is unset.
type Credential struct {
	Name  string    `json:"name"`
	Role  auth.Role `json:"role"`
	Token string    `json:"token"`

	agents []string
}

func (c *Config) validatePrincipals() error {
	for i, p := range c.Principals {
		if p.Name == "" || p.Role == "" || p.TokenEnv == "" {
			return canon.At([]any{"principals", i}, "a principal needs a name, a role and a token_env")
		}
		if p.Agents != nil && (p.Role != auth.Orchestrator || len(p.Agents) == 0) {
			return canon.At([]any{"principals", i, "agents"}, "must list the agents that an orchestrator may start")
		}
	}
	return nil
}

// TokenFile is where the tokens are kept when the config lists no principals.
func (c *Config) TokenFile() string { return filepath.Join(c.DataDir, "tokens.json") }

// Credentials gives the configured principals, or else those that the first start made.
func (c *Config) Credentials() ([]Credential, error) {
	var all []Credential
	for _, p := range c.Principals {
		all = append(all, Credential{p.Name, p.Role, strings.TrimSpace(os.Getenv(p.TokenEnv)), p.Agents})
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

func (c *Config) registry() (*auth.Registry, error) {
	all, err := c.Credentials()
	if errors.Is(err, fs.ErrNotExist) {
		all, err = c.makeTokens()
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
		case one.Token == "":
			return nil, c.doc.Locate(canon.At([]any{"principals", i, "token_env"}, "the variable %s is not set", c.Principals[i].TokenEnv))
		default:
			return nil, c.doc.Locate(canon.Within(err, "principals", i))
		}
	}
	return registry, nil
}

// makeTokens gives each role a token. The approver is whoever runs the service.
func (c *Config) makeTokens() ([]Credential, error) {
	all := []Credential{{Name: "orchestrator", Role: auth.Orchestrator}, {Name: LocalUser(), Role: auth.Approver},
		{Name: "observer", Role: auth.Observer}, {Name: "admin", Role: auth.Admin}}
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
