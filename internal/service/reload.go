package service

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"time"

	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/upstream"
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

func load(ctx context.Context, c *config.Config, log *slog.Logger) (l *loaded, err error) {
	l = &loaded{}
	l.rules, err = c.Rules(ctx)
	if err != nil {
		return nil, err
	}
	if c.TLS.CertFile != "" {
		l.certificate, err = tls.LoadX509KeyPair(c.TLS.CertFile, c.TLS.KeyFile)
		if err != nil {
			return nil, c.Locate(err, "tls")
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
	c, err := s.conf.Reread()
	if err != nil {
		return err
	}
	next, err := load(ctx, c, s.log)
	if err != nil {
		return err
	}
	next.upstreams.UseAccounts(s.accounts)
	if err := s.Broker.Reload(ctx, next.rules); err != nil {
		next.close()
		return err
	}
	next.gateway = s.loaded.Load().gateway
	next.watch()
	closeOld, closeNext := s.loaded.Load().close, next.close
	retire := time.AfterFunc(retireAfter, closeOld)
	next.close = func() {
		closeNext()
		if retire.Stop() {
			closeOld()
		}
	}
	s.loaded.Store(next)
	return nil
}
