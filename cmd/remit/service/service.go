// Package service wires a config into a running Remit: SQLite, OpenFGA, NATS,
// the broker and its HTTP API, all in one process.
package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/api"
	"github.com/remit/remit/api/envoy"
	"github.com/remit/remit/api/gateway"
	"github.com/remit/remit/approvals"
	"github.com/remit/remit/broker"
	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/broker/store"
	"github.com/remit/remit/broker/upstream"
	"github.com/remit/remit/grants/fga"
)

// shutdownGrace is how long replies that are under way get to finish.
const shutdownGrace = 5 * time.Second

// surveyLimit is how long the start waits to learn of drift from slow upstreams.
const surveyLimit = 3 * time.Second

// Service is an opened Remit. It listens from [Open] on, and answers during [Service.Run].
type Service struct {
	Broker *broker.Broker
	Routes *chi.Mux
	// URL and NATSURL are where clients connect.
	URL, NATSURL string

	log      *slog.Logger
	listener net.Listener
	workers  []func(context.Context) error
	closers  []func()
}

// Open checks everything in the config and takes the data folder. Adjust, unless
// nil, may replace the broker's parts before they are used.
func Open(ctx context.Context, c *Config, log *slog.Logger, adjust func(*broker.Parts)) (*Service, error) {
	s := &Service{log: log}
	if err := s.open(ctx, c, adjust); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Service) open(ctx context.Context, c *Config, adjust func(*broker.Parts)) (err error) {
	parts := broker.Parts{Now: time.Now, Log: s.log}
	if parts.Catalog, err = c.LoadCatalog(ctx); err != nil {
		return err
	}
	if parts.Ceilings, err = c.Ceilings(parts.Catalog); err != nil {
		return err
	}
	if parts.Planner, err = c.Planner(parts.Catalog); err != nil {
		return err
	}
	if err := s.openData(ctx, c, &parts); err != nil {
		return err
	}
	upstreams := upstream.New(parts.Catalog, s.log)
	parts.Upstreams, s.closers = upstreams, append(s.closers, upstreams.Close)
	survey, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	upstreams.Refresh(survey)
	if adjust != nil {
		adjust(&parts)
	}
	s.Broker = broker.New(parts)
	if err := s.Broker.ReconcileStanding(ctx); err != nil {
		return fmt.Errorf("grant the standing tools: %w", err)
	}
	if s.listener, err = net.Listen("tcp", c.Listen); err != nil {
		return err
	}
	s.closers = append(s.closers, func() { s.listener.Close() })
	s.URL, s.Routes = "http://"+s.listener.Addr().String(), api.New(s.Broker, c.PublicURL, s.log)
	s.Routes.Handle("/mcp", gateway.New(s.Broker, parts.Catalog, upstreams, s.log))
	s.Routes.Handle(envoy.Path, envoy.New(s.Broker, s.log))
	s.workers = append(s.workers, s.serveHTTP, s.Broker.Run, upstreams.Run)
	return s.openNATS(ctx, c, parts.Principals.Names(auth.Observer))
}

func (s *Service) openData(ctx context.Context, c *Config, parts *broker.Parts) error {
	if err := os.MkdirAll(c.DataDir, 0o700); err != nil {
		return err
	}
	// Tasks and tuples are served from memory, so a second process would be wrong.
	lock := flock.New(filepath.Join(c.DataDir, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another Remit is using %s", c.DataDir)
	}
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { lock.Close() })
	if parts.Principals, err = c.registry(); err != nil {
		return err
	}
	record, err := store.Open(ctx, c.DataDir)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { record.Close() })
	tuples, err := fga.Embed(ctx, c.DataDir)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, tuples.Close)
	parts.Store, parts.Tuples = record, tuples
	return nil
}

func (s *Service) openNATS(ctx context.Context, c *Config, observers []string) error {
	server, err := approvals.Embed(s.Broker, c.NATS.Listen, c.DataDir, s.log)
	if err != nil {
		return err
	}
	s.closers, s.NATSURL = append(s.closers, server.Close), server.URL()
	conn, err := server.Connect()
	if err != nil {
		return err
	}
	s.closers = append(s.closers, conn.Close)
	publisher, err := approvals.NewPublisher(ctx, s.Broker, conn, s.log)
	if err != nil {
		return fmt.Errorf("make the stream of events: %w", err)
	}
	listener, err := approvals.NewListener(s.Broker, conn, observers, s.log)
	if err != nil {
		return err
	}
	s.workers = append(s.workers, publisher.Run, listener.Run)
	return nil
}

// Run serves until the context ends.
func (s *Service) Run(ctx context.Context) error {
	s.log.Info("serving", "url", s.URL, "nats", s.NATSURL)
	group, ctx := errgroup.WithContext(ctx)
	for _, work := range s.workers {
		group.Go(func() error { return work(ctx) })
	}
	return group.Wait()
}

func (s *Service) serveHTTP(ctx context.Context) error {
	server := &http.Server{
		Handler: s.Routes, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		// Requests that wait for a verdict or stream events end with the service.
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	// Envoy speaks gRPC to this port, with or without TLS.
	server.Protocols = &http.Protocols{}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetHTTP2(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return nil
}

// Close releases everything, once Run has returned.
func (s *Service) Close() {
	for _, release := range slices.Backward(s.closers) {
		release()
	}
	s.closers = nil
}
