package service

import (
	"context"
	"crypto/tls"
	"log/slog"
	"time"

	"github.com/remit/remit/broker"
	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/upstream"
)

// surveyLimit is how long a start or a reload waits to learn of drift from slow upstreams.
const surveyLimit = 3 * time.Second

// loaded is all that comes from the config and can change while the service runs.
type loaded struct {
	rules       broker.Rules
	certificate tls.Certificate
	upstreams   *upstream.Pool
}

// load takes the pool of upstreams whose servers are to be kept, which is nil at the start.
func load(ctx context.Context, c *config.Config, log *slog.Logger, running *upstream.Pool) (l *loaded, err error) {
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
	if running == nil {
		l.upstreams = upstream.New(l.rules.Catalog, c.DataDir, log)
		l.upstreams.MaxProcesses = c.MaxProcesses
	} else {
		l.upstreams = running.Next(l.rules.Catalog, c.MaxProcesses)
	}
	l.rules.Upstreams = l.upstreams
	survey, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	l.upstreams.Refresh(survey)
	return l, nil
}

// AwaitServers returns once no upstream's command is still starting. A first start can take minutes.
func (s *Service) AwaitServers(ctx context.Context) { s.loaded.Load().upstreams.AwaitStarts(ctx) }

// Reload reads the config's file again: catalogs, policy, model, principals, oidc,
// webhooks, slack, max_processes and the certificate. On an error nothing changes.
func (s *Service) Reload(ctx context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	c, err := s.conf.Reread()
	if err != nil {
		return err
	}
	channels, err := s.prepareChannels(c)
	if err != nil {
		return err
	}
	old := s.loaded.Load()
	next, err := load(ctx, c, s.log, old.upstreams)
	if err != nil {
		return err
	}
	if err := s.Broker.Reload(ctx, next.rules); err != nil {
		next.upstreams.Retire()
		return err
	}
	s.loaded.Store(next)
	s.dispatcher.Use(channels)
	old.upstreams.Retire()
	return nil
}
