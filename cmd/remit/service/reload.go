package service

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/upstream"
	"github.com/remit/remit/grants/canon"
	"github.com/remit/remit/grants/fga"
)

const (
	// surveyLimit is how long a start or a reload waits to learn of drift from slow upstreams.
	surveyLimit = 3 * time.Second
	// retireAfter lets the calls in flight end on the connections that a reload has replaced.
	retireAfter = 2 * time.Minute
)

// loaded is all that comes from the config and can change while the service runs.
type loaded struct {
	rules       broker.Rules
	certificate tls.Certificate
	upstreams   *upstream.Pool
	// gateway follows the broker's rules by itself, so each reload hands it on.
	gateway http.Handler
	// life ends with close, which also closes the one before it.
	life  context.Context
	close func()
}

// Rules checks all of the config that needs no server, and gives the rules less their upstreams.
func (c *Config) Rules(ctx context.Context) (rules broker.Rules, err error) {
	if rules.Catalog, err = c.LoadCatalog(ctx); err != nil {
		return rules, err
	}
	if c.OpenFGA.URL == "" && len(fga.Mapped(rules.Catalog)) > 0 {
		return rules, c.doc.Locate(canon.At([]any{"catalogs"}, "an argument is mapped to your own OpenFGA model, so openfga.url must name the server that has it"))
	}
	if rules.Ceilings, err = c.Ceilings(rules.Catalog); err != nil {
		return rules, err
	}
	if rules.Planner, err = c.Planner(rules.Catalog); err != nil {
		return rules, err
	}
	if rules.OIDC = c.OIDC; c.OIDC != nil {
		if _, err := c.secret(c.OIDC.ClientSecretEnv, "oidc", "client_secret_env"); err != nil {
			return rules, err
		}
	}
	rules.Principals, err = c.registry()
	return rules, err
}

func load(ctx context.Context, c *Config, log *slog.Logger) (l *loaded, err error) {
	l = &loaded{}
	if l.rules, err = c.Rules(ctx); err != nil {
		return nil, err
	}
	if c.TLS.CertFile != "" {
		if l.certificate, err = tls.LoadX509KeyPair(c.TLS.CertFile, c.TLS.KeyFile); err != nil {
			return nil, c.doc.Locate(canon.Within(err, "tls"))
		}
	}
	l.upstreams = upstream.New(l.rules.Catalog, c.DataDir, log)
	l.rules.Upstreams = l.upstreams
	life, end := context.WithCancel(context.Background())
	l.life, l.close = life, func() { end(); l.upstreams.Close() }
	survey, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	l.upstreams.Refresh(survey)
	return l, nil
}

// serve makes the gateway for the first config, and watches its upstreams.
func (l *loaded) serve(b *broker.Broker, log *slog.Logger) {
	l.gateway = gateway.New(b, log)
	l.watch()
}

// watch looks after the upstreams until close.
func (l *loaded) watch() {
	go l.upstreams.Run(l.life) //nolint:errcheck // It has no error.
}

// Reload reads the config's file again: catalogs, policy, model, principals, oidc
// and the certificate. On an error nothing changes.
func (s *Service) Reload(ctx context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	c, err := LoadConfig(s.config.doc.Name)
	if err != nil {
		return err
	}
	if !slices.Equal(c.fixed(), s.config.fixed()) {
		return errors.New("only catalogs, policy, model, principals, oidc and the certificate can change without a restart")
	}
	next, err := load(ctx, c, s.log)
	if err != nil {
		return err
	}
	if err := s.Broker.Reload(ctx, next.rules); err != nil {
		next.close()
		return err
	}
	next.gateway = s.loaded.Load().gateway
	next.watch()
	closeOld, closeNext := s.loaded.Load().close, next.close
	retire := time.AfterFunc(retireAfter, closeOld)
	next.close = func() {
		if closeNext(); retire.Stop() {
			closeOld()
		}
	}
	s.loaded.Store(next)
	return nil
}

// fixed lists what only a start reads. Listen is left out, since a flag may override it.
func (c *Config) fixed() []any {
	return []any{c.PublicURL, c.TLS.CertFile == "", c.DataDir, c.Database, c.OpenFGA, c.NATS, c.RateLimits, c.Retention, c.ShutdownDelay}
}
