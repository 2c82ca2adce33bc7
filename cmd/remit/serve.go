package main

import (
	"context"
	"log/slog"
	"os"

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
		log = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	s, err := service.Open(ctx, config, log, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	if len(config.Principals) == 0 {
		log.Info("no principals are configured, so their tokens are in a file", "path", config.TokenFile())
	}
	return s.Run(ctx)
}
