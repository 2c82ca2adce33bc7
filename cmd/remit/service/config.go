package service

import (
	"cmp"
	"net"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/remit/remit/grants"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/catalog"
	"github.com/remit/remit/grants/document"
	"github.com/remit/remit/intent"
)

// Config is remit.yaml.
type Config struct {
	Listen string `json:"listen"`
	// PublicURL is how others reach the service, when a proxy stands in front of it.
	PublicURL string             `json:"public_url"`
	DataDir   string             `json:"data_dir"`
	Catalogs  canon.List[string] `json:"catalogs"`
	Model     intent.Config      `json:"model"`
	NATS      struct {
		Listen string `json:"listen"`
	} `json:"nats"`
	Principals []Principal   `json:"principals"`
	Policy     grants.Policy `json:"policy"`

	doc *document.Document
}

// LoadConfig reads a config and fills in its defaults. An error names the file and the line.
func LoadConfig(path string) (*Config, error) {
	doc, err := document.Open(path)
	if err != nil {
		return nil, err
	}
	c := &Config{doc: doc}
	if err := doc.Decode(c); err != nil {
		return nil, err
	}
	c.Listen, c.NATS.Listen = cmp.Or(c.Listen, "127.0.0.1:8080"), cmp.Or(c.NATS.Listen, "127.0.0.1:4222")
	c.DataDir = c.resolve(cmp.Or(c.DataDir, "data"))
	return c, doc.Locate(cmp.Or(validAddress(c.Listen, "listen"), validAddress(c.NATS.Listen, "nats", "listen"), c.settlePublicURL(), c.validatePrincipals()))
}

func (c *Config) settlePublicURL() error {
	c.PublicURL = strings.TrimSuffix(c.PublicURL, "/")
	if u, err := url.Parse(c.PublicURL); c.PublicURL != "" && (err != nil || u.Host == "" || c.PublicURL != "https://"+u.Host && c.PublicURL != "http://"+u.Host) {
		return canon.At([]any{"public_url"}, "must be a scheme and a host with no path, such as https://remit.example.com")
	}
	return nil
}

// resolve reads a relative path from the config's folder.
func (c *Config) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.doc.Name), path)
}

func validAddress(address string, path ...any) error {
	_, port, _ := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return canon.At(path, "%.80q is not a host and a port, such as 127.0.0.1:8080", address)
	}
	return nil
}

// Ceilings checks the policy against the catalog.
func (c *Config) Ceilings(cat *catalog.Catalog) (*grants.Ceilings, error) {
	ceilings, err := c.Policy.Compile(cat)
	return ceilings, c.doc.Locate(canon.Within(err, "policy"))
}

// Planner makes the planner for the config's model.
func (c *Config) Planner(cat *catalog.Catalog) (*intent.Planner, error) {
	planner, err := intent.New(c.Model, cat)
	return planner, c.doc.Locate(canon.Within(err, "model"))
}
