// Package config reads remit.yaml, and all that it names: secrets, principals, catalogs and the policy.
package config

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/intent"
	"github.com/remit/remit/internal/document"
	"github.com/remit/remit/internal/hookclient"
	"github.com/remit/remit/internal/httpx"
	"github.com/remit/remit/internal/located"
	"github.com/remit/remit/internal/upstream"
)

// Config is remit.yaml.
type Config struct {
	Listen string `json:"listen"`
	// PublicURL is how others reach the service, when a proxy stands in front of it.
	PublicURL string  `json:"public_url"`
	TLS       KeyPair `json:"tls"`
	DataDir   string  `json:"data_dir"`
	// AccountsKeyEnv names the variable with the key that seals users' accounts, in place of the data folder's.
	AccountsKeyEnv string `json:"accounts_key_env"`

	Catalogs   canon.List[string] `json:"catalogs"`
	Model      intent.Config      `json:"model"`
	Principals []Principal        `json:"principals"`
	OIDC       *auth.OIDC         `json:"oidc"`
	Policy     grants.Policy      `json:"policy"`
	Hooks      *Hooks             `json:"hooks"`

	Webhooks []Webhook `json:"webhooks"`
	Slack    *Slack    `json:"slack"`

	Database Database `json:"database"`
	OpenFGA  OpenFGA  `json:"openfga"`
	NATS     NATS     `json:"nats"`

	RateLimits broker.Rates   `json:"rate_limits"`
	Retention  canon.Duration `json:"retention"`
	// MaxProcesses bounds the processes of all upstream servers.
	MaxProcesses int `json:"max_processes"`
	// ShutdownDelay is how long a stopping service goes on answering while it is not ready.
	ShutdownDelay canon.Duration `json:"shutdown_delay"`

	// Card is set in a service that was started on demand.
	Card *hookclient.Card `json:"-"`

	doc *document.Document
}

// KeyPair names a certificate and its key.
type KeyPair struct {
	CertFile string `json:"cert_file"`
	KeyFile  string `json:"key_file"`
}

const defaultRetention = 90 * 24 * time.Hour

// Load reads a config and fills in its defaults. An error names the file and the line.
func Load(path string) (*Config, error) {
	doc, err := document.Open(path)
	if err != nil {
		return nil, err
	}
	return fromDocument(doc)
}

// Parse is [Load] for a text that is not yet in its file.
func Parse(path string, text []byte) (*Config, error) {
	doc, err := document.Read(path, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	return fromDocument(doc)
}

func fromDocument(doc *document.Document) (*Config, error) {
	c := &Config{doc: doc, RateLimits: broker.DefaultRates, MaxProcesses: upstream.DefaultMaxProcesses}
	if err := doc.Decode(c); err != nil {
		return nil, err
	}
	if err := doc.RequireValues(isLimit); err != nil {
		return nil, err
	}
	c.Listen, c.DataDir = cmp.Or(c.Listen, "127.0.0.1:8080"), cmp.Or(c.DataDir, "data")
	c.Retention, c.PublicURL = canon.Duration(c.Retention.Or(defaultRetention)), strings.TrimSuffix(c.PublicURL, "/")
	for _, file := range []*string{&c.DataDir, &c.TLS.CertFile, &c.TLS.KeyFile, &c.NATS.CredentialsFile, &c.NATS.CAFile, &c.NATS.CertFile, &c.NATS.KeyFile} {
		*file = c.resolve(*file)
	}
	return c, doc.Locate(cmp.Or(validAddress(c.Listen, "listen"), c.validate(), c.validatePrincipals(), c.validateOIDC(), c.validateChannels(),
		located.Within(c.Database.validate(), "database"), located.Within(c.OpenFGA.validate(), "openfga"), located.Within(c.NATS.validate(), "nats")))
}

// isLimit reports whether a place in the config bounds or protects something, so that
// a key with no value there must not pass for one that was left out.
func isLimit(place jsontext.Pointer) bool {
	keys := slices.Collect(place.Tokens())
	switch {
	case len(keys) < 2:
		return false
	case keys[0] == "policy":
		namesAgent := len(keys) == 3 && keys[1] == "agents"
		return !namesAgent
	case keys[0] == "webhooks":
		return slices.Contains(keys, "types")
	case keys[0] == "oidc":
		return strings.HasPrefix(keys[1], "allowed_")
	default:
		return slices.Contains([]string{"principals", "rate_limits", "tls"}, keys[0])
	}
}

func (c *Config) validate() error {
	u, err := url.Parse(c.PublicURL)
	switch r := c.RateLimits; {
	case c.PublicURL != "" && (err != nil || c.PublicURL != "https://"+u.Host && c.PublicURL != "http://"+u.Host):
		return located.At([]any{"public_url"}, "must be a scheme and a host with no path, such as https://remit.example.com")
	case (c.TLS.CertFile == "") != (c.TLS.KeyFile == ""):
		return located.At([]any{"tls"}, "give both cert_file and key_file")
	case min(r.FailedSignIns, r.Plans, r.Tasks, r.Checks) < 0:
		return located.At([]any{"rate_limits"}, "each is a number a minute, or 0 for no limit")
	case c.MaxProcesses < 1:
		return located.At([]any{"max_processes"}, "must be at least 1")
	case time.Duration(c.Retention) < time.Hour:
		return located.At([]any{"retention"}, "must be at least 1h")
	}
	return nil
}

func (c *Config) validateOIDC() error {
	if c.OIDC == nil {
		return nil
	}
	if u, err := url.Parse(c.OIDC.Issuer); err != nil || u.Scheme != "https" && (u.Scheme != "http" || !httpx.OnLoopback(c.OIDC.Issuer)) {
		return located.At([]any{"oidc", "issuer"}, "must be an https URL")
	}
	if c.OIDC.ClientID == "" {
		return located.At([]any{"oidc"}, "client_id is required")
	}
	for i, domain := range c.OIDC.AllowedDomains {
		if name := strings.TrimPrefix(domain, "@"); name == "" || strings.ContainsAny(name, "@*/, ") {
			return located.At([]any{"oidc", "allowed_domains", i}, "%.80q is not a domain, such as example.com; list each subdomain too", domain)
		}
	}
	return nil
}

// resolve reads a relative path from the config's folder. It keeps "".
func (c *Config) resolve(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.doc.Name), path)
}

// Secret reads the variable that a key names. With no name it gives "".
func (c *Config) Secret(variable string, key ...any) (string, error) {
	value := strings.TrimSpace(os.Getenv(variable))
	if variable != "" && value == "" {
		return "", c.doc.Locate(located.At(key, "the variable %s is not set", variable))
	}
	return value, nil
}

// URL is where a client on this machine finds the service.
func (c *Config) URL() string {
	host, port, _ := net.SplitHostPort(c.Listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	if c.TLS.CertFile != "" {
		return cmp.Or(c.PublicURL, "https://"+net.JoinHostPort(host, port))
	}
	return "http://" + net.JoinHostPort(host, port)
}

func validAddress(address string, path ...any) error {
	_, port, _ := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return located.At(path, "%.80q is not a host and a port, such as 127.0.0.1:8080", address)
	}
	return nil
}

// Ceilings checks the policy against the catalog.
func (c *Config) Ceilings(cat *catalog.Catalog) (*grants.Ceilings, error) {
	ceilings, err := c.Policy.Compile(cat)
	return ceilings, c.Locate(err, "policy")
}

// Planner makes the planner for the config's model.
func (c *Config) Planner(cat *catalog.Catalog) (*intent.Planner, error) {
	planner, err := intent.New(c.Model, cat)
	return planner, c.Locate(err, "model")
}

// Locate places an error at a key of the config's file, so that it names the line. It keeps nil.
func (c *Config) Locate(err error, key ...any) error {
	return c.doc.Locate(located.Within(err, key...))
}
