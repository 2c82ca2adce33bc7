package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/remit/remit/internal/config"
	"github.com/remit/remit/internal/hookclient"
	"github.com/remit/remit/internal/service"
)

type serveCommand struct {
	Listen   string `placeholder:"HOST:PORT" help:"Serve HTTP here, whatever the config says."`
	OnDemand bool   `hidden:"" help:"Stop when idle, and let hooks replace the service."`
}

func (c serveCommand) Run(ctx context.Context, g *globals) error {
	conf, err := config.Load(g.Config)
	if err != nil {
		return err
	}
	if c.Listen != "" {
		conf.Listen = c.Listen
	}
	if c.OnDemand && conf.Hooks != nil {
		conf.Card = new(hookclient.NewCard(conf.Path(), conf.Model.APIKeyEnv))
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	if g.JSON {
		log = slog.New(slog.NewJSONHandler(visibleJSON{os.Stderr}, nil))
	}
	s, err := service.Open(ctx, conf, log, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	if len(conf.Principals) == 0 {
		log.Info("no principals are configured, so their tokens are in a file", "path", conf.TokenFile())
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
