package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/remit/remit/cmd/remit/service"
)

type serveCommand struct {
	Listen string `placeholder:"HOST:PORT" help:"Serve HTTP here, whatever the config says."`
}

func (c serveCommand) Run(ctx context.Context, g *globals) error {
	config, err := service.LoadConfig(g.Config)
	if err != nil {
		return err
	}
	if c.Listen != "" {
		config.Listen = c.Listen
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	if g.JSON {
		log = slog.New(slog.NewJSONHandler(visibleJSON{os.Stderr}, nil))
	}
	s, err := service.Open(ctx, config, log, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	if len(config.Principals) == 0 {
		log.Info("no principals are configured, so their tokens are in a file", "path", config.TokenFile())
	}
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	go func() {
		for range hangUps {
			if err := s.Reload(ctx); err != nil {
				log.Error("the config was not reloaded, and the old one holds", "error", err)
			} else {
				log.Info("reloaded")
			}
		}
	}()
	return s.Run(ctx)
}
