package service

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/broker/auth"
	"github.com/remit/remit/internal/httpx"
)

// shutdownGrace is how long replies that are under way get to finish.
const shutdownGrace = 20 * time.Second

func (s *Service) listen() (err error) {
	s.listener, err = net.Listen("tcp", s.conf.Listen)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() { s.listener.Close() })
	s.URL = "http://" + s.listener.Addr().String()
	if s.tlsConfig() != nil {
		s.URL = "https://" + s.listener.Addr().String()
	} else if !httpx.OnLoopback(s.URL) && s.conf.PublicURL == "" {
		s.log.Warn("tokens will cross the network in clear; set tls, or public_url if a proxy in front has TLS")
	}
	return nil
}

// tlsConfig is nil without a certificate. A reload changes the one that it serves.
func (s *Service) tlsConfig() *tls.Config {
	if s.conf.TLS.CertFile == "" {
		return nil
	}
	return &tls.Config{MinVersion: tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &s.loaded.Load().certificate, nil }}
}

func (s *Service) serveHTTP(ctx context.Context) error {
	handler, flush, err := traced(ctx, s.Routes)
	if err != nil {
		return err
	}
	defer flush()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if s.conf.Card != nil {
		handler = whenIdle(handler, s.conf.Hooks.IdleLimit(), stop)
	}
	server, local := s.newServer(handler, s.tlsConfig()), s.newServer(handler, nil)
	failed := make(chan error, 2)
	go func() {
		if server.TLSConfig != nil {
			failed <- server.ServeTLS(s.listener, "", "")
		} else {
			failed <- server.Serve(s.listener)
		}
	}()
	if s.socket != nil {
		go func() { failed <- local.Serve(s.socket) }()
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.log.Info("stopping")
	s.Broker.Drain()
	time.Sleep(time.Duration(s.conf.ShutdownDelay))
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	var group errgroup.Group
	group.Go(func() error { return shutDown(grace, server) })
	group.Go(func() error { return shutDown(grace, local) })
	return group.Wait()
}

func (s *Service) newServer(handler http.Handler, secure *tls.Config) *http.Server {
	server := &http.Server{
		Handler: handler, TLSConfig: secure, Protocols: &http.Protocols{}, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context { return auth.From(ctx, conn.RemoteAddr()) },
	}
	// Envoy speaks gRPC to this port, with or without TLS.
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetHTTP2(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	return server
}

// shutDown lets the replies that are under way finish until the grace is over.
func shutDown(grace context.Context, server *http.Server) error {
	if err := server.Shutdown(grace); errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return nil
}
