package service

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/grants/fga"
	"github.com/remit/remit/internal/config"
)

// Lock makes the data folder, and keeps other processes out of it until unlock is called. The
// embedded parts answer from memory, so they would miss what a second process wrote.
func Lock(c *config.Config) (unlock func(), err error) {
	if err := os.MkdirAll(c.DataDir, 0o700); err != nil || c.Database.External() && c.NATS.URL != "" {
		return func() {}, err
	}
	lock := flock.New(filepath.Join(c.DataDir, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another Remit is using %s", c.DataDir)
	}
	return func() { lock.Close() }, err
}

func databaseURL(c *config.Config) (string, error) {
	fromEnv, err := c.Secret(c.Database.URLEnv, "database", "url_env")
	return cmp.Or(c.Database.URL, fromEnv), err
}

// OpenStore opens the config's database.
func OpenStore(ctx context.Context, c *config.Config) (*store.Store, error) {
	if !c.Database.External() {
		return openSQLite(ctx, c.DataDir)
	}
	address, err := databaseURL(c)
	if err != nil {
		return nil, err
	}
	return store.OpenPostgres(ctx, address)
}

// OpenTuples opens the config's OpenFGA.
func OpenTuples(ctx context.Context, c *config.Config, record *store.Store) (tuples *fga.Client, err error) {
	o := c.OpenFGA
	switch {
	case o.URL != "":
		token, noToken := c.Secret(o.TokenEnv, "openfga", "token_env")
		secret, noSecret := c.Secret(o.ClientSecretEnv, "openfga", "client_secret_env")
		if err := cmp.Or(noToken, noSecret); err != nil {
			return nil, err
		}
		tuples, err = fga.Connect(fga.Server{URL: o.URL, StoreID: o.StoreID, ModelID: o.ModelID, Token: token,
			ClientID: o.ClientID, ClientSecret: secret, Issuer: o.TokenIssuer, Audience: o.Audience, Scopes: o.Scopes})
		if err == nil && o.Store != "" {
			err = record.Alone(ctx, func() error { return tuples.UseStore(ctx, o.Store) })
		}
		return tuples, c.Locate(err, "openfga")
	case c.Database.External():
		address, _ := databaseURL(c) // This cannot fail, because the record was opened with the same URL.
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
func ConnectNATS(c *config.Config, onError func(error)) (*approvals.Conn, error) {
	n := c.NATS
	token, noToken := c.Secret(n.TokenEnv, "nats", "token_env")
	password, noPassword := c.Secret(n.PasswordEnv, "nats", "password_env")
	if err := cmp.Or(noToken, noPassword); err != nil {
		return nil, err
	}
	conn, err := approvals.External{URL: n.URL, Token: token, User: n.User, Password: password, CredentialsFile: n.CredentialsFile,
		CAFile: n.CAFile, CertFile: n.CertFile, KeyFile: n.KeyFile}.Connect(onError)
	return conn, c.Locate(err, "nats")
}

// Publisher gives p with the stream's age and replicas set from the config.
func Publisher(c *config.Config, p approvals.Publisher) approvals.Publisher {
	p.Age = min(approvals.MaxStreamAge, time.Duration(c.Retention))
	p.Replicas = c.NATS.StreamReplicas
	return p
}
