// Package service wires a config into a running Remit: its database, OpenFGA and
// NATS, embedded or not, and the broker with its interfaces.
package service

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/api"
	"github.com/remit/remit/api/envoy"
	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/api/hook"
	"github.com/remit/remit/api/status"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/approvals/slack"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/accounts"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/internal/config"
)

// Service is an opened Remit. It listens from [Open] on, and answers during [Service.Run].
type Service struct {
	Broker *broker.Broker
	Routes *chi.Mux
	Hooks  *hook.Handler
	// URL and NATSURL are where clients connect. NATSURL is empty for an external server.
	URL, NATSURL string

	conf     *config.Config
	log      *slog.Logger
	listener net.Listener
	// socket is nil without hooks.
	socket   *net.UnixListener
	accounts *accounts.Keeper
	// dispatcher serves the channels, which a reload makes anew.
	dispatcher *approvals.Dispatcher
	slackParts slack.Parts
	// loaded is what a reload replaces.
	loaded    atomic.Pointer[loaded]
	reloading sync.Mutex
	workers   []func(context.Context) error
	closers   []func()
}

// Open checks everything in the config and takes the data folder. Adjust, unless
// nil, may replace the broker's parts before they are used.
func Open(ctx context.Context, c *config.Config, log *slog.Logger, adjust func(*broker.Parts)) (*Service, error) {
	s := &Service{conf: c, log: log}
	if err := s.open(ctx, c, adjust); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Service) open(ctx context.Context, c *config.Config, adjust func(*broker.Parts)) error {
	unlock, err := Lock(c)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, unlock)
	if err := s.claimFolder(); err != nil {
		return err
	}
	first, err := load(ctx, c, s.log, nil)
	if err != nil {
		return err
	}
	s.loaded.Store(first)
	if names := first.rules.Principals.WithShortTokens(); len(names) > 0 {
		s.log.Warn("a short token can be guessed, and guesses can lock its holder out; use a long random one",
			"principals", names, "characters", auth.LongToken)
	}
	s.closers = append(s.closers, first.upstreams.Close)
	parts := broker.Parts{UserType: cmp.Or(c.OpenFGA.UserType, "user"), Rates: c.RateLimits,
		Retention: time.Duration(c.Retention), Now: time.Now, Log: s.log}
	if err := s.openData(ctx, c, &parts); err != nil {
		return err
	}
	if adjust != nil {
		adjust(&parts)
	}
	s.openAccounts(ctx, &parts)
	s.Broker, err = broker.Open(ctx, parts, first.rules)
	if err != nil {
		return err
	}
	if err := s.listen(); err != nil {
		return err
	}
	s.Routes = api.New(s.Broker, c.PublicURL, s.log)
	mcp := gateway.New(s.Broker, s.log)
	s.Routes.Handle("/mcp", mcp)
	s.Routes.Handle("/mcp/", mcp)
	s.Routes.Handle(envoy.Path, envoy.New(s.Broker, s.log))
	s.Hooks = hook.New(s.Broker, cmp.Or(c.PublicURL, s.URL), s.log)
	s.Routes.Method(http.MethodPost, hook.Route, s.Hooks)
	s.mountConsole(parts.Now)
	s.mountAccounts()
	s.workers = append(s.workers, s.Broker.Run, first.upstreams.Run)
	if err := s.openChannels(parts); err != nil {
		return err
	}
	if err := s.openNATS(ctx, c); err != nil {
		return err
	}
	return s.listenForHooks() // It comes last, since whoever starts the service takes it for success.
}

func (s *Service) openData(ctx context.Context, c *config.Config, parts *broker.Parts) error {
	record, err := OpenStore(ctx, c)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() {
		if err := record.Close(); err != nil {
			s.log.Error("the database did not close cleanly; keep its files together", "error", err)
		}
	})
	tuples, err := OpenTuples(ctx, c, record)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, tuples.Close)
	parts.Store, parts.Tuples, parts.StoreID = record, tuples, tuples.StoreID
	return nil
}

func (s *Service) openNATS(ctx context.Context, c *config.Config) error {
	conn, err := s.connectNATS(c)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, conn.Close)
	publisher := Publisher(c, approvals.Publisher{Broker: s.Broker, Conn: conn, Log: s.log})
	if c.NATS.URL == "" { // An external server may be down; Run then makes the stream.
		if _, _, err := publisher.Prepare(ctx); err != nil {
			return fmt.Errorf("make the stream of events: %w", err)
		}
	}
	listener, err := approvals.NewListener(s.Broker, conn, s.log, status.Logged)
	if err != nil {
		return err
	}
	s.workers = append(s.workers, publisher.Run, listener.Run)
	return nil
}

func (s *Service) connectNATS(c *config.Config) (*approvals.Conn, error) {
	if c.NATS.URL != "" {
		return ConnectNATS(c, func(err error) { s.log.Warn("NATS", "error", err) })
	}
	server, err := approvals.Embed(s.Broker, c.NATS.Listen, c.DataDir, s.tlsConfig(), s.log)
	if err != nil {
		return nil, err
	}
	s.closers, s.workers, s.NATSURL = append(s.closers, server.Close), append(s.workers, server.Run), server.URL()
	return server.Connect()
}

// Run serves until the context ends, and then until the requests under way are answered.
func (s *Service) Run(ctx context.Context) error {
	s.log.Info("serving", "url", s.URL, "nats", s.NATSURL)
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	var group errgroup.Group
	for _, work := range s.workers {
		group.Go(func() error { return work(working) })
	}
	err := s.serveHTTP(ctx)
	stop()
	return cmp.Or(err, group.Wait())
}

// Close releases everything, once Run has returned.
func (s *Service) Close() {
	for _, release := range slices.Backward(s.closers) {
		release()
	}
	s.closers = nil
}
