package service

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/api"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/fga"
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
	case o.TokenEnv == "" && o.ClientID == "" && !api.OnLoopback(o.URL):
		return canon.At([]any{"url"}, "whoever reaches an OpenFGA with no credentials can write tuples, so give token_env or client_id, or use loopback")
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

func (n *NATS) settle() error {
	open := func(address string) bool {
		u, err := url.Parse(strings.TrimSpace(address))
		return err != nil || u.User == nil && !api.OnLoopback(u.String())
	}
	switch {
	case *n == NATS{Listen: n.Listen}:
		n.Listen = cmp.Or(n.Listen, "127.0.0.1:4222")
		return validAddress(n.Listen, "listen")
	case n.URL == "" || n.Listen != "":
		return errors.New("give either listen, or url with its credentials")
	case cmp.Or(n.TokenEnv, n.PasswordEnv, n.CredentialsFile, n.CertFile) == "" && slices.ContainsFunc(strings.Split(n.URL, ","), open):
		return canon.At([]any{"url"}, "whoever reaches a NATS with no credentials can read approvers' tokens, "+
			"so give credentials_file, token_env, user and password_env, or cert_file; or use loopback")
	}
	return nil
}

func (c *Config) databaseURL() (string, error) {
	fromEnv, err := c.secret(c.Database.URLEnv, "database", "url_env")
	return cmp.Or(c.Database.URL, fromEnv), err
}

// OpenStore opens the config's database.
func (c *Config) OpenStore(ctx context.Context) (*store.Store, error) {
	if !c.Database.External() {
		return openSQLite(ctx, c.DataDir)
	}
	address, err := c.databaseURL()
	if err != nil {
		return nil, err
	}
	return store.OpenPostgres(ctx, address)
}

// OpenTuples opens the config's OpenFGA.
func (c *Config) OpenTuples(ctx context.Context, record *store.Store) (tuples *fga.Client, err error) {
	o := c.OpenFGA
	switch {
	case o.URL != "":
		token, noToken := c.secret(o.TokenEnv, "openfga", "token_env")
		secret, noSecret := c.secret(o.ClientSecretEnv, "openfga", "client_secret_env")
		if err := cmp.Or(noToken, noSecret); err != nil {
			return nil, err
		}
		tuples, err = fga.Connect(fga.Server{URL: o.URL, StoreID: o.StoreID, ModelID: o.ModelID, Token: token,
			ClientID: o.ClientID, ClientSecret: secret, Issuer: o.TokenIssuer, Audience: o.Audience, Scopes: o.Scopes})
		if err == nil && o.Store != "" {
			err = record.Alone(ctx, func() error { return tuples.UseStore(ctx, o.Store) })
		}
		return tuples, c.doc.Locate(canon.Within(err, "openfga"))
	case c.Database.External():
		address, _ := c.databaseURL() // The record was opened with it.
		err = record.Alone(ctx, func() (err error) {
			tuples, err = fga.EmbedPostgres(ctx, address)
			return err
		})
		return tuples, err
	default:
		return fga.EmbedSQLite(ctx, c.DataDir)
	}
}

// ConnectNATS connects to the config's external NATS.
func (c *Config) ConnectNATS(trouble func(error)) (*approvals.Conn, error) {
	n := c.NATS
	token, noToken := c.secret(n.TokenEnv, "nats", "token_env")
	password, noPassword := c.secret(n.PasswordEnv, "nats", "password_env")
	if err := cmp.Or(noToken, noPassword); err != nil {
		return nil, err
	}
	conn, err := approvals.External{URL: n.URL, Token: token, User: n.User, Password: password, CredentialsFile: n.CredentialsFile,
		CAFile: n.CAFile, CertFile: n.CertFile, KeyFile: n.KeyFile}.Connect(trouble)
	return conn, c.doc.Locate(canon.Within(err, "nats"))
}

// Publisher adds what the config says of the stream.
func (c *Config) Publisher(p approvals.Publisher) approvals.Publisher {
	p.Age, p.Replicas = min(approvals.MaxStreamAge, time.Duration(c.Retention)), c.NATS.StreamReplicas
	return p
}
