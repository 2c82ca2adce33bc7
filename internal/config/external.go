package config

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/remit/remit/internal/httpx"
	"github.com/remit/remit/internal/located"
)

// Database chooses PostgreSQL. Left empty, SQLite is embedded.
type Database struct {
	URL    string `json:"url"`
	URLEnv string `json:"url_env"`
}

func (d Database) validate() error {
	if d.URL != "" && d.URLEnv != "" {
		return errors.New("give url or url_env, not both")
	}
	return nil
}

// External reports whether the database is PostgreSQL.
func (d Database) External() bool { return d != Database{} }

// OpenFGA chooses a server. Left empty, the engine is embedded, on Remit's own database.
type OpenFGA struct {
	URL     string `json:"url"`
	StoreID string `json:"store_id"`
	// Store names the store in place of StoreID. It is made if it is not there.
	Store    string `json:"store"`
	ModelID  string `json:"model_id"`
	UserType string `json:"user_type"`

	TokenEnv        string `json:"token_env"`
	ClientID        string `json:"client_id"`
	ClientSecretEnv string `json:"client_secret_env"`
	TokenIssuer     string `json:"token_issuer"`
	Audience        string `json:"audience"`
	Scopes          string `json:"scopes"`
}

func (o OpenFGA) validate() error {
	switch {
	case o == OpenFGA{}:
	case o.URL == "" || (o.StoreID == "") == (o.Store == ""):
		return errors.New("give url, and store_id or a name in store")
	case o.TokenEnv != "" && o.ClientID != "":
		return errors.New("give token_env or client credentials, not both")
	case o.ClientID != "" && (o.ClientSecretEnv == "" || o.TokenIssuer == ""):
		return errors.New("client_id needs client_secret_env and token_issuer")
	case o.TokenEnv == "" && o.ClientID == "" && !httpx.OnLoopback(o.URL):
		return located.At([]any{"url"}, "whoever reaches an OpenFGA with no credentials can write tuples, so give token_env or client_id, or use loopback")
	}
	return nil
}

// NATS has the embedded server listen, or else chooses another.
type NATS struct {
	Listen string `json:"listen"`

	URL             string `json:"url"`
	TokenEnv        string `json:"token_env"`
	User            string `json:"user"`
	PasswordEnv     string `json:"password_env"`
	CredentialsFile string `json:"credentials_file"`
	CAFile          string `json:"ca_file"`
	KeyPair         `json:",embed"`
	StreamReplicas  int `json:"stream_replicas"`
}

// validate also fills in where the embedded server listens.
func (n *NATS) validate() error {
	open := func(address string) bool {
		u, err := url.Parse(strings.TrimSpace(address))
		return err != nil || u.User == nil && !httpx.OnLoopback(u.String())
	}
	switch {
	case *n == NATS{Listen: n.Listen}:
		n.Listen = cmp.Or(n.Listen, "127.0.0.1:4222")
		return validAddress(n.Listen, "listen")
	case n.URL == "" || n.Listen != "":
		return errors.New("give either listen, or url with its credentials")
	case cmp.Or(n.TokenEnv, n.PasswordEnv, n.CredentialsFile, n.CertFile) == "" && slices.ContainsFunc(strings.Split(n.URL, ","), open):
		return located.At([]any{"url"}, "whoever reaches a NATS with no credentials can read approvers' tokens, "+
			"so give credentials_file, token_env, user and password_env, or cert_file; or use loopback")
	}
	return nil
}
